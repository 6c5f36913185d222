package e2e_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ccm-repro/ccm-repro/harness"
)

const healthyImage = "ccm-repro.test/example/cloud-controller-manager:v1.0.0"

// withOwnController returns the healthy scenario with another source of its image. Only ownImage has the command that it runs.
func withOwnController(source string) string {
	GinkgoHelper()
	folder := variantOf("healthy", "program: ccm", source)
	edits := strings.NewReplacer(
		"provider: example", "provider: other",
		"EXAMPLE_TOKEN", "OTHER_TOKEN",
		"args: [--cloud-provider=example", "command: [/own, --cloud-provider=other",
	)
	for _, name := range []string{"scenario.yaml", "ccm.yaml"} {
		file := filepath.Join(folder, name)
		content, err := os.ReadFile(file)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(file, []byte(edits.Replace(string(content))), 0o600)).To(Succeed())
	}
	return folder
}

var _ = Describe("A scenario's real image", Label("manifests"), func() {
	It("comes from an archive, a module, or with --real from the engine, all on one cluster", func(ctx SpecContext) {
		archive := ownImage(healthyImage)
		runEngine(ctx, "load", "--input", archive)
		DeferCleanup(func(ctx SpecContext) { runEngine(ctx, "rmi", healthyImage) })
		fromArchive := withOwnController("archive: own.tar")
		Expect(os.Rename(archive, filepath.Join(fromArchive, "own.tar"))).To(Succeed())
		// The stand-in lacks the manifest's command, so this passes only with the engine's image.
		fromEngine := withOwnController("program: ccm")
		replaceInScenario(fromEngine, "\ninstall:\n", "\nreal: {images: [{name: '"+healthyImage+"', published: true}]}\ninstall:\n")

		ran := runSequentially(ctx, nil, "--real", fromArchive, inCheckout("e2e", "own-cloud"), fromEngine)
		Expect(ran.reused()).To(Equal([]bool{false, true, true}))
		Expect(ran.results()).To(HaveExactElements(
			HaveField("Origins", Equal(map[string]origin{healthyImage: {"archive", "own.tar"}})),
			HaveField("Origins", Equal(map[string]origin{
				"ccm-repro.test/acme/fake:v1":                     {"module", "example.test/acme/fake"},
				"ccm-repro.test/acme/cloud-controller-manager:v1": {"module", "example.test/acme/controller"},
			})),
			HaveField("Origins", Equal(map[string]origin{healthyImage: {"published", healthyImage}})),
		))
		Expect(ran.stderr).NotTo(ContainSubstring("pulling"))
		Expect(ran.stderr).To(ContainSubstring("acme:///north/i-"), "the example's controller gave its own form of providerID")
	})
})

var _ = Describe("A call that the simulated cloud does not know", failing, Label(pooled), func() {
	It("is in the result, and in the text of the failure", func(ctx SpecContext) {
		folder := variantOf("healthy", "  token: example-token\n", "  token: example-token\n  api: hetzner\n")
		replaceInScenario(folder, "apply: ccm.yaml",
			`run: curl --fail --noproxy '*' --oauth2-bearer example-token http://192.0.2.10:7481/v1/volumes`)
		result := runScenario(ctx, folder, harness.Options{Artifacts: GinkgoT().TempDir()})
		Expect(result.UnknownCalls).To(HaveExactElements("GET /v1/volumes"))
		Expect(result.Failure).To(And(HavePrefix("install: "), HaveSuffix("which may be why: GET /v1/volumes")))
	})
})
