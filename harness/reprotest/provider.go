// Package reprotest brings tainted kind clusters and the diagnosis to your own tests. Cluster is a provider
// for sigs.k8s.io/e2e-framework, and its assertions return errors, which suit plain testing and Gomega alike.
package reprotest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/e2e-framework/klient"
	"sigs.k8s.io/e2e-framework/support"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// Cluster is a kind cluster whose nodes wait for a cloud controller manager. The zero value has one node.
type Cluster struct {
	// Shape is a scenario, by name or folder, whose nodes the cluster gets. Nothing of it is installed.
	Shape string
	// Output gets the progress. It may be nil.
	Output io.Writer

	version string
	session *run.Session
}

var (
	_ support.E2EClusterProviderWithImageLoader = (*Cluster)(nil)

	errNotBooted = errors.New("the cluster is not booted: call Boot or Create first")
)

// Create boots the cluster, with no pod network, and returns the path of its private kubeconfig.
func (c *Cluster) Create(ctx context.Context, args ...string) (string, error) {
	if len(args) > 0 || c.session != nil {
		return "", errors.New("a Cluster is created once, and takes no arguments: set its Shape")
	}
	shape, err := c.shape()
	if err != nil {
		return "", err
	}
	options := run.Options{Progress: report.NewProgress(cmp.Or(c.Output, io.Discard), shape)}
	if c.version != "" {
		if err := options.Kubernetes.Set(c.version); err != nil {
			return "", fmt.Errorf("the version %q: %w", c.version, err)
		}
	}
	c.session, err = run.Start(ctx, shape, options)
	return c.GetKubeconfig(), err
}

func (c *Cluster) shape() (*scenario.Scenario, error) {
	if c.Shape != "" {
		return scenario.Open(c.Shape)
	}
	return &scenario.Scenario{
		Name:    "cluster",
		Summary: "One tainted node.",
		Cloud:   scenario.Cloud{Provider: "example", Token: "example-token"},
		Cluster: scenario.Cluster{Nodes: []scenario.Node{{Role: scenario.ControlPlane}}},
	}, nil
}

// CreateWithConfig takes the path of a scenario.yaml as the Shape. It reads no configuration of kind's.
func (c *Cluster) CreateWithConfig(ctx context.Context, scenarioFile string) (string, error) {
	c.Shape = scenarioFile
	return c.Create(ctx)
}

// Destroy deletes the cluster, if there is one.
func (c *Cluster) Destroy(ctx context.Context) error {
	if c.session == nil {
		return nil
	}
	defer func() { c.session = nil }()
	return c.session.Cluster().Delete(ctx)
}

// WaitForControlPlane waits for the API server alone, since a tainted cluster runs little else.
func (c *Cluster) WaitForControlPlane(ctx context.Context, _ klient.Client) error {
	if c.session == nil {
		return errNotBooted
	}
	return kube.Await(ctx, "the API server", func(ctx context.Context) error {
		return c.session.Cluster().Typed.CoreV1().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
}

// LoadImage serves an image of the engine to the nodes, under its own name.
func (c *Cluster) LoadImage(ctx context.Context, image string, _ ...string) error {
	if c.session == nil {
		return errNotBooted
	}
	return c.session.Cluster().Serve(ctx, build.OwnImage{Name: image, Source: image})
}

// LoadImageArchive serves the image in a file that 'docker save' wrote, under the name that it has there.
func (c *Cluster) LoadImageArchive(ctx context.Context, archive string, _ ...string) error {
	if c.session == nil {
		return errNotBooted
	}
	own, err := build.ImageInArchive(archive)
	if err != nil {
		return err
	}
	return c.session.Cluster().Serve(ctx, own)
}

// ExportLogs writes what 'kind export logs' does.
func (c *Cluster) ExportLogs(ctx context.Context, folder string) error {
	if c.session == nil {
		return errNotBooted
	}
	return c.session.Cluster().ExportLogs(ctx, folder)
}

// GetKubeconfig is the path of the private kubeconfig, or empty before Create.
func (c *Cluster) GetKubeconfig() string {
	if c.session == nil {
		return ""
	}
	return c.session.Cluster().Kubeconfig()
}

// GenerateKubeconfig returns the same as GetKubeconfig.
func (c *Cluster) GenerateKubeconfig(...string) (string, error) {
	if c.session == nil {
		return "", errNotBooted
	}
	return c.GetKubeconfig(), nil
}

// GetKubectlContext names the kubeconfig's only context.
func (c *Cluster) GetKubectlContext() string {
	if c.session == nil {
		return ""
	}
	return "kind-" + c.session.Cluster().Name()
}

// KubernetesRestConfig is nil before Create.
func (c *Cluster) KubernetesRestConfig() *rest.Config {
	if c.session == nil {
		return nil
	}
	config, _ := clientcmd.BuildConfigFromFlags("", c.GetKubeconfig()) // Create has read this file.
	return config
}

// WithVersion picks the Kubernetes version, as 'repro run --kubernetes' does.
func (c *Cluster) WithVersion(version string) support.E2EClusterProvider {
	c.version = version
	return c
}

// WithOpts applies e2e-framework's options.
func (c *Cluster) WithOpts(options ...support.ClusterOpts) support.E2EClusterProvider {
	for _, option := range options {
		option(c)
	}
	return c
}

// WithName has no effect: each cluster gets a name of its own, so that none is ever reused by accident.
func (c *Cluster) WithName(string) support.E2EClusterProvider { return c }

// WithPath has no effect, as kind is built in.
func (c *Cluster) WithPath(string) support.E2EClusterProvider { return c }

// SetDefaults has no effect, as the zero value is ready to use.
func (c *Cluster) SetDefaults() support.E2EClusterProvider { return c }
