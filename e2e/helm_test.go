package e2e_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var _ = Describe("A CCM that Helm has installed", Label("helm"), func() {
	It("is repaired, is upgraded with the printed commands, and stays healthy", func(ctx SpecContext) {
		const namespace, token = "kube-system", "example-token"
		folder := inCheckout("e2e", "helm-release")
		kept := runSequentially(ctx, nil, "--keep", folder).kept()
		scratch := GinkgoT().TempDir()
		on := func(args ...string) outcome {
			cmd := command(ctx, append(args, "--kubeconfig", kept.Kubeconfig)...)
			cmd.Dir = scratch
			return execute(cmd)
		}
		shell := func(script string) {
			GinkgoHelper()
			cmd := exec.CommandContext(ctx, "sh", "-c", script)
			cmd.Dir = folder
			cmd.Env = append(os.Environ(), "CHART=./chart", "CLUSTER="+kept.Kubeconfig, "KUBECONFIG="+os.DevNull)
			o := execute(cmd)
			Expect(o.status).To(BeZero(), o.stderr)
		}
		ccm := func(ctx context.Context) appsv1.DeploymentSpec {
			GinkgoHelper()
			d, err := clientFor(kept.Kubeconfig).AppsV1().Deployments(namespace).Get(ctx, "cloud-controller-manager", metav1.GetOptions{})
			Expect(err).NotTo(HaveOccurred())
			return d.Spec
		}

		shell(`helm install ccm ./chart --values values.yaml --namespace kube-system --kubeconfig "$CLUSTER"`)
		for _, round := range []struct{ cause, command string }{
			{"missing-toleration", "--reuse-values --set-json 'tolerations=["},
			{"unknown-flag", "--set-json flags.port=null"},
			{"unknown-flag", `delpaths([["extraArgs",0]])`},
			{"unknown-feature-gate", `--set-json 'extraArgs[1]="--feature-gates=ContextualLogging=true"'`},
		} {
			By("repairing " + round.cause + ", and upgrading with " + round.command)
			plannedCommand := func() string { return upgradeCommand(on("fix", "-o", "json")) }
			Eventually(ctx, plannedCommand).WithTimeout(2 * time.Minute).WithPolling(time.Second).Should(ContainSubstring(round.command))
			fixed := on("fix", "--apply", "--yes", "--timeout=1s", "-o", "json")
			Expect(fixed.verdict().Applied).To(BeTrue())
			Expect(fixed.stdout + fixed.stderr).NotTo(ContainSubstring(token))
			repaired := ccm(ctx)

			shell(upgradeCommand(fixed))
			Expect(ccm(ctx)).To(Equal(repaired))
		}

		By("upgrading once more, which would revert a fix that is only in the cluster")
		repaired := ccm(ctx)
		shell(`helm upgrade ccm ./chart --namespace kube-system --kubeconfig "$CLUSTER"`)
		Expect(ccm(ctx)).To(Equal(repaired))
		Expect(on("wait", "--timeout=2m").status).To(BeZero())
		Expect(on("diagnose", "-o", "json").verdict().Status).To(Equal("healthy"))
	})
})

// upgradeCommand is empty if the plan has none.
func upgradeCommand(o outcome) string {
	GinkgoHelper()
	var result struct {
		Plan struct{ Source struct{ Command string } }
	}
	Expect(json.Unmarshal([]byte(o.stdout), &result)).To(Succeed(), o.stderr)
	return result.Plan.Source.Command
}
