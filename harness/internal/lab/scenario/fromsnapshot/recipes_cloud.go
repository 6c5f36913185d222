package fromsnapshot

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

const (
	kubeletFlagsFile = "/var/lib/kubelet/kubeadm-flags.env"
	restartKubelet   = "systemctl restart kubelet"
)

func deadlockedDNS(d *draft) error {
	d.image().Endpoint = ""
	d.expectLog("lookup api.cloud.test")
	d.noteFaithful("It looks its cloud up in cluster DNS, which waits for it.")
	return nil
}

func firewalledCloud(d *draft) error {
	target := "DROP"
	symptom := "i/o timeout"
	if d.evidenceHas("connection refused") {
		target = "REJECT"
		symptom = "connection refused"
	}
	rule := "INPUT --protocol tcp --destination " + scenario.CloudAddress + " --dport 7480 --jump " + target
	d.breakWith("iptables --insert " + rule)
	d.fixWith("iptables --delete " + rule)
	d.expectLog(symptom)
	d.noteSimulated("A firewall rule on the node cuts the simulated cloud off.")
	return nil
}

func unreachableAPIServer(d *draft) error {
	d.expectLog("connection refused")
	if !d.subject.spec.HostNetwork {
		const rule = "INPUT --protocol tcp --source 10.244.0.0/16 --dport 6443 --jump REJECT"
		d.breakWith("iptables --insert " + rule)
		d.fixWith("iptables --delete " + rule)
		d.noteSimulated("A firewall rule on the node keeps pods from the API server, in place of whatever kept it away.")
		return nil
	}
	// A rule for the host's network would cut the CNI off too, which would be a second fault.
	const host, port = "127.0.0.1", "6444"
	container := d.subject.container()
	container.Env = append(container.Env,
		corev1.EnvVar{Name: "KUBERNETES_SERVICE_HOST", Value: host},
		corev1.EnvVar{Name: "KUBERNETES_SERVICE_PORT", Value: port},
	)
	d.noteSimulated("It looks for the API server at %s:%s, which nothing serves, in place of whatever kept it away.", host, port)
	return nil
}

func refusedToken(d *draft) error {
	ref := object.Ref{Kind: object.Secret, Namespace: d.subject.ref.Namespace, Name: "replay-token"}
	secretWith := func(token string) *corev1.Secret {
		meta := metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}
		return &corev1.Secret{ObjectMeta: meta, StringData: map[string]string{"token": token}}
	}
	key := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: ref.Name}, Key: "token"}
	variable := corev1.EnvVar{Name: "STAND_IN_TOKEN", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: key}}
	d.editBoth(func(w *workload) { w.container().Env = append(w.container().Env, variable) })

	d.placeholders.Existing[ref] = secretWith(cloudToken)
	d.others = append(d.others, secretWith("expired"))
	d.withheld = append(d.withheld, secretWith(cloudToken))
	d.scenario.Files["token"] = []byte(cloudToken + "\n")
	d.fault.Inputs.CloudConfig = "token"
	d.fault.Inputs.Setting = variable.Name
	d.expectLog("401 Unauthorized")
	d.noteSimulated("The simulated cloud refuses its token, in place of whatever the real one refused.")
	return nil
}

func deniedPermission(d *draft) error {
	resource := d.Cause.Detail.Resource
	if resource == podrefs.Leases {
		d.editBoth(func(w *workload) { w.setFlag("leader-elect", "true") })
	}
	needed := append(podrefs.RequiredPermissions(d.subject.container(), true), podrefs.AuthenticationReader)
	isNeeded := slices.ContainsFunc(needed, func(p podrefs.Permission) bool { return p.Resource == resource })
	if !isNeeded || resource == podrefs.Nodes+"/status" {
		return fmt.Errorf("the stand-in initialises nodes without %s", resource)
	}
	d.deniedResource = resource
	d.fault.Fix = cause.GrantPermissions
	d.expectLog("is forbidden: User")
	d.noteFaithful("RBAC does not let it use %s.", resource)
	return nil
}

func nodeControllerOff(d *draft) error {
	if !podflags.NodeControllerOff(d.subject.container()) {
		return errors.New("the real program has the node controller off by itself, and its pod spec does not say so")
	}
	d.expect(d.hasNodeControllerOff())
	return nil
}

// foreignProviderID needs a second node that can register again, because a node cannot lose its providerID.
func foreignProviderID(d *draft) error {
	const id = "foreign://node-2"
	worker := scenario.Node{Role: "worker", KubeletArgs: map[string]string{"provider-id": id}}
	d.scenario.Cluster.Nodes = append(d.scenario.Cluster.Nodes, worker)
	d.editBoth(func(w *workload) { w.spec.NodeName = firstNode.Name })

	onWorker := []string{scenario.NodeName(1)}
	d.fault.Manual = []scenario.Step{
		{Run: "systemctl stop kubelet\nsed --in-place 's|--provider-id=" + id + "||' " + kubeletFlagsFile, Nodes: onWorker},
		{Run: "kubectl delete node/node-2"},
		{Run: "systemctl start kubelet", Nodes: onWorker},
	}
	d.expectLog("invalid providerID")
	d.noteSimulated("A second node registers with the providerID %s.", id)
	return nil
}

