package cli_test

import (
	"crypto/tls"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// tlsCluster is an API server that lists a recording's objects, and keeps each request.
type tlsCluster struct {
	*httptest.Server
	t     *testing.T
	state *snapshot.Snapshot
	// home is the user's home and working folder. It holds ca.crt.
	home string

	mu       sync.Mutex
	requests []*http.Request
	// intercept may answer a request itself, and then returns true.
	intercept func(http.ResponseWriter, *http.Request) bool
}

func startTLSCluster(t *testing.T, recording string) *tlsCluster {
	t.Helper()
	state := fixtures.Load(t, recording)
	c := &tlsCluster{t: t, state: state, home: t.TempDir()}
	c.Server = httptest.NewUnstartedServer(c)
	c.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	c.Config.ErrorLog = log.New(io.Discard, "", 0)
	c.StartTLS()
	t.Cleanup(c.Close)
	c.write("ca.crt", asPEM(c.Certificate()))
	return c
}

func (c *tlsCluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	c.requests = append(c.requests, r.Clone(r.Context()))
	intercept := c.intercept
	c.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Date", c.state.Taken.UTC().Format(http.TimeFormat))
	if intercept != nil && intercept(w, r) {
		return
	}
	if r.URL.Query().Has("watch") {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		return
	}
	list := fixtures.List(c.state, path.Base(r.URL.Path))
	if list == nil {
		http.NotFound(w, r)
		return
	}
	_ = json.NewEncoder(w).Encode(list)
}

func (c *tlsCluster) interceptWith(intercept func(http.ResponseWriter, *http.Request) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.intercept = intercept
}

func (c *tlsCluster) received() []*http.Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.requests)
}

// expectEach fails unless there were requests, and each shows what is wanted.
func (c *tlsCluster) expectEach(shown func(*http.Request) string, want string) {
	c.t.Helper()
	requests := c.received()
	if len(requests) == 0 {
		c.t.Error("the server got no request")
	}
	for _, r := range requests {
		if got := shown(r); got != want {
			c.t.Fatalf("%s came with %q, want %q", r.URL, got, want)
		}
	}
}

func (c *tlsCluster) write(name string, content []byte) string {
	c.t.Helper()
	file := filepath.Join(c.home, name)
	if err := os.WriteFile(file, content, 0o600); err != nil {
		c.t.Fatal(err)
	}
	return file
}

// kubeconfig has the context "main", which is current, for this server and this user.
func (c *tlsCluster) kubeconfig(user *clientcmdapi.AuthInfo) *clientcmdapi.Config {
	return &clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"main": {Server: c.URL, CertificateAuthority: filepath.Join(c.home, "ca.crt")}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"main": user},
		Contexts:       map[string]*clientcmdapi.Context{"main": {Cluster: "main", AuthInfo: "main"}},
		CurrentContext: "main",
	}
}

// install makes a kubeconfig the user's default one.
func (c *tlsCluster) install(config *clientcmdapi.Config) string {
	c.t.Helper()
	file := filepath.Join(c.home, ".kube", "config")
	if err := clientcmd.WriteToFile(*config, file); err != nil {
		c.t.Fatal(err)
	}
	return file
}

// shell runs a command line as that user, with $SERVER set, and returns all that it prints.
func (c *tlsCluster) shell(line string) (status int, output string) {
	c.t.Helper()
	cmd := exec.CommandContext(c.t.Context(), "sh", "-c", line)
	cmd.Dir = c.home
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.home, "SERVER=" + c.URL}
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		c.t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), string(printed)
}

func (c *tlsCluster) expect(status int, line string) (output string) {
	c.t.Helper()
	got, output := c.shell(line)
	if got != status {
		c.t.Fatalf("%s: the status is %d, not %d: %s", line, got, status, output)
	}
	return output
}

func requestHeader(name string) func(*http.Request) string {
	return func(r *http.Request) string { return strings.Join(r.Header.Values(name), ",") }
}
