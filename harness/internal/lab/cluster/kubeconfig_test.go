package cluster

import (
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
)

const kubeadmsConfig = `{apiVersion: v1, kind: Config, current-context: admin@a,
  clusters: [{name: a, cluster: {server: "https://a-control-plane:6443", certificate-authority-data: Y2E=}}],
  users: [{name: admin, user: {client-certificate-data: Y2VydA==, client-key-data: a2V5}}],
  contexts: [{name: admin@a, context: {cluster: a, user: admin}}]}`

func TestTheKubeconfigHasKindsNameAndThePublishedAddress(t *testing.T) {
	config, err := externalKubeconfig([]byte(kubeadmsConfig), "kind-a", "https://127.0.0.1:1234")
	if err != nil {
		t.Fatal(err)
	}
	got, err := clientcmd.NewNonInteractiveClientConfig(config, "kind-a", &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		t.Fatal(err)
	}
	all := strings.Join([]string{config.CurrentContext, got.Host, string(got.CAData), string(got.CertData), string(got.KeyData)}, " ")
	if want := "kind-a https://127.0.0.1:1234 ca cert key"; all != want {
		t.Errorf("got %q, want %q", all, want)
	}
}

func TestAKubeconfigThatLacksAPartIsRefused(t *testing.T) {
	for _, part := range []string{"current-context: admin@a", "cluster: a", "user: admin"} {
		broken := strings.Replace(kubeadmsConfig, part, part+"x", 1)
		if _, err := externalKubeconfig([]byte(broken), "kind-a", "https://127.0.0.1:1234"); err == nil {
			t.Errorf("no error without %s", part)
		}
	}
}
