package e2e_test

import (
	"archive/tar"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/e2e-framework/klient/decoder"
	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"

	"github.com/ccm-repro/ccm-repro/harness/reprotest"
)

func runJSON(ctx context.Context, args ...string) outcome {
	return repro(ctx, append([]string{"run", "-o", "json", "--artifacts", GinkgoT().TempDir()}, args...)...)
}

// ownImage writes an image that holds a real program of ours, configured as only a real image would be.
func ownImage(name string) string {
	GinkgoHelper()
	content := []byte(readText("bin", "own-ccm"))
	archive := filepath.Join(GinkgoT().TempDir(), "own.tar")

	var layer bytes.Buffer
	files := tar.NewWriter(&layer)
	Expect(files.WriteHeader(&tar.Header{Name: "own", Mode: 0o755, Size: int64(len(content))})).To(Succeed())
	Expect(files.Write(content)).To(Equal(len(content)))
	Expect(files.Close()).To(Succeed())
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: runtime.GOARCH,
		RootFS:       v1.RootFS{Type: "layers"},
		Config:       v1.Config{Entrypoint: []string{"/own"}, Env: []string{"STAND_IN_PROVIDER=other"}},
	})
	Expect(err).NotTo(HaveOccurred())
	image, err = mutate.AppendLayers(image, static.NewLayer(layer.Bytes(), types.DockerUncompressedLayer))
	Expect(err).NotTo(HaveOccurred())
	Expect(crane.Save(image, name, archive)).To(Succeed())
	return archive
}

// ownRepair is a fault for the manifests of a new scenario.
const ownRepair = `
faults:
  - cause: missing-toleration
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: FailedScheduling}
      - taintedNodes: 2
    repair:
      - run: >-
          kubectl -n kube-system patch deployment cloud-controller-manager
          --patch '{"spec": {"template": {"spec": {"tolerations": [{"operator": "Exists"}]}}}}'
`