func renamedInstance(d *draft) error {
	const otherName = "server-1"
	d.breakWith(renameInstance(firstNode.Name, otherName))
	d.fixWith(renameInstance(otherName, firstNode.Name))
	d.expectLog("instance not found")
	d.noteSimulated("The simulated cloud knows the node's instance by another name.")
	return nil
}

func renameInstance(from, to string) string {
	return shellescape.QuoteCommand([]string{
		"curl", "--fail", "--silent", "--show-error",
		"--noproxy", "*",
		"--header", "Authorization: Bearer " + cloudToken,
		"--request", "PATCH",
		"--data", `{"name": "` + to + `"}`,
		scenario.CloudByAddress + "/v1/instances/" + from,
	})
}

func unknownNodeIP(d *draft) error {
	const address = "192.0.2.50"
	d.breakWith(
		"ip address add "+address+"/32 dev lo",
		"sed --in-place=.sound 's/--node-ip=[0-9.]*/--node-ip="+address+"/' "+kubeletFlagsFile,
		restartKubelet,
	)
	hasRegisteredIt := hasField(firstNode, `{.metadata.annotations.alpha\.kubernetes\.io/provided-node-ip}`, address)
	d.beforeInstall = append(d.beforeInstall, scenario.Step{Await: &hasRegisteredIt})
	d.fixWith("mv "+kubeletFlagsFile+".sound "+kubeletFlagsFile, restartKubelet)
	d.expectLog("provided node ip")
	d.noteSimulated("The kubelet's --node-ip is %s, which the simulated cloud does not report.", address)
	return nil
}

func kubeletNotExternal(d *draft) error {
	d.node().KubeletArgs = map[string]string{"cloud-provider": ""}
	d.nodeLosesTaint = true
	d.fixWith(
		`sed --in-place 's/ARGS="/&--cloud-provider=external /' `+kubeletFlagsFile,
		restartKubelet,
		"kubectl taint nodes "+firstNode.Name+" "+workloads.CloudTaint.ToString(),
	)
	d.expect(hasField(firstNode, "{.spec.providerID}", ""), taintedNodes(0))
	d.noteSimulated("The kubelet runs without --cloud-provider=external. The input cannot tell that from a taint that was removed by hand.")
	return nil
}

func routesWithoutRange(d *draft) error {
	cidr, _ := podflags.Value(d.subject.container(), "cluster-cidr")
	if cidr != "" || !d.evidenceHas("CIDR") {
		return errors.New("the real cloud refuses its routes, and the simulated one takes any")
	}
	d.image().Routes = true
	d.nodeLosesTaint = true
	d.fixed.setFlag("allocate-node-cidrs", "true")
	d.fixed.setFlag("cluster-cidr", "10.244.0.0/16")
	d.scenario.Recovery.Checks = []scenario.Check{cloudHas("{.routes.node-1}", `10\.244\.0\.0/24`)}
	d.expectLog("invalid CIDR address")
	d.noteFaithful("Its route controller has no --cluster-cidr.")
	return nil
}

func foreignTaint(d *draft) error {
	taint := d.Cause.Detail.Taints[0]
	d.taintNode(taint)
	d.nodeLosesTaint = true
	d.editBoth(func(w *workload) { w.tolerate(taint) })
	d.fixWith(shellescape.QuoteCommand([]string{"kubectl", "taint", "nodes", firstNode.Name, taint.Key + "-"}))
	d.expect(taintedNodes(0), hasField(firstNode, "{.spec.taints[*].key}", ".*"+regexp.QuoteMeta(taint.Key)+".*"))
	d.noteSimulated("The node has the taint %s, and the fix lifts it in place of its owner.", taint.Key)
	return nil
}

func excludedNodes(d *draft) error {
	node := d.node()
	if node.Labels == nil {
		node.Labels = map[string]string{}
	}
	node.Labels[corev1.LabelNodeExcludeBalancers] = ""
	d.nodeLosesTaint = true
	d.editBoth(func(w *workload) { w.dropFlag("controllers") })

	service := object.Ref{Kind: object.Service, Namespace: metav1.NamespaceDefault, Name: "ingress"}
	d.others = append(d.others, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: service.Namespace, Name: service.Name},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}},
	})
	d.fault.Fix = cause.IncludeNodes
	d.expect(hasEvent(service, "UnAvailableLoadBalancer", ""))
	d.scenario.Recovery.Checks = []scenario.Check{cloudHas("{.loadBalancers.default-ingress.targets[*]}", firstNode.Name)}
	d.noteSimulated("A made-up LoadBalancer Service has only that node, which is excluded from load balancers.")
	return nil
}
