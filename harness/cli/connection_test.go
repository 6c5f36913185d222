package cli_test

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
)

// serverFlags reach a tlsCluster with no kubeconfig.
const serverFlags = ` -s "$SERVER" --certificate-authority ca.crt `

func TestEachCommandConnectsWithNoKubeconfig(t *testing.T) {
	for _, command := range []string{"diagnose", "wait --stable-for 0", "fix", "capture --file b.tar.gz"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			c := startTLSCluster(t, "healthy.recovered")
			c.expect(0, "repro "+command+serverFlags+"--token plum-tree --as jo")
			c.expectEach(requestHeader("Authorization"), "Bearer plum-tree")
			c.expectEach(requestHeader("Impersonate-User"), "jo")
		})
	}
}

func TestEachConnectionFlagOverridesTheKubeconfig(t *testing.T) {
	authorization := requestHeader("Authorization")
	prefix := func(r *http.Request) string { return strings.Split(r.URL.Path, "/")[1] }
	serverName := func(r *http.Request) string { return r.TLS.ServerName }
	certificates := func(r *http.Request) string { return fmt.Sprint(len(r.TLS.PeerCertificates) > 0) }
	for flags, test := range map[string]struct {
		shown func(*http.Request) string
		want  string
	}{
		"":                               {authorization, "Bearer from-main"},
		"--token plum-tree":              {authorization, "Bearer plum-tree"},
		"--user other":                   {authorization, "Bearer from-other"},
		"--context other":                {authorization, "Bearer from-other"},
		"--user filed":                   {authorization, "Bearer from-file"},
		"--user filed --token plum-tree": {authorization, "Bearer plum-tree"},
		"--user nobody --username a --password b": {authorization, "Basic YTpi"},
		"--as jo":                                            {requestHeader("Impersonate-User"), "jo"},
		"--as jo --as-group a --as-group b":                  {requestHeader("Impersonate-Group"), "a,b"},
		"--as jo --as-uid 7":                                 {requestHeader("Impersonate-Uid"), "7"},
		"--disable-compression":                              {requestHeader("Accept-Encoding"), ""},
		"--cluster other":                                    {prefix, "other"},
		"--server $SERVER/third":                             {prefix, "third"},
		"--tls-server-name example.com":                      {serverName, "example.com"},
		"--client-certificate me.crt --client-key me.key":    {certificates, "true"},
		"--cluster untrusted --certificate-authority ca.crt": {authorization, "Bearer from-main"},
		"--cluster untrusted --insecure-skip-tls-verify":     {authorization, "Bearer from-main"},
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			c := startWithAlternatives(t)
			c.expect(0, "repro diagnose "+flags)
			c.expectEach(test.shown, test.want)
		})
	}
}

// startWithAlternatives gives the user a kubeconfig with several clusters and users, and a client certificate.
func startWithAlternatives(t *testing.T) *tlsCluster {
	c := startTLSCluster(t, "healthy.recovered")
	certificate, key, err := cert.GenerateSelfSignedCertKey("me", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	c.write("me.crt", certificate)
	c.write("me.key", key)
	config := c.kubeconfig(&clientcmdapi.AuthInfo{Token: "from-main"})
	config.AuthInfos["other"] = &clientcmdapi.AuthInfo{Token: "from-other"}
	config.AuthInfos["filed"] = &clientcmdapi.AuthInfo{TokenFile: c.write("token", []byte("from-file"))}
	config.AuthInfos["nobody"] = &clientcmdapi.AuthInfo{}
	config.Clusters["other"] = &clientcmdapi.Cluster{Server: c.URL + "/other", InsecureSkipTLSVerify: true}
	config.Clusters["untrusted"] = &clientcmdapi.Cluster{Server: c.URL, CertificateAuthorityData: certificate}
	config.Contexts["other"] = &clientcmdapi.Context{Cluster: "main", AuthInfo: "other"}
	c.install(config)
	return c
}

func TestABadConnectionFlagSendsNothing(t *testing.T) {
	t.Parallel()
	c := startWithAlternatives(t)
	for flags, want := range map[string]string{
		"--cluster untrusted":            "unknown authority",
		"--tls-server-name wrong.test":   "not wrong.test",
		"--cluster absent":               `cluster "absent" does not exist`,
		"--user absent":                  `"absent" does not exist`,
		"--as-group a":                   "without impersonating a user",
		"--request-timeout soon":         "timeout",
		"--certificate-authority absent": "absent",
		"--server https://a:b:c/d":       "not a URL",
	} {
		output := c.expect(2, "repro diagnose "+flags)
		if !strings.Contains(output, want) || len(c.received()) > 0 {
			t.Errorf("%s: got %d requests and %q, want none and %q", flags, len(c.received()), output, want)
		}
	}
}

func TestCredentialsForAPlainServerAreNotDroppedInSilence(t *testing.T) {
	t.Parallel()
	c := startTLSCluster(t, "healthy.recovered")
	plain := httptest.NewServer(c)
	defer plain.Close()
	output := c.expect(0, "repro diagnose --token plum-tree -s "+plain.URL)
	c.expectEach(requestHeader("Authorization"), "")
	if !strings.Contains(output, "not sent, since the server's address does not start with https://: --token") {
		t.Errorf("got %q", output)
	}
}

func TestTheRequestTimeoutEndsARequestThatHangs(t *testing.T) {
	t.Parallel()
	c := startTLSCluster(t, "healthy.recovered")
	c.interceptWith(func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	})
	output := c.expect(2, "repro diagnose"+serverFlags+"--request-timeout 300ms")
	if !strings.Contains(output, "timeout=300ms") {
		t.Errorf("got %q", output)
	}
}

