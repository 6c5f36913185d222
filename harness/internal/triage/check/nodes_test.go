package check_test

import (
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
)

func fromField(path string) string {
	return "env: [{name: IP, valueFrom: {fieldRef: {fieldPath: " + path + "}}}]"
}

func tolerating(more string) string {
	return "hostNetwork: true, tolerations: [" + cloud + ", " + notReady + ", " + more + "]"
}

func TestVerdictsThatDependOnTheNodes(t *testing.T) {
	const (
		onPodNetwork = "dnsPolicy: Default, tolerations: [{operator: Exists}]"
		lifecycle    = "args: [--cloud-provider=other, --controllers=cloud-node-lifecycle]"
		etcd         = "{key: node-role.kubernetes.io/etcd}"
		controlPlane = "{key: node-role.kubernetes.io/control-plane}"
	)
	hostIP, podIP := fromField("status.hostIP"), fromField("status.podIP")
	initContainer := ", initContainers: [{name: i, image: i, " + fromField("status.hostIPs") + "}]"
	cni := workload("DaemonSet", "acme-cni", anywhere, hostIP)
	reaper := workload("Deployment", "other-ccm", anywhere, lifecycle)
	machines := workload("Deployment", "machine-controller", "dnsPolicy: Default", "")
	for _, c := range []struct{ name, profile, text, want string }{
		{"the host's address", "kubeadm", ccm(anywhere, hostIP), "healthy warning:node-ip-missing"},
		{"a kubelet with --node-ip", "rke2", ccm(anywhere, hostIP), "healthy"},
		{"an init container's address", "kubeadm", ccm(anywhere+initContainer, ""), "healthy warning:node-ip-missing"},
		{"the pod's address, unused", "kubeadm", ccm(anywhere, podIP), "healthy note:node-ip-missing"},
		{"the pod's address in a flag", "kubeadm", ccm(anywhere, podIP+", args: ['--master=$(IP)']"), "healthy warning:node-ip-missing"},
		{"the pod's own address", "kubeadm", ccm(onPodNetwork, podIP), "healthy note:cni-not-ready"},
		{"a CNI that needs the address", "kubeadm", ccm(onPodNetwork, "") + cni, "healthy warning:cni-not-ready"},
		{"a CNI that gets the address", "rke2", ccm(onPodNetwork, "") + cni, "healthy note:cni-not-ready"},

		{"life cycle alone", "kubeadm", reaper, "inconclusive"},
		{"life cycle by its long name", "kubeadm", ccm(anywhere, "args: [--controllers=cloud-node-lifecycle-controller]"), "inconclusive"},
		{"life cycle beside a CCM", "kubeadm", reaper + ccm(anywhere, ""), "healthy"},
		{
			"life cycle beside a broken CCM", "kubeadm",
			reaper + ccm(anywhere, "args: [--controllers=route]"),
			"broken node-controller-disabled",
		},
		{
			"life cycle and more", "kubeadm",
			ccm(anywhere, "args: ['--controllers=cloud-node-lifecycle,service']"),
			"broken node-controller-disabled",
		},

		{"only a worker of Cluster API", "cluster-api", ccm(tolerating("{key: other}"), ""), "broken missing-toleration"},
		{"Cluster API's control plane", "cluster-api", ccm(tolerating(controlPlane), ""), "healthy"},
		{"what runs after Cluster API's taint", "cluster-api", ccm(anywhere, "") + machines, "healthy"},
		{"a split control plane", "rke2-split", ccm(tolerating(controlPlane), ""), "healthy"},
		{"only etcd and workers", "rke2-split", ccm(tolerating(etcd), ""), "healthy warning:missing-toleration"},
		{
			"a node manager that misses etcd", "rke2-split",
			workload("DaemonSet", "cloud-node-manager", tolerating(controlPlane), ""),
			"broken missing-toleration",
		},

		{"a server that has freed the port", "k3s", ccm(anywhere, ""), "healthy"},
		{"servicelb's port", "k3s", ccm(anywhere, "args: [--webhooks=own]"), "healthy note:port-in-use"},
		{
			"storage from the CCM's image", "kubeadm",
			workload("DaemonSet", "acme-flexvolume-driver", "dnsPolicy: Default", "image: cloud-provider-acme"),
			"inconclusive",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := summarise(t, c.text, named(c.profile)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTheWebhookPortCountsWhereTheLibraryOpensIt(t *testing.T) {
	node := profile.Node{Name: "a", Role: profile.ControlPlane, Ports: map[int32]string{10260: "an agent"}}
	for _, c := range []struct{ version, args, want string }{
		{"v0.26", "", "healthy"},
		{"v0.27", "", "broken port-in-use"},
		{"v0.31", "", "broken port-in-use"},
		{"v0.31", "--webhook-secure-port=0", "healthy"},
		{"v0.32", "", "healthy"},
		{"v0.32", "--webhooks=own", "broken port-in-use"},
		{"", "", "healthy note:port-in-use"},
		{"", "--webhooks=own", "broken port-in-use"},
	} {
		options := check.Options{Profile: profile.Profile{Nodes: []profile.Node{node}}}
		if c.version != "" {
			if err := options.Library.Set(c.version); err != nil {
				t.Fatal(err)
			}
		}
		if got := summarise(t, ccm(anywhere, "args: ["+c.args+"]"), options); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.args, c.version, got, c.want)
		}
	}
}

func TestWordsThatTheLibraryRefuses(t *testing.T) {
	for _, c := range []struct{ version, container, want string }{
		{"v0.36", "args: [-port=0]", "broken unknown-flag"},
		{"v0.36", "args: [-leader-elect=false]", "broken unknown-flag"},
		{"v0.36", "args: [-v=2, -v4, -v, '3', -own=x]", "healthy"},
		{"v0.36", "args: [stray]", "broken wrong-entrypoint"},
		{"v0.36", "args: [--controllers, cloud-node, service]", "broken wrong-entrypoint"},
		{"v0.36", "args: [--leader-elect, 'no']", "broken wrong-entrypoint"},
		{"v0.36", "args: [--own, value, '', $(MORE)]", "healthy"},
		{"v0.36", "command: [/go-runner, --redirect-stderr=true, /ccm, serve, --cloud-provider=acme]", "healthy"},
		{"v0.36", "command: [sh, -c, 'exec ccm --cloud-provider=acme 2>/log']", "healthy"},
		{"v0.26", "args: [--secure-port=10260]", "healthy"},
		{"v0.36", "args: [--secure-port=10260]", "broken invalid-flag-value"},
		{"v0.36", "args: [--secure-port=0, --webhook-secure-port=0]", "healthy"},
	} {
		options := named("kubeadm")
		if err := options.Library.Set(c.version); err != nil {
			t.Fatal(err)
		}
		if got := summarise(t, ccm(anywhere, c.container), options); got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.container, c.version, got, c.want)
		}
	}
}

