package e2e_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// A listener is a container outside the cluster, which prints all that reaches its port.
type listener struct{ container, address, port string }

func inspectContainer(ctx context.Context, container, format string) string {
	GinkgoHelper()
	return strings.TrimSpace(runEngine(ctx, "inspect", "--format", format, container))
}

func startListener(ctx context.Context, container, image, network string) listener {
	GinkgoHelper()
	runEngine(ctx, "create", "--name", container, "--network", network, "--entrypoint", "/listener", "--stop-signal", "KILL", image)
	DeferCleanup(func(ctx SpecContext) { runEngine(ctx, "rm", "--force", "--volumes", container) })
	runEngine(ctx, "cp", inCheckout("bin", "listener"), container+":/listener")
	runEngine(ctx, "start", container)

	l := listener{container: container}
	announcement := regexp.MustCompile(`listening on .*:(\d+)`)
	Eventually(ctx, l.received).WithTimeout(time.Minute).Should(MatchRegexp(announcement.String()))
	l.port = announcement.FindStringSubmatch(l.received(ctx))[1]
	return l
}

func (l listener) received(ctx context.Context) string { return runEngine(ctx, "logs", l.container) }

// call sends a word to the listener over TCP and UDP from a node, and over UDP from each of the node's pods.
// No answer could find its way back to a pod.
func (l listener) call(ctx context.Context, node, word string) {
	GinkgoHelper()
	runEngine(ctx, "exec", node, "bash", "-c", fmt.Sprintf(`
timeout 10 bash -c 'echo %[1]s $HOSTNAME >/dev/tcp/%[2]s/%[3]s'
echo %[1]s $HOSTNAME >/dev/udp/%[2]s/%[3]s
for pod in /run/netns/*; do nsenter --net=$pod bash -c 'echo %[1]s pod >/dev/udp/%[2]s/%[3]s'; done
true`, word, l.address, l.port))
}

// hostAddress is where a node finds the engine's host: podman names it, and for Docker it is the gateway.
func hostAddress(ctx context.Context, node string) string {
	GinkgoHelper()
	const script = `{ grep host.containers.internal /etc/hosts; ip -4 route show default | cut -d ' ' -f 3; } | awk 'NR == 1 { print $1 }'`
	return strings.TrimSpace(runEngine(ctx, "exec", node, "bash", "-c", script))
}

// engineResolves asks the engine's name server. The API server's pod still uses that, as it started before the cloud's did.
func engineResolves(ctx context.Context, controlPlane, name string) bool {
	const script = `cat /proc/$(pgrep -x kube-apiserver)/root/etc/resolv.conf >/tmp/engine.conf
mount --bind /tmp/engine.conf /etc/resolv.conf
getent ahostsv4 "$0"`
	o := execute(exec.CommandContext(ctx, containerEngine(), "exec", controlPlane, "unshare", "--mount", "bash", "-ec", script, name))
	return o.status == 0
}

func keepTwoNodes(ctx context.Context, flags ...string) (controlPlane, worker string) {
	GinkgoHelper()
	twoNodes := variantOf("healthy", "install:\n", "cluster: {nodes: [{role: control-plane}, {role: worker}]}\ninstall:\n")
	env := append(os.Environ(), withClient(labelsPortsAsDockerDesktop))
	cluster := runSequentially(ctx, env, append(flags, "--keep", twoNodes)...).kept().Cluster
	return cluster + "-control-plane", cluster + "-worker"
}

var _ = DescribeTable("A cluster reaches nothing outside itself", long, Label("command"), func(ctx SpecContext, flags []string) {
	controlPlane, worker := keepTwoNodes(ctx, flags...)
	image := inspectContainer(ctx, worker, "{{.Config.Image}}")
	network := inspectContainer(ctx, worker, "{{range $name, $_ := .NetworkSettings.Networks}}{{$name}}{{end}}")
	neighbour := startListener(ctx, worker+"-neighbour", image, network)
	neighbour.address = inspectContainer(ctx, neighbour.container, "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}")
	host := startListener(ctx, worker+"-host", image, "host")
	host.address = hostAddress(ctx, worker)
	listeners := []listener{neighbour, host}
	callAll := func(word string, nodes ...string) {
		for _, node := range nodes {
			neighbour.call(ctx, node, word)
			host.call(ctx, node, word)
		}
	}

	By("calling a container beside it, the engine's host and the engine's name server")
	callAll("escaped", controlPlane, worker)
	Expect(engineResolves(ctx, controlPlane, neighbour.container)).To(BeFalse())

	By("seeing that the same calls arrive without the firewall")
	for _, node := range []string{controlPlane, worker} {
		runEngine(ctx, "exec", node, "nft", "delete", "table", "inet", "ccm-repro")
	}
	callAll("open", controlPlane, worker)
	Expect(engineResolves(ctx, controlPlane, neighbour.container)).To(BeTrue())
	Eventually(ctx, neighbour.received).WithTimeout(time.Minute).Should(ContainSubstring("udp open pod"))
	for _, l := range listeners {
		for _, node := range []string{controlPlane, worker} {
			Eventually(ctx, l.received).WithTimeout(time.Minute).
				Should(And(ContainSubstring("tcp open "+node), ContainSubstring("udp open "+node)))
		}
	}

	By("calling again from a node that was restarted")
	runEngine(ctx, "restart", "-t", "0", worker)
	Eventually(ctx, func(ctx context.Context) int {
		isActive := exec.CommandContext(ctx, containerEngine(), "exec", worker, "systemctl", "is-active", "containerd")
		return execute(isActive).status
	}).WithTimeout(2 * time.Minute).WithPolling(200 * time.Millisecond).Should(BeZero())
	callAll("escaped", worker)
	callAll("last", controlPlane)

	for _, l := range listeners {
		Eventually(ctx, l.received).WithTimeout(time.Minute).Should(And(ContainSubstring("tcp last"), ContainSubstring("udp last")))
		Expect(l.received(ctx)).NotTo(ContainSubstring("escaped"))
	}
},
	Entry("from a saved control plane", Label("engine"), []string{}),
	Entry("from kubeadm", []string{"--fresh"}),
)
