package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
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

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

const (
	liveToken = "made-up-9f8e7d6c5b4a"
	livePods  = `{"metadata": {"namespace": "kube-system", "name": "zork-ccm"},
		"spec": {"nodeName": "a", "hostNetwork": true, "imagePullSecrets": [{"name": "refused"}],
			"volumes": [{"name": "v", "configMap": {"name": "absent", "optional": true}}],
			"containers": [{"name": "c", "envFrom": [{"secretRef": {"name": "cloud"}}]}]},
		"status": {"phase": "Running", "containerStatuses": [{"name": "c", "state": {"running": {}}}]}},
		{"metadata": {"namespace": "shop", "name": "shop"},
		"spec": {"containers": [{"name": "c", "envFrom": [{"secretRef": {"name": "bystanders"}}]}]}}`
)

// configServer is an API server with one CCM, which notes each request for a Secret or a ConfigMap.
type configServer struct {
	mu    sync.Mutex
	asked []string
}

func (s *configServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.Contains(r.URL.Path, "/secrets") || strings.Contains(r.URL.Path, "/configmaps") {
		s.mu.Lock()
		s.asked = append(s.asked, r.URL.Path)
		s.mu.Unlock()
	}
	w.Header().Set("Content-Type", "application/json")
	switch path.Base(r.URL.Path) {
	case "pods":
		_, _ = io.WriteString(w, `{"apiVersion": "v1", "kind": "PodList", "items": [`+livePods+`]}`)
	case "log":
		_, _ = io.WriteString(w, "signing in with "+liveToken+" now\n")
	case "cloud":
		_ = json.NewEncoder(w).Encode(map[string]any{
			"apiVersion": "v1", "kind": "Secret",
			"metadata": map[string]string{"namespace": "kube-system", "name": "cloud"},
			"data":     map[string][]byte{"login": []byte(liveToken)},
		})
	case "refused":
		http.Error(w, `User "alice" may not`, http.StatusForbidden)
	case "absent":
		http.NotFound(w, r)
	default:
		for kind, version := range map[string]string{
			"Node": "v1", "Event": "v1", "Service": "v1", "Job": "batch/v1",
			"Deployment": "apps/v1", "ReplicaSet": "apps/v1", "DaemonSet": "apps/v1", "StatefulSet": "apps/v1",
		} {
			if path.Base(r.URL.Path) == strings.ToLower(kind)+"s" {
				_, _ = fmt.Fprintf(w, `{"apiVersion": %q, "kind": "%sList"}`, version, kind)
			}
		}
	}
}

func (s *configServer) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.asked)
}

func TestALiveCaptureGetsOnlyTheSuspectsSecrets(t *testing.T) {
	api := &configServer{}
	server := httptest.NewServer(api)
	defer server.Close()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	file := filepath.Join(t.TempDir(), "bundle.tar.gz")
	config := "clusters: [{name: c, cluster: {server: '" + server.URL + "'}}]\n" +
		"contexts: [{name: c, context: {cluster: c}}]\ncurrent-context: c\n"
	if err := os.WriteFile(kubeconfig, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}

	output, _ := exec.CommandContext(t.Context(), "repro", "diagnose", "--kubeconfig", kubeconfig).CombinedOutput()
	if !strings.Contains(string(output), "no node has registered") || len(api.requests()) > 0 {
		t.Errorf("diagnose asked for %q, and said %s", api.requests(), output)
	}

	output, err := exec.CommandContext(t.Context(), "repro", "capture", "--kubeconfig", kubeconfig, "--file", file).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "Secret kube-system/refused: this user may not get it") {
		t.Fatalf("%v: %s", err, output)
	}
	if !strings.Contains(string(output), "a log may repeat a value of a Secret") {
		t.Errorf("it does not warn of the Secret that it could not read: %s", output)
	}
	const system = "/api/v1/namespaces/kube-system/"
	wantRequests := []string{system + "configmaps/absent", system + "secrets/cloud", system + "secrets/refused"}
	if !slices.Equal(api.requests(), wantRequests) {
		t.Errorf("capture asked for %q, want %q", api.requests(), wantRequests)
	}
	s, err := input.Read(t.Context(), []string{file}, nil, workloads.Suspects())
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(len(s.Configs), s.Configs[0].Ref, s.Configs[0].Keys, s.Unseen, s.Logs[0].Text)
	want := "1 Secret kube-system/cloud [login] [Secret kube-system/refused: this user may not get it] signing in with REDACTED now\n\n"
	if got != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