func TestArgumentsWrittenForAShell(t *testing.T) {
	for container, want := range map[string]string{
		`args: ['--cloud-provider acme']`:                                 "broken unknown-flag",
		`args: ['--own value']`:                                           "broken unknown-flag",
		`args: ['--leader-elect ']`:                                       "broken unknown-flag",
		`args: ['--cloud-provider="acme"']`:                               "broken unknown-cloud-provider",
		`args: ['--cloud-provider=acme --v=2']`:                           "broken unknown-cloud-provider",
		`args: ['--v=2 --cloud-provider=acme']`:                           "broken invalid-flag-value",
		`args: ["--leader-elect='true'"]`:                                 "broken invalid-flag-value",
		`args: ['--feature-gates="Own=true"']`:                            "broken invalid-flag-value",
		`args: [$(MORE)], env: [{name: MORE, value: '--v=2 --own=a'}]`:    "broken invalid-flag-value",
		`args: ['--cluster-name=a --leader-elect=false']`:                 "healthy warning:invalid-flag-value",
		`args: ['--cluster-name="a b"', '--own=a --other', --own, 'a b']`: "healthy",
		`args: ['--feature-gates= Own=true, Other=false ']`:               "healthy",
		`args: ['--controllers="*"']`:                                     "healthy",
		`args: ['--controllers="*,-route"']`:                              "broken invalid-flag-value",
		`args: ['--controllers="$(OWN)"', '--feature-gates=$(OWN) ']`:     "healthy",
		`command: [sh, -c, 'ccm --cloud-provider "acme" --v="2"']`:        "healthy",
	} {
		if got := summarise(t, ccm(anywhere, container), named("kubeadm")); got != want {
			t.Errorf("%s: got %q, want %q", container, got, want)
		}
	}
}
