// This module shows how a provider's own e2e-framework suite uses repro.
package example_test

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"
	"sigs.k8s.io/e2e-framework/pkg/envfuncs"
	"sigs.k8s.io/e2e-framework/pkg/features"

	"github.com/ccm-repro/ccm-repro/harness/reprotest"
)

var (
	cluster = &reprotest.Cluster{Output: os.Stderr}
	suite   = env.New()
)

func TestMain(m *testing.M) {
	// reprotest.Boot(cluster) and reprotest.Destroy(cluster) do the same as e2e-framework's own functions.
	suite.Setup(envfuncs.CreateCluster(cluster, "example"), reprotest.ApplyScenario(cluster, "harvester-cloud-config"))
	suite.Finish(reprotest.Destroy(cluster))
	os.Exit(suite.Run(m))
}

func TestBootstrap(t *testing.T) {
	suite.Test(t, features.New("a missing cloud-config").
		Assess("is named", func(ctx context.Context, t *testing.T, _ *envconf.Config) context.Context {
			if err := cluster.ExpectCause(ctx, "host-file-missing"); err != nil {
				t.Fatal(err)
			}
			return ctx
		}).
		Assess("passes for no other cause, and does not heal", func(ctx context.Context, t *testing.T, _ *envconf.Config) context.Context {
			g := gomega.NewWithT(t)
			g.Expect(cluster.ExpectCause(ctx, "rbac-denied")).To(gomega.MatchError(gomega.ContainSubstring("the first cause is host-file-missing")))
			briefly, cancel := context.WithTimeout(ctx, 10*time.Second)
			defer cancel()
			g.Expect(cluster.ExpectRecovery(briefly)).To(gomega.MatchError(gomega.ContainSubstring("has the taint")))
			return ctx
		}).
		Assess("is repaired", func(ctx context.Context, t *testing.T, config *envconf.Config) context.Context {
			g := gomega.NewWithT(t)
			g.Expect(cluster.Repair(ctx)).To(gomega.Succeed())
			g.Expect(cluster.ExpectRecovery(ctx)).To(gomega.Succeed())

			var node corev1.Node
			g.Expect(config.Client().Resources().Get(ctx, "node-1", "", &node)).To(gomega.Succeed())
			g.Expect(node.Spec.ProviderID).To(gomega.HavePrefix("harvester://"))
			return ctx
		}).Feature())
}
