package e2e_test

import (
	"context"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness"
)

var (
	// These are captured while they are broken, and replayed.
	founding = []string{
		"harvester-cloud-config", "harvester-cloud-config-path", "machine-controller-false-success", "stackit-missing-toleration", "stackit-image-tag",
		"stackit-node-controller-disabled", "stackit-stacked", "hetzner-feature-gate", "hetzner-pending-cni", "hetzner-pending-firewall",
	}
	// 'repro wait' has to give up on these long before its time-out.
	cannotHeal = []string{
		"missing-toleration", "node-selector-mismatch", "insufficient-resources", "rollout-blocked", "cni-deadlock", "host-file-missing",
		"image-not-found", "image-wrong-architecture", "wrong-entrypoint", "unknown-flag", "unknown-feature-gate", "unknown-cloud-provider",
		"dns-deadlock", "node-controller-disabled", "provider-id-invalid", "node-ip-mismatch", "node-never-initialized",
	}
	// With these the nodes do get initialised, so the gate needs to be told what else to wait for.
	otherTargets = map[string][]string{
		"probe-misconfigured":   {"-n", "kube-system", "deployment/cloud-controller-manager"},
		"routes-not-configured": {"-n", "kube-system", "deployment/cloud-controller-manager"},
		"foreign-taint":         {"-n", "kube-system", "deployment/coredns"},
	}
)

var _ = Describe("Scenario", Label("scenario"), func() {
	scenarios, err := harness.Scenarios()
	if err != nil {
		panic(err)
	}
	for _, s := range scenarios {
		It(s.Name+" passes, and 'repro wait' agrees", Label(s.Name), func(ctx SpecContext) {
			var waits []outcome
			bundle := filepath.Join(GinkgoT().TempDir(), "stuck.tar.gz")
			goesRound := slices.Contains(founding, s.Name)
			result := runScenario(ctx, s.Name, harness.Options{Observe: func(ctx context.Context, kubeconfig, cause string) error {
				if goesRound && len(waits) == 0 {
					Expect(repro(ctx, "capture", "--kubeconfig", kubeconfig, "--file", bundle).status).To(BeZero())
				}
				timeout := "2s"
				if holdsNothingUp(cause) || mustEndEarly(cause) {
					timeout = "3m"
				}
				args := []string{"wait", "-o", "json", "--kubeconfig", kubeconfig, "--timeout", timeout}
				waits = append(waits, repro(ctx, slices.Concat(args, s.WaitArgs, otherTargets[cause])...))
				return nil
			}})
			Expect(result.Passed).To(BeTrue(), result.Failure)
			Expect(result.Causes).To(HaveExactElements(s.Causes))

			Expect(waits).To(HaveLen(max(1, len(s.Causes))))
			for round, waited := range waits {
				if len(s.Causes) == 0 || holdsNothingUp(s.Causes[round]) {
					Expect(waited.verdict().Status).To(Equal("healthy"))
					Expect(waited.status).To(BeZero())
					continue
				}
				Expect(waited.expectCause(s.Causes[round]).TimedOut).To(Equal(!mustEndEarly(s.Causes[round])))
			}

			if goesRound {
				By("replaying its bundle on a new cluster")
				replayed := repro(ctx, "replay", "-o", "json", "--artifacts", inCheckout("artifacts"), bundle)
				Expect(replayed.results()).To(HaveExactElements(HaveField("Passed", true)))
				Expect(replayed.results()[0].Causes[0]).To(Equal(s.Causes[0]))
				Expect(replayed.status).To(BeZero())
			}
		})
	}

	It("hetzner-feature-gate recovers on the older version too", func(ctx SpecContext) {
		var image string
		result := runScenario(ctx, "hetzner-feature-gate", harness.Options{
			Fix: "pin-older-version",
			Repair: func(ctx context.Context, kubeconfig string, derived func() error) error {
				if err := derived(); err != nil {
					return err
				}
				ccm, err := clientFor(kubeconfig).AppsV1().Deployments("kube-system").Get(ctx, "hcloud-cloud-controller-manager", metav1.GetOptions{})
				if err == nil {
					image = ccm.Spec.Template.Spec.Containers[0].Image
				}
				return err
			},
		})
		Expect(result.Passed).To(BeTrue(), result.Failure)
		Expect(result.Fixes).To(HaveExactElements("pin-older-version"))
		Expect(image).To(HaveSuffix(":v1.12.1"))
	})
})

// A load balancer without targets holds up neither the nodes nor its own address.
func holdsNothingUp(cause string) bool { return cause == "" || cause == "load-balancer-no-targets" }

func mustEndEarly(cause string) bool {
	return slices.Contains(cannotHeal, cause) || cause == "probe-misconfigured" || cause == "routes-not-configured"
}
