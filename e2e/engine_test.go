package e2e_test

import (
	"context"
	"os"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func onPodman(ctx context.Context, args ...string) outcome {
	cmd := exec.CommandContext(ctx, inCheckout("hack", "with-engine"), args...)
	cmd.Env = append(os.Environ(), "REPRO_ENGINE=podman")
	return execute(cmd)
}

func podmanHoldings(ctx context.Context) string {
	GinkgoHelper()
	o := onPodman(ctx, "sh", "-ec", listHoldings("podman"))
	Expect(o.status).To(BeZero(), o.stderr)
	return o.stdout
}

// These run alone, since the other specs may use podman too.
var _ = Describe("On podman", Ordered, Serial, Label("command"), func() {
	var before string
	BeforeEach(func(ctx SpecContext) { before = podmanHoldings(ctx) })

	It("a scenario passes, and leaves nothing", func(ctx SpecContext) {
		o := onPodman(ctx, inCheckout("bin", "repro"), "run", "-o", "json", "--artifacts", inCheckout("artifacts"), "harvester-cloud-config")
		Expect(o.results()).To(HaveExactElements(HaveField("Passed", true)))
		Expect(podmanHoldings(ctx)).To(Equal(before))
	})

	It("'repro clean' removes the volume of a run that was killed before it had a node", func(ctx SpecContext) {
		killer := wrapClient("podman", `[ "$1" != run ] || { kill -9 $PPID; exit 1; }`)
		onPodman(ctx, "sh", "-c", `PATH=$0:$PATH exec "$1" run healthy`, killer, inCheckout("bin", "repro"))
		Expect(onPodman(ctx, "podman", "volume", "ls", "--format", "{{.Labels}}").stdout).To(ContainSubstring("-control-plane"))

		Expect(onPodman(ctx, inCheckout("bin", "repro"), "clean").stdout).To(ContainSubstring(": removed"))
		Expect(podmanHoldings(ctx)).To(Equal(before))
	})
})