func TestTheRequestTimeoutDoesNotApplyToWatches(t *testing.T) {
	t.Parallel()
	c := startTLSCluster(t, "healthy.recovered")
	c.expect(0, "repro wait"+serverFlags+"--request-timeout 2s --stable-for 6s")
	watches := map[string]int{}
	for _, r := range c.received() {
		query := r.URL.Query()
		isWatch := query.Has("watch")
		if isWatch {
			watches[r.URL.Path]++
		}
		limited := query.Get("timeout") == "2s"
		if limited == isWatch {
			t.Errorf("only a watch should lack the time-out: %s", r.URL)
		}
	}
	if watches["/api/v1/nodes"] != 1 || watches["/api/v1/pods"] != 1 {
		t.Errorf("each resource should be watched once: %v", watches)
	}
}

func idToken(expiry time.Time) string {
	claims := fmt.Appendf(nil, `{"exp": %d}`, expiry.Unix())
	return "e30." + base64.RawURLEncoding.EncodeToString(claims) + ".c2ln"
}

func TestOIDCRefreshesAnExpiredTokenAndSavesIt(t *testing.T) {
	t.Parallel()
	fresh := idToken(time.Now().Add(time.Hour))
	issuer := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/.well-known/openid-configuration":
			_, _ = fmt.Fprintf(w, `{"token_endpoint": "https://%s/token"}`, r.Host)
		case r.FormValue("refresh_token") == "first":
			_, _ = fmt.Fprintf(w, `{"access_token": "unused", "id_token": %q, "refresh_token": "second"}`, fresh)
		default:
			w.WriteHeader(http.StatusBadRequest)
		}
	}))
	defer issuer.Close()
	c := startTLSCluster(t, "healthy.recovered")
	kubeconfig := c.install(c.kubeconfig(&clientcmdapi.AuthInfo{AuthProvider: &clientcmdapi.AuthProviderConfig{
		Name: "oidc",
		Config: map[string]string{
			"idp-issuer-url":            issuer.URL,
			"idp-certificate-authority": c.write("issuer.crt", asPEM(issuer.Certificate())),
			"client-id":                 "kubernetes",
			"id-token":                  idToken(time.Now().Add(-time.Hour)),
			"refresh-token":             "first",
		},
	}}))

	c.expect(0, "repro wait --stable-for 0 --timeout 1m")
	c.expectEach(requestHeader("Authorization"), "Bearer "+fresh)
	saved, err := os.ReadFile(kubeconfig)
	if err != nil || !strings.Contains(string(saved), "refresh-token: second") {
		t.Errorf("the new refresh token is not saved: %s, %v", saved, err)
	}
}

func asPEM(certificate *x509.Certificate) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})
}

