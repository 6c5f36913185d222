package e2e_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// reused wants every scenario to have passed, and says for each whether its cluster was reused.
func (o outcome) reused() (reused []bool) {
	GinkgoHelper()
	Expect(o.status).To(BeZero(), o.stderr)
	var printed struct{ Results []struct{ Reused bool } }
	Expect(json.Unmarshal([]byte(o.stdout), &printed)).To(Succeed())
	for _, result := range printed.Results {
		reused = append(reused, result.Reused)
	}
	return reused
}

func runInTurn(ctx context.Context, env []string, args ...string) outcome {
	cmd := command(ctx, append([]string{"run", "-o", "json", "--parallel=1", "--artifacts", inCheckout("artifacts")}, args...)...)
	cmd.Env = env
	return execute(cmd)
}

// healthyAfter is the healthy scenario, which first runs a line of shell on its node.
func healthyAfter(script string) string {
	return variantOf("healthy", "install:\n", fmt.Sprintf("install:\n  - run: %q\n", script))
}

var _ = Describe("A suite", Label("command"), func() {
	It("hands a cluster on with nothing of the last scenario in it, and a node that is tainted anew", func(ctx SpecContext) {
		litter := healthyAfter(`touch /etc/kubernetes/cloud-config; kubectl create namespace litter; kubectl label node node-1 litter=true
kubectl -n litter create configmap held; kubectl -n litter patch configmap held --patch '{"metadata": {"finalizers": ["example.test/hold"]}}'`)
		inspect := healthyAfter(`test -z "$(kubectl get namespaces,nodes,crds --show-labels | grep -E 'litter|cluster.k8s.io')$(crictl --timeout 1m images | grep rancher)"`)
		// Harvester's symptom needs the file gone and the taint back, and the machine controller a kubelet with other flags.
		o := runInTurn(ctx, nil, litter, "harvester-cloud-config", "machine-controller-false-success", inspect)
		Expect(o.reused()).To(Equal([]bool{false, true, true, true}))
	})

	It("replaces a cluster that it cannot prove clean", func(ctx SpecContext) {
		o := runInTurn(ctx, nil,
			healthyAfter("iptables --append OUTPUT --destination 203.0.113.9 --jump DROP"),
			healthyAfter("kubectl label namespace default changed=true"),
			healthyAfter("echo '# changed' >>/etc/containerd/config.toml"),
			healthyAfter("sysctl net.ipv4.icmp_echo_ignore_all=1"),
			"healthy")
		Expect(o.reused()).To(Equal([]bool{false, false, false, false, false}))
		Expect(o.stderr).To(And(ContainSubstring("203.0.113.9"), ContainSubstring("namespaces default was changed"),
			ContainSubstring("/etc/containerd/config.toml"), ContainSubstring("icmp_echo_ignore_all")))
	})

	It("boots a new cluster for a scenario that names a node's pod range", func(ctx SpecContext) {
		Expect(runInTurn(ctx, nil, "healthy", "routes-not-configured", "healthy").reused()).To(Equal([]bool{false, false, true}))
	})

	It("lets a scenario's kubelet flags win over the node image's", func(ctx SpecContext) {
		flags := variantOf("healthy", "install:\n", `cluster: {nodes: [{role: control-plane, kubeletArgs: {cgroup-driver: systemd, oom-score-adj: "500"}}]}
install:
  - run: grep -x 500 /proc/$(pgrep -x kubelet)/oom_score_adj
`)
		o := runInTurn(ctx, nil, flags)
		Expect(o.status).To(BeZero(), o.stderr)
		Expect(o.stderr).NotTo(ContainSubstring("booting afresh"))
	})

	It("reuses nothing with --fresh", func(ctx SpecContext) {
		env, cache := ownCache(ctx, "programs", "node-images")
		Expect(runInTurn(ctx, env, "--fresh", "--repeat=2", "healthy").reused()).To(Equal([]bool{false, false}))
		Expect(filepath.Join(cache, "control-planes")).NotTo(BeAnExistingFile())
	})
})

var _ = Describe("The cache", Ordered, Label("command"), func() {
	const saving = "saving its control plane"
	var env []string
	var cache string
	BeforeAll(func(ctx SpecContext) { env, cache = ownCache(ctx, "node-images") })

	It("is filled once by two runs that find it empty", func(ctx SpecContext) {
		var runs sync.WaitGroup
		var both [2]outcome
		for i := range both {
			runs.Go(func() { both[i] = runInTurn(ctx, env, "healthy") })
		}
		runs.Wait()
		Expect([]int{both[0].status, both[1].status}).To(HaveEach(BeZero()))
		said := both[0].stderr + both[1].stderr
		for _, once := range []string{"compiling the stand-ins", saving} {
			Expect(regexp.MustCompile(once).FindAllString(said, -1)).To(HaveLen(1))
		}
		Expect(said).NotTo(ContainSubstring("booting afresh"))
	})

	It("gives way to a plain boot when its control plane is whole and does not work", func(ctx SpecContext) {
		seeds, err := filepath.Glob(filepath.Join(cache, "control-planes", "*", "seed.json"))
		Expect(seeds, err).To(HaveLen(1))
		content, err := os.ReadFile(seeds[0])
		Expect(err).NotTo(HaveOccurred())
		content = bytes.Replace(content, []byte(`"Objects":"`), []byte(`"Objects":"no manifest\n`), 1)
		Expect(os.WriteFile(seeds[0], content, 0o600)).To(Succeed())
		sums := fmt.Appendf(nil, "%08x %d seed.json\n", crc32.ChecksumIEEE(content), len(content))
		Expect(os.WriteFile(filepath.Join(filepath.Dir(seeds[0]), "checksums"), sums, 0o600)).To(Succeed())

		o := runInTurn(ctx, env, "healthy")
		Expect(o.status).To(BeZero())
		Expect(o.stderr).To(ContainSubstring("booting afresh"))
	})

	It("has that control plane saved anew by the next run", func(ctx SpecContext) {
		o := runInTurn(ctx, env, "healthy")
		Expect(o.status).To(BeZero())
		Expect(o.stderr).To(And(ContainSubstring(saving), Not(ContainSubstring("booting afresh"))))
	})
})
