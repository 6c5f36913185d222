package fromsnapshot

import (
	"errors"
	"regexp"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

const kubeletFlags = "/var/lib/kubelet/kubeadm-flags.env"

var firstNode = object.Ref{Kind: object.Node, Name: scenario.NodeName(0)}

func deadlockedDNS(d *draft) error {
	d.image().Endpoint = ""
	d.shows(d.log("lookup api.cloud.test"))
	d.faithful("It looks its cloud up in cluster DNS, which waits for it.")
	return nil
}

func firewalledCloud(d *draft) error {
	const rule = " INPUT --protocol tcp --destination " + scenario.CloudAddress + " --dport 7480 --jump "
	verdict, symptom := "DROP", "i/o timeout"
	if d.evidenceHas("connection refused") {
		verdict, symptom = "REJECT", "connection refused"
	}
	d.script("iptables --insert"+rule+verdict, "iptables --delete"+rule+verdict)
	d.shows(d.log(symptom))
	d.simulated("A firewall rule on the node cuts the simulated cloud off.")
	return nil
}

func nodeControllerOff(d *draft) error {
	if !podflags.NodeControllerOff(d.subject.container()) {
		return errors.New("the real program has the node controller off by itself, and its pod spec does not say so")
	}
	d.shows(d.nodeControllerIsOff())
	return nil
}

// A node cannot lose its providerID, so the fault needs a second one that can register again.
func foreignProviderID(d *draft) error {
	const id = "foreign://node-2"
	worker := []string{scenario.NodeName(1)}
	d.scenario.Cluster.Nodes = append(d.scenario.Cluster.Nodes, scenario.Node{Role: "worker", KubeletArgs: map[string]string{"provider-id": id}})
	d.both(func(w *workload) { w.spec.NodeName = firstNode.Name })
	d.fault.Manual = []scenario.Step{
		{Run: "systemctl stop kubelet\nsed --in-place 's|--provider-id=" + id + "||' " + kubeletFlags, Nodes: worker},
		{Run: "kubectl delete node/node-2"},
		{Run: "systemctl start kubelet", Nodes: worker},
	}
	d.shows(d.log("invalid providerID"))
	d.simulated("A second node registers with the providerID %s.", id)
	return nil
}

func renamedInstance(d *draft) error {
	rename := func(from, to string) string {
		return shellescape.QuoteCommand([]string{
			"curl", "--fail", "--silent", "--show-error", "--noproxy", "*", "--header", "Authorization: Bearer " + token,
			"--request", "PATCH", "--data", `{"name": "` + to + `"}`, scenario.CloudByAddress + "/v1/instances/" + from,
		})
	}
	d.script(rename(firstNode.Name, "server-1"), rename("server-1", firstNode.Name))
	d.shows(d.log("instance not found"))
	d.simulated("The simulated cloud knows the node's instance by another name.")
	return nil
}

func unknownNodeIP(d *draft) error {
	const address = "192.0.2.50"
	d.script("ip address add "+address+"/32 dev lo\nsed --in-place=.sound 's/--node-ip=[0-9.]*/--node-ip="+address+"/' "+kubeletFlags+"\nsystemctl restart kubelet",
		"mv "+kubeletFlags+".sound "+kubeletFlags+"\nsystemctl restart kubelet")
	d.setUp = append(d.setUp, scenario.Step{Await: &scenario.Check{Field: fieldOf(firstNode, `{.metadata.annotations.alpha\.kubernetes\.io/provided-node-ip}`, address)}})
	d.shows(d.log("provided node ip"))
	d.simulated("The kubelet's --node-ip is %s, which the simulated cloud does not report.", address)
	return nil
}

func kubeletNotExternal(d *draft) error {
	d.node().KubeletArgs, d.untainted = map[string]string{"cloud-provider": ""}, true
	d.script("", `sed --in-place 's/ARGS="/&--cloud-provider=external /' `+kubeletFlags+
		"\nsystemctl restart kubelet\nkubectl taint nodes node-1 "+cloudTaint.Key+"=true:NoSchedule")
	d.shows(scenario.Check{Field: fieldOf(firstNode, "{.spec.providerID}", "")}, taintedNodes(0))
	d.simulated("The kubelet runs without --cloud-provider=external. The input cannot tell that from a taint that was removed by hand.")
	return nil
}

func routesWithoutRange(d *draft) error {
	if cidr, _ := podflags.Value(d.subject.container(), "cluster-cidr"); cidr != "" || !d.evidenceHas("CIDR") {
		return errors.New("the real cloud refuses its routes, and the simulated one takes any")
	}
	d.image().Routes, d.untainted = true, true
	d.mended.setFlag("allocate-node-cidrs", "true")
	d.mended.setFlag("cluster-cidr", "10.244.0.0/16")
	d.scenario.Recovery.Checks = []scenario.Check{cloudHas("{.routes.node-1}", `10\.244\.0\.0/24`)}
	d.shows(d.log("invalid CIDR address"))
	d.faithful("Its route controller has no --cluster-cidr.")
	return nil
}

func foreignTaint(d *draft) error {
	taint := d.Cause.Detail.Taints[0]
	d.node().Taints, d.untainted = append(d.node().Taints, scenario.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect}), true
	d.both(func(w *workload) { w.tolerate(taint) })
	d.script("", shellescape.QuoteCommand([]string{"kubectl", "taint", "nodes", firstNode.Name, taint.Key + "-"}))
	d.shows(taintedNodes(0), scenario.Check{Field: fieldOf(firstNode, "{.spec.taints[*].key}", ".*"+regexp.QuoteMeta(taint.Key)+".*")})
	d.simulated("The node has the taint %s, and the fix lifts it in place of its owner.", taint.Key)
	return nil
}

func excludedNodes(d *draft) error {
	if d.node().Labels == nil {
		d.node().Labels = map[string]string{}
	}
	d.node().Labels[corev1.LabelNodeExcludeBalancers], d.untainted = "", true
	d.both(func(w *workload) { dropFlag(w.container(), "controllers") })
	d.others = append(d.others, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "ingress"},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}},
	})
	d.script("", "kubectl label nodes --all "+corev1.LabelNodeExcludeBalancers+"-")
	d.shows(eventOf(object.Ref{Kind: object.Service, Namespace: metav1.NamespaceDefault, Name: "ingress"}, "UnAvailableLoadBalancer", ""))
	d.scenario.Recovery.Checks = []scenario.Check{cloudHas("{.loadBalancers.default-ingress.targets[*]}", firstNode.Name)}
	d.simulated("A made-up LoadBalancer Service has only that node, which is excluded from load balancers.")
	return nil
}