func TestAnExecPluginSignsInOnce(t *testing.T) {
	t.Parallel()
	const version = "client.authentication.k8s.io/v1"
	c := startTLSCluster(t, "healthy.recovered")
	c.write("credential.json", []byte(`{"apiVersion": "`+version+`", "kind": "ExecCredential", "status": {"token": "from-plugin"}}`))
	c.install(c.kubeconfig(&clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{
		APIVersion:      version,
		Command:         "sh",
		Args:            []string{"-c", "echo ran >>runs; cat credential.json"},
		InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
	}}))

	c.expect(0, "repro wait --stable-for 0 --timeout 1m")
	c.expectEach(requestHeader("Authorization"), "Bearer from-plugin")
	runs, err := os.ReadFile(filepath.Join(c.home, "runs"))
	if err != nil || string(runs) != "ran\n" {
		t.Errorf("the plugin's runs: %q, %v", runs, err)
	}
}

func TestPrintedCommandsReachTheSameClusterAndHoldNoToken(t *testing.T) {
	for _, command := range []string{"diagnose", "diagnose -o markdown", "wait --timeout 1s"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			c := startTLSCluster(t, "stackit-missing-toleration.1")
			output := c.expect(1, "repro "+command+serverFlags+`--token plum-tree --as "jo o'neil" -n shop`)
			flags := "--server=" + c.URL + ` --token="$TOKEN" --as='jo o'"'"'neil' --certificate-authority=ca.crt`
			fix := "repro fix --apply --namespace=shop " + flags
			for _, want := range []string{fix + "\n", "kubectl " + flags + " describe -n kube-system pod/"} {
				if !strings.Contains(output, want) || strings.Contains(output, "plum-tree") {
					t.Errorf("want %q and no token in:\n%s", want, output)
				}
			}
			c.expect(1, "TOKEN=plum-tree; "+strings.Replace(fix, "fix --apply", "diagnose", 1))
			c.expectEach(requestHeader("Authorization"), "Bearer plum-tree")
			c.expectEach(requestHeader("Impersonate-User"), "jo o'neil")
		})
	}
}

func TestNoCredentialIsEchoed(t *testing.T) {
	const secret = "plum-tree"
	// A proxy may quote what it refuses.
	refuse := func(suffix string, status int) func(http.ResponseWriter, *http.Request) bool {
		return func(w http.ResponseWriter, r *http.Request) bool {
			if !strings.HasSuffix(r.URL.Path, suffix) {
				return false
			}
			_, password, _ := r.BasicAuth()
			_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			w.WriteHeader(status)
			const body = `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "message": "unknown to us: %s %s"}`
			_, _ = fmt.Fprintf(w, body, status, token, password)
			return true
		}
	}
	everything := refuse("", http.StatusUnauthorized)
	logs := refuse("/log", http.StatusForbidden)
	const (
		token    = serverFlags + "--token " + secret
		password = " --username jo --password " + secret
		inURL    = " -s https://jo:" + secret + "@${SERVER#https://}"
		insecure = " --insecure-skip-tls-verify"
	)
	for line, test := range map[string]struct {
		intercept func(http.ResponseWriter, *http.Request) bool
		says      string
	}{
		"repro diagnose" + token:                                     {everything, "unknown to us"},
		"repro wait --timeout 2s" + token:                            {everything, "does not accept the credentials"},
		"repro diagnose -o html" + token:                             {logs, "unknown to us"},
		"repro diagnose -o json" + token:                             {logs, "unknown to us"},
		"repro capture --file b.tgz" + token + " && tar -xzOf b.tgz": {logs, "ccm-repro/bundle/v1"},
		"repro fix" + serverFlags + password:                         {everything, `--password="$PASSWORD"`},
		"repro diagnose" + inURL + insecure:                          {everything, "unknown to us"},
		"repro wait --timeout 2s" + inURL + insecure:                 {everything, "does not accept the credentials"},
		"repro diagnose" + inURL:                                     {nil, "certificate"},
		"repro diagnose -s https://jo:" + secret + "/x@":             {nil, "not a URL"},
		"repro diagnose" + token + password:                          {nil, "more than one authentication method"},
		"repro diagnose -token=" + secret:                            {nil, "unknown shorthand flag"},
		"repro list --token=" + secret:                               {nil, "unknown flag"},
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			c := startTLSCluster(t, "unknown-flag.1")
			c.interceptWith(test.intercept)
			_, output := c.shell(line)
			encoded := base64.StdEncoding.EncodeToString([]byte("jo:" + secret))
			if strings.Contains(output, secret) || strings.Contains(output, encoded) || !strings.Contains(output, test.says) {
				t.Errorf("want %q and no credential in:\n%s", test.says, output)
			}
		})
	}
}
