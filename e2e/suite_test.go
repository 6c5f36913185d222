package e2e_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ccm-repro/ccm-repro/harness"
)

var (
	checkout     = flag.String("checkout", "..", "the checkout that holds bin/repro")
	wantedClient = flag.String("client", "", "pattern that the version of the engine's client has to match")
)

// Specs with a higher priority start first. The long ones lead, so that no process is left to finish one alone.
// Those that share a process's cluster come last and together, so that the cluster does not idle in between.
const (
	longest = SpecPriority(2)
	long    = SpecPriority(1)
	sharing = SpecPriority(-1)
	// A scenario that fails uses its cluster up, which costs nothing once no other spec needs it.
	failing = SpecPriority(-2)
)

// pooled is the label of the specs that use the pool.
const pooled = "pooled"

// pool hands a cluster on from spec to spec. Each of Ginkgo's processes has its own.
var pool = harness.NewPool()

func TestOnKind(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "repro on kind")
}

var _ = BeforeSuite(func(ctx SpecContext) {
	Expect(runEngine(ctx, "--version")).To(MatchRegexp(*wantedClient))
})

// An idle cluster would take CPU time from the other specs, and some of them count the engine's containers.
var _ = BeforeEach(func(ctx SpecContext) {
	if !slices.Contains(CurrentSpecReport().Labels(), pooled) {
		Expect(pool.Drain(ctx)).To(Succeed())
	}
})

var _ = AfterSuite(func(ctx SpecContext) {
	Expect(pool.Drain(ctx)).To(Succeed())
})

func inCheckout(path ...string) string {
	absolute, err := filepath.Abs(filepath.Join(*checkout, filepath.Join(path...)))
	Expect(err).NotTo(HaveOccurred())
	return absolute
}

func readText(path ...string) string {
	GinkgoHelper()
	content, err := os.ReadFile(inCheckout(path...))
	Expect(err).NotTo(HaveOccurred())
	return string(content)
}