var _ = Describe("A maintainer's", Label("manifests"), func() {
	It("manifests bootstrap, whatever only their own image and installer know", func(ctx SpecContext) {
		junit := filepath.Join(GinkgoT().TempDir(), "reports", "junit.xml")
		manifests := inCheckout("e2e", "testdata", "acme.yaml")
		ran := runJSON(ctx, "--manifests", manifests, "--profile", "k3s", "--node-file", "/etc/acme-identity", "--junit", junit)
		Expect(ran.results()).To(HaveExactElements(HaveField("Passed", true)))
		Expect(ran.status).To(BeZero())
		Expect(ran.results()[0].Manifests.Placeholders).To(ContainElements(
			"Namespace acme-system",
			"Secret acme-system/acme-config: cloud.ini",
			"ConfigMap acme-system/acme-tuning: syncs",
			HavePrefix("RBAC for "),
		))
		Expect(ran.results()[0].Manifests.Adjusted).To(ContainElements(
			HaveSuffix("could know: --acme-region"),
			HaveSuffix("drops the feature gate AcmeFastPath=true"),
			HaveSuffix("takes --cloud-provider=acme-v2 as --cloud-provider=acmev2"),
		))
		Expect(os.ReadFile(junit)).To(And(ContainSubstring(`name="acme.yaml"`), Not(ContainSubstring("<failure"))))
	})

	DescribeTable("defect fails the run, with its place", func(ctx SpecContext, scenario, id string) {
		file := inCheckout("scenarios", scenario, "ccm.yaml")
		ran := runJSON(ctx, "--manifests", file)
		Expect(ran.status).To(Equal(1))
		Expect(ran.results()[0].Causes).To(HaveExactElements(id))
		Expect(ran.results()[0].Rounds[0].Cause).To(And(HaveField("File", file), HaveField("Line", BeNumerically(">", 1))))
	},
		Entry("in tolerations", "stackit-stacked", "missing-toleration"),
		Entry("in a flag that the library has removed", "unknown-flag", "unknown-flag"),
		Entry("in a value that the library refuses", "invalid-flag-value", "invalid-flag-value"),
		Entry("in RBAC of their own", "rbac-denied", "rbac-denied"),
	)

	// The stand-in would pass. This image knows only another provider, so the failure shows that it ran.
	It("own image runs in place of the stand-in, from a file or the engine", func(ctx SpecContext) {
		const name, loaded = "ccm-repro.test/example/cloud-controller-manager", "localhost/ccm-repro/own:test"
		archive := ownImage(loaded)
		runEngine(ctx, "load", "--input", archive)
		DeferCleanup(func(ctx SpecContext) { runEngine(ctx, "rmi", loaded) })

		ran := runJSON(ctx, "--manifests", inCheckout("scenarios", "healthy", "ccm.yaml"), "--image", name+"="+archive)
		Expect(ran.results()).To(HaveExactElements(And(
			HaveField("Causes", HaveExactElements("unknown-cloud-provider")),
			HaveField("RealImages", HaveExactElements(name+":v1.0.0")),
		)))

		cluster := &reprotest.Cluster{Output: GinkgoWriter}
		config := envconf.New()
		step := func(do env.Func) error {
			_, err := do(ctx, config)
			return err
		}
		Expect(step(reprotest.Boot(cluster))).To(Succeed())
		DeferCleanup(cluster.Destroy)
		Expect(cluster.LoadImage(ctx, loaded)).To(Succeed())
		Expect(step(reprotest.ApplyScenario(cluster, "stackit-stacked"))).To(MatchError(ContainSubstring("needs other nodes")))
		Expect(step(reprotest.InstallPodNetwork(cluster))).To(Succeed())
		manifest := strings.ReplaceAll(readText("scenarios", "healthy", "ccm.yaml"), name+":v1.0.0", loaded)
		applyText(ctx, config.KubeconfigFile(), manifest)
		Expect(cluster.ExpectCause(ctx, "unknown-cloud-provider")).To(Succeed())
	})

	It("new scenario runs as it is, beside one of their own bug and repair", func(ctx SpecContext) {
		folder := filepath.Join(GinkgoT().TempDir(), "mine")
		Expect(repro(ctx, "new", folder).status).To(BeZero())
		bug := filepath.Join(GinkgoT().TempDir(), "bug")
		Expect(repro(ctx, "new", bug, "--manifests", filepath.Join(folder, "ccm.yaml")).status).To(BeZero())
		replaceInScenario(bug, "\nrecovery:\n", ownRepair+"\nrecovery:\n")

		ran := runJSON(ctx, "--parallel", "2", folder, bug)
		Expect(ran.results()).To(HaveExactElements(
			And(HaveField("Name", "mine"), HaveField("Passed", true), HaveField("Causes", HaveExactElements("missing-toleration"))),
			And(HaveField("Name", "bug"), HaveField("Passed", true), HaveField("Causes", HaveExactElements("missing-toleration")))))
		Expect(ran.stderr).To(MatchRegexp(`(?s)bug +→ boot.*mine +✓ boot`), "the two boots overlap")
		Expect(ran.results()[1].Rounds[0].Applied.ID).To(Equal("manual"), "the scenario's repair ran, and not repro's fix")
	})

	It("suite, as the example module shows it, passes", func(ctx SpecContext) {
		example := exec.CommandContext(ctx, inCheckout("bin", "example.test"), "-test.v")
		ran := execute(example)
		Expect(ran.stdout).To(ContainSubstring("--- PASS: TestBootstrap/a_missing_cloud-config/is_repaired"))
		Expect(ran.status).To(BeZero())
	})
})

func applyText(ctx context.Context, kubeconfig, manifest string) {
	GinkgoHelper()
	resources := envconf.NewWithKubeConfig(kubeconfig).Client().Resources()
	Expect(decoder.DecodeEach(ctx, strings.NewReader(manifest), decoder.CreateHandler(resources))).To(Succeed())
}
