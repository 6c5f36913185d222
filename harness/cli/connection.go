package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // It registers the oidc auth-provider.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/wait"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// readTimeout bounds one whole read of a cluster, which may be a large one.
const readTimeout = 5 * time.Minute

// target is a cluster that has been chosen, and not yet contacted.
type target struct {
	*kube.Client
	// context is empty where no context of a kubeconfig chose the server.
	context   string
	namespace string
	flags     repeatedFlags
}

func (c *connection) open() (target, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.kubeconfig
	rules.MigrationRules = nil
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &c.overrides)
	config, err := c.restConfig(loader)
	if clientcmd.IsEmptyConfig(err) {
		return target{}, errors.New("there is no cluster to talk to: set KUBECONFIG, or pass --kubeconfig or --server")
	}
	if err != nil {
		return target{}, fmt.Errorf("cannot use the kubeconfig: %s; check it, and the connection flags", withoutCredentials(err))
	}
	if _, _, err := rest.DefaultServerUrlFor(config); err != nil { // This error would quote a password in the address.
		return target{}, errors.New("the server's address is not a URL: write it as https://HOST:PORT")
	}
	c.warnOfUnsentCredentials(config)

	t := target{flags: repeatFlags(c.flags)}
	serverOverridden := c.overrides.ClusterInfo.Server != "" || c.overrides.Context.Cluster != ""
	raw, err := loader.RawConfig()
	if err == nil && !serverOverridden {
		t.context = cmp.Or(c.overrides.CurrentContext, raw.CurrentContext)
	}
	t.namespace, _, err = loader.Namespace()
	if err != nil {
		return target{}, err
	}
	t.Client, err = kube.New(config)
	return t, err
}

// restConfig returns the loader's configuration, and applies the flags that client-go would ignore.
func (c *connection) restConfig(loader clientcmd.ClientConfig) (*rest.Config, error) {
	config, err := loader.ClientConfig()
	if err != nil {
		return nil, err
	}
	raw, err := loader.RawConfig()
	if err != nil {
		return nil, err
	}
	_, err = clientcmd.NewDefaultClientConfig(raw, &c.overrides).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		// The loader fell back on the pod's service account, and then ignores most flags, --as among them.
		config, err = clientcmd.NewDefaultClientConfig(asKubeconfig(config), &c.overrides).ClientConfig()
	}
	if err != nil {
		return nil, err
	}
	if c.overrides.AuthInfo.Token != "" {
		config.BearerTokenFile = "" // A user's tokenFile would win over --token.
	}
	return config, nil
}

func asKubeconfig(inCluster *rest.Config) clientcmdapi.Config {
	const name = "in-cluster"
	return clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: inCluster.Host, CertificateAuthority: inCluster.CAFile}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {TokenFile: inCluster.BearerTokenFile}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}
}

// warnOfUnsentCredentials prints a warning if client-go is going to drop credentials, which it does silently.
func (c *connection) warnOfUnsentCredentials(config *rest.Config) {
	unsent := givenFlags(c.flags, "token", "username", "password", "client-certificate", "client-key")
	if len(unsent) > 0 && !rest.IsConfigTransportTLS(*config) {
		report.New(os.Stderr).Line("not sent, since the server's address does not start with https://: %s", strings.Join(unsent, ", "))
	}
}

func (t target) String() string {
	return fmt.Sprintf("%s (%s)", cmp.Or(t.context, "the cluster"), t.Server)
}

func (t target) namespaces() []string {
	return slices.Compact([]string{metav1.NamespaceSystem, t.namespace})
}

func (t target) read(ctx context.Context) (*snapshot.Snapshot, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	s, err := snapshot.Live{Client: t.Typed, Namespaces: t.namespaces(), Suspects: workloads.Suspects()}.Read(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; check that this works: %s", t, err, t.flags.command("kubectl get nodes"))
	}
	return s, nil
}

func (t target) diagnose(ctx context.Context) (cause.Verdict, error) {
	s, err := t.read(ctx)
	if err != nil {
		return cause.Verdict{}, err
	}
	verdict := diagnose.Run(s)
	remedy.Vet(ctx, s, verdict.Causes)
	t.flags.addTo(&verdict)
	return verdict, nil
}

func (t target) wait(ctx context.Context, options wait.Options) (wait.Result, error) {
	options.Namespaces = t.namespaces()
	result, err := wait.Wait(ctx, t.Client, options)
	t.flags.addTo(&result.Verdict)
	return result, err
}
