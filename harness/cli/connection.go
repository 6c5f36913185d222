package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/snapshot"
)

// readTimeout bounds one whole read of a cluster, which may be a large one.
const readTimeout = 5 * time.Minute

// connection holds kubectl's flags for choosing a cluster.
type connection struct{ kubeconfig, context, namespace string }

func (c *connection) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.kubeconfig, "kubeconfig", "", "path of the kubeconfig file")
	flags.StringVar(&c.context, "context", "", "kubeconfig context to use")
	flags.StringVarP(&c.namespace, "namespace", "n", "", "namespace of named objects, also read when the whole cluster may not be")
}

// target is a cluster that has been chosen, and not yet contacted.
type target struct {
	*kube.Client
	context   string
	namespace string
}

func (c *connection) open() (target, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = c.kubeconfig, nil
	overrides := &clientcmd.ConfigOverrides{CurrentContext: c.context}
	overrides.Context.Namespace = c.namespace
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return target{}, errors.New("there is no cluster to talk to: set KUBECONFIG, or pass --kubeconfig")
	} else if err != nil {
		return target{}, fmt.Errorf("cannot use the kubeconfig: %w; check --kubeconfig and --context", err)
	}
	t := target{context: c.context}
	if raw, err := loader.RawConfig(); err == nil {
		t.context = cmp.Or(c.context, raw.CurrentContext)
	}
	if t.namespace, _, err = loader.Namespace(); err != nil {
		return target{}, err
	}
	t.Client, err = kube.New(config)
	return t, err
}

func (t target) String() string {
	return fmt.Sprintf("%s (%s)", cmp.Or(t.context, "this cluster"), t.Server)
}

func (t target) namespaces() []string {
	return slices.Compact([]string{metav1.NamespaceSystem, t.namespace})
}

func (t target) read(ctx context.Context) (*snapshot.Snapshot, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	s, err := snapshot.Live{Client: t.Typed, Namespaces: t.namespaces(), Suspects: diagnose.Suspects()}.Read(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; check that 'kubectl get nodes' works", t, err)
	}
	return s, nil
}

func (t target) diagnose(ctx context.Context) (cause.Verdict, error) {
	s, err := t.read(ctx)
	if err != nil {
		return cause.Verdict{}, err
	}
	return diagnose.Run(s), nil
}
