package e2e_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
)

var _ = Describe("A run that cannot finish", Label("command"), func() {
	var env []string
	var records string

	// A cache of its own keeps this run's clusters apart from those of the specs beside it.
	BeforeEach(func(ctx SpecContext) {
		shared, err := os.UserCacheDir()
		Expect(err).NotTo(HaveOccurred())
		goCache := strings.TrimSpace(execute(exec.CommandContext(ctx, "go", "env", "GOCACHE")).stdout)
		own := GinkgoT().TempDir()
		records = filepath.Join(own, "ccm-repro", "clusters")
		Expect(os.MkdirAll(records, 0o700)).To(Succeed())
		for _, built := range []string{"programs", "node-images"} {
			Expect(os.MkdirAll(filepath.Join(shared, "ccm-repro", built), 0o700)).To(Succeed())
			Expect(os.Symlink(filepath.Join(shared, "ccm-repro", built), filepath.Join(own, "ccm-repro", built))).To(Succeed())
		}
		// The network is shared all the same, and so has to be its lock.
		Expect(os.Symlink(filepath.Join(shared, "ccm-repro", "network.lock"), filepath.Join(own, "ccm-repro", "network.lock"))).To(Succeed())
		env = append(os.Environ(), "XDG_CACHE_HOME="+own, "GOCACHE="+goCache)
	})

	own := func(ctx context.Context, args ...string) *exec.Cmd {
		cmd := command(ctx, args...)
		cmd.Env = env
		return cmd
	}
	// start returns once the run is in a phase, and has a node.
	start := func(ctx context.Context, scenario, phase string) (*gexec.Session, string) {
		GinkgoHelper()
		session, err := gexec.Start(own(ctx, "run", scenario, "--artifacts", GinkgoT().TempDir()), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func(ctx SpecContext) {
			Eventually(ctx, session.Interrupt()).WithTimeout(time.Minute).Should(gexec.Exit())
			execute(own(ctx, "clean"))
		})
		Eventually(ctx, session.Err).WithTimeout(time.Hour).Should(gbytes.Say("→ " + phase))
		recorded, err := os.ReadDir(records)
		Expect(err).NotTo(HaveOccurred())
		Expect(recorded).To(HaveLen(1))
		Eventually(ctx, containersOf).WithArguments(recorded[0].Name()).WithTimeout(3 * time.Minute).WithPolling(200 * time.Millisecond).ShouldNot(BeEmpty())
		return session, recorded[0].Name()
	}

	DescribeTable("deletes its cluster on Ctrl-C", func(ctx SpecContext, scenario, phase string) {
		session, cluster := start(ctx, scenario, phase)
		Eventually(ctx, session.Interrupt()).WithTimeout(3 * time.Minute).Should(gexec.Exit(2))
		Expect(session.Err).To(gbytes.Say("repro: interrupted"))
		Expect(containersOf(ctx, cluster)).To(BeEmpty())
		Expect(os.ReadDir(records)).To(BeEmpty())
	},
		Entry("while it boots", "slow-start", "boot"),
		Entry("while two things wait side by side", "hetzner-feature-gate", "gate"),
		Entry("while it verifies", "slow-start", "verify"),
	)

	It("leaves its cluster to the next run after kill -9", func(ctx SpecContext) {
		killed, left := start(ctx, "slow-start", "boot")
		Eventually(ctx, killed.Kill()).WithTimeout(time.Minute).Should(gexec.Exit())
		next, _ := start(ctx, "slow-start", "boot")
		Expect(string(next.Err.Contents())).To(ContainSubstring("deleted " + left))
		Expect(containersOf(ctx, left)).To(BeEmpty())
	})

	// The engine is shared with the other specs, so it dies for this run alone: its node stops, and its client fails from then on.
	It("says so when the engine dies", func(ctx SpecContext) {
		name, folder := containerEngine(), GinkgoT().TempDir()
		client, err := exec.LookPath(name)
		Expect(err).NotTo(HaveOccurred())
		dead := filepath.Join(folder, "dead")
		script := "#!/bin/sh\n[ ! -e '" + dead + "' ] || { echo 'Cannot connect to the daemon' >&2; exit 1; }\nexec '" + client + "' \"$@\"\n"
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(script), 0o700)).To(Succeed())
		env = append(env, "REPRO_ENGINE="+name, "PATH="+folder+string(os.PathListSeparator)+os.Getenv("PATH"))

		session, cluster := start(ctx, "slow-start", "verify")
		Expect(os.WriteFile(dead, nil, 0o600)).To(Succeed())
		DeferCleanup(os.Remove, dead)
		engineSays(ctx, append([]string{"kill"}, containersOf(ctx, cluster)...)...)
		Eventually(ctx, session).WithTimeout(time.Minute).Should(gexec.Exit(2))
		Expect(session.Err).To(gbytes.Say("the engine has stopped answering"))
	})

	It("leaves its cluster to 'repro clean' after kill -9, and not before", func(ctx SpecContext) {
		session, cluster := start(ctx, "slow-start", "boot")
		Expect(execute(own(ctx, "clean", "--kept")).stdout).To(ContainSubstring(cluster + ": in use"))
		Eventually(ctx, session.Kill()).WithTimeout(time.Minute).Should(gexec.Exit())

		By("refusing it where there is no record of it")
		Expect(repro(ctx, "clean", cluster).status).To(Equal(2))
		Expect(containersOf(ctx, cluster)).NotTo(BeEmpty())

		Expect(execute(own(ctx, "clean")).stdout).To(ContainSubstring(cluster + ": removed"))
		Expect(containersOf(ctx, cluster)).To(BeEmpty())
	})

	It("names a port that is in use", func(ctx SpecContext) {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(listener.Close)
		_, port, _ := strings.Cut(listener.Addr().String(), ":")

		o := execute(own(ctx, "run", "healthy", "--api-server-port", port))
		Expect(o.status).To(Equal(2))
		Expect(o.stderr).To(ContainSubstring("port " + port + " is in use"))
	})
})
