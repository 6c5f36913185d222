//go:build unix

package e2e_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
)

var _ = Describe("A run that cannot finish", Label("command"), func() {
	var env []string
	var records string
	var before []string

	// A cache of its own keeps this run's clusters apart from those of the specs beside it.
	BeforeEach(func(ctx SpecContext) {
		var cache string
		env, cache = ownCache(ctx, "programs", "node-images", "control-planes")
		records = filepath.Join(cache, "clusters")
		before = engineResources(ctx)
	})

	isolated := func(ctx context.Context, args ...string) *exec.Cmd {
		cmd := command(ctx, args...)
		cmd.Env = env
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		return cmd
	}
	// start returns once the run is in a phase, and has a node.
	start := func(ctx context.Context, scenario, phase string, flags ...string) (*gexec.Session, string) {
		GinkgoHelper()
		args := append([]string{"run", scenario, "--artifacts", GinkgoT().TempDir()}, flags...)
		session, err := gexec.Start(isolated(ctx, args...), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func(ctx SpecContext) {
			Eventually(ctx, session.Interrupt()).WithTimeout(time.Minute).Should(gexec.Exit())
			execute(isolated(ctx, "clean"))
		})
		Eventually(ctx, session.Err).WithTimeout(time.Hour).Should(gbytes.Say("→ " + phase))
		recorded, err := os.ReadDir(records)
		Expect(err).NotTo(HaveOccurred())
		Expect(recorded).To(HaveLen(1))
		// It may first wait for a neighbour to save the control plane, so its own time-out is the limit.
		Eventually(ctx, func(ctx context.Context) []string {
			if session.ExitCode() != -1 {
				StopTrying("the run ended before it had a node").Now()
			}
			return containersOf(ctx, recorded[0].Name())
		}).WithTimeout(time.Hour).WithPolling(200 * time.Millisecond).ShouldNot(BeEmpty())
		return session, recorded[0].Name()
	}

	// As a terminal does, this signals the engine's clients and the compiler too.
	expectCleanEnd := func(ctx context.Context, session *gexec.Session) {
		GinkgoHelper()
		Expect(syscall.Kill(-session.Command.Process.Pid, syscall.SIGINT)).To(Succeed())
		Eventually(ctx, session).WithTimeout(10 * time.Second).Should(gexec.Exit(2))
		Expect(session.Err).To(gbytes.Say("repro: interrupted"))
		Expect(engineResources(ctx)).To(ConsistOf(before))
		Expect(os.ReadDir(records)).To(BeEmpty())
	}
	// falseFault is the healthy scenario with a fault that it does not have.
	falseFault := func(taintedNodes int) string {
		const fault = "faults:\n  - cause: controller-crashing\n    symptom: [{taintedNodes: %d}]\n"
		return variantOf("healthy", "recovery:", fmt.Sprintf(fault, taintedNodes)+"recovery:")
	}

	// These run alone, so that the limit is on repro and not on its neighbours.
	DescribeTable("deletes its cluster within ten seconds of Ctrl-C", Serial, func(ctx SpecContext, scenario func() string, phase string) {
		session, _ := start(ctx, scenario(), phase)
		expectCleanEnd(ctx, session)
	},
		Entry("while it boots", func() string { return "healthy" }, "boot"),
		Entry("while it installs", func() string { return healthyAfter("sleep 600") }, "install"),
		Entry("while it awaits a symptom", func() string { return falseFault(7) }, "reproduce"),
		Entry("while it awaits a cause", func() string { return falseFault(0) }, "diagnose"),
		Entry("while two things wait side by side", func() string { return "hetzner-feature-gate" }, "gate"),
		Entry("while it repairs", func() string {
			return variantOf("controller-crashing", "- run: |\n", "- run: |\n          sleep 600\n")
		}, "remediate"),
		Entry("while it verifies", func() string { return "slow-start" }, "verify"),
	)

	It("deletes its cluster within ten seconds of Ctrl-C while it resets it", Serial, func(ctx SpecContext) {
		session, _ := start(ctx, "healthy", "clean up", "--repeat=2", "--parallel=1")
		expectCleanEnd(ctx, session)
	})

	It("deletes two clusters of several nodes within ten seconds of Ctrl-C", Serial, func(ctx SpecContext) {
		session, err := gexec.Start(isolated(ctx, "run", "--repeat=2", "--parallel=2", "stackit-stacked"), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func(ctx SpecContext) {
			Eventually(ctx, session.Interrupt()).WithTimeout(time.Minute).Should(gexec.Exit())
		})
		for range 2 {
			Eventually(ctx, session.Err).WithTimeout(10 * time.Minute).Should(gbytes.Say("→ install"))
		}
		expectCleanEnd(ctx, session)
	})

	It("ends within ten seconds of Ctrl-C while it compiles", Serial, func(ctx SpecContext) {
		var cache string
		env, cache = ownCache(ctx)
		env = append(env, "GOCACHE="+GinkgoT().TempDir())
		records = filepath.Join(cache, "clusters")
		session, err := gexec.Start(isolated(ctx, "run", "healthy"), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		Eventually(ctx, session.Err).WithTimeout(time.Minute).Should(gbytes.Say("compiling the stand-ins"))
		expectCleanEnd(ctx, session)
		Expect(filepath.Glob(filepath.Join(cache, "programs", "*", "*"))).To(BeEmpty())
	})

	It("leaves its cluster to the next run after kill -9", func(ctx SpecContext) {
		killed, left := start(ctx, "slow-start", "boot")
		Eventually(ctx, killed.Kill()).WithTimeout(time.Minute).Should(gexec.Exit())
		next, _ := start(ctx, "slow-start", "boot")
		Expect(string(next.Err.Contents())).To(ContainSubstring("deleted " + left))
		Expect(containersOf(ctx, left)).To(BeEmpty())
	})

	// The engine is shared with the other specs, so it dies for this run alone: its node stops, and its client fails from then on.
	DescribeTable("says so when the engine dies", func(ctx SpecContext, phase string) {
		dead := filepath.Join(GinkgoT().TempDir(), "dead")
		failOnceDead := "[ ! -e '" + dead + "' ] || { echo 'Cannot connect to the daemon' >&2; exit 1; }"
		env = append(env, "REPRO_ENGINE="+containerEngine(), withClient(failOnceDead))

		session, cluster := start(ctx, "slow-start", phase)
		kubeconfig := filepath.Join(records, cluster, "kubeconfig")
		Eventually(ctx, kubeconfig).WithTimeout(3 * time.Minute).Should(BeAnExistingFile())
		Expect(os.WriteFile(dead, nil, 0o600)).To(Succeed())
		DeferCleanup(os.Remove, dead)
		runEngine(ctx, append([]string{"kill"}, containersOf(ctx, cluster)...)...)
		Eventually(ctx, session).WithTimeout(time.Minute).Should(gexec.Exit(2))
		Expect(session.Err).To(gbytes.Say("the engine has stopped answering"))
	}, Entry("while it awaits the API server", "boot"), Entry("while it verifies", "verify"))

	It("leaves its cluster to 'repro clean' after kill -9, and not before", func(ctx SpecContext) {
		session, cluster := start(ctx, "slow-start", "boot")
		Expect(execute(isolated(ctx, "clean", "--kept")).stdout).To(ContainSubstring(cluster + ": in use"))
		Eventually(ctx, session.Kill()).WithTimeout(time.Minute).Should(gexec.Exit())

		By("refusing it where there is no record of it")
		Expect(repro(ctx, "clean", cluster).status).To(Equal(2))
		Expect(containersOf(ctx, cluster)).NotTo(BeEmpty())

		Expect(execute(isolated(ctx, "clean")).stdout).To(ContainSubstring(cluster + ": removed"))
		Expect(containersOf(ctx, cluster)).To(BeEmpty())
	})

	It("names a port that is in use", func(ctx SpecContext) {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(listener.Close)
		_, port, _ := strings.Cut(listener.Addr().String(), ":")

		o := execute(isolated(ctx, "run", "healthy", "--api-server-port", port))
		Expect(o.status).To(Equal(2))
		Expect(o.stderr).To(ContainSubstring("port " + port + " is in use"))
	})
})
