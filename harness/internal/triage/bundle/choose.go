package bundle

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/resource"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// chooseInvolved takes a few pods in each state of each workload that has a part in bootstrap, with their nodes.
func (p *selection) chooseInvolved() {
	logged := map[object.Ref]bool{}
	for _, log := range p.Logs {
		logged[podOf(log)] = true
	}
	for _, w := range p.cluster.Workloads {
		if w.Role == workloads.NoRole {
			continue
		}
		p.kept[w.Ref] = true
		for _, pod := range w.AllPods() {
			if ref := refOf(object.Pod, pod); p.room(fmt.Sprint(w.Ref, logged[ref], stateOf(pod)), ofEachKind) {
				p.kept[ref], p.witnesses[ref], p.kept[nodeOf(pod)] = true, true, true
			}
		}
	}
	for _, pod := range p.Pods {
		ref := refOf(object.Pod, pod)
		switch {
		case pod.Annotations[snapshot.Sketch] != "" && p.room("pasted pods", pastedObjects): // Someone picked it out.
			p.kept[ref], p.witnesses[ref] = true, true
		case pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed || pod.DeletionTimestamp != nil:
			// A workload leaves these out, yet they show that an installer has run.
			if owner := workloads.OwnerOf(pod); p.kept[owner] && p.room(fmt.Sprint(owner, pod.Status.Phase), ofEachKind) {
				p.kept[ref], p.witnesses[ref] = true, true
			}
		}
	}
}

func stateOf(pod *corev1.Pod) string {
	state := fmt.Sprint(pod.Status.Phase, pod.Spec.NodeName == "", pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey], pod.Labels[appsv1.ControllerRevisionHashLabelKey])
	for _, status := range snapshot.ContainerStatuses(pod) {
		state += fmt.Sprint(status.Ready, status.RestartCount > 0)
		if waiting := status.State.Waiting; waiting != nil {
			state += waiting.Reason
		}
	}
	return state
}

// chooseNodes takes the first few of each kind by name, which messages quote, and the oldest, which dates the taint.
func (p *selection) chooseNodes() {
	var selectors []nodeaffinity.RequiredNodeAffinity
	for _, w := range p.cluster.Workloads {
		if p.needsNode(w) {
			selectors = append(selectors, nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: *w.Spec}))
		}
	}
	oldest := map[string]*corev1.Node{}
	for _, node := range p.Nodes {
		kind := kindOf(node, selectors)
		if oldest[kind] == nil && len(oldest) >= nodeKinds*p.scale {
			continue
		}
		if oldest[kind] == nil || node.CreationTimestamp.Before(&oldest[kind].CreationTimestamp) {
			oldest[kind] = node
		}
		if len(p.Nodes) <= smallCluster*p.scale || p.room("nodes "+kind, ofEachKind) {
			p.kept[refOf(object.Node, node)] = true
		}
	}
	for _, node := range oldest {
		p.kept[refOf(object.Node, node)] = true
	}
}

// kindOf is the same for nodes that neither the rules nor a waiting suspect can tell apart.
func kindOf(node *corev1.Node, selectors []nodeaffinity.RequiredNodeAffinity) string {
	scheme, _, _ := strings.Cut(node.Spec.ProviderID, "://")
	traits := []string{
		"sketch " + node.Annotations[snapshot.Sketch], node.Labels[corev1.LabelOSStable], node.Status.NodeInfo.Architecture,
		fmt.Sprint(node.Spec.ProviderID == "", scheme == node.Spec.ProviderID, len(node.Status.Addresses) == 0),
	}
	for _, taint := range node.Spec.Taints {
		traits = append(traits, taint.Key+":"+string(taint.Effect))
	}
	for label := range node.Labels {
		if strings.HasPrefix(label, "node-role.kubernetes.io/") || label == corev1.LabelNodeExcludeBalancers {
			traits = append(traits, label)
		}
	}
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady || condition.Type == corev1.NodeNetworkUnavailable {
			traits = append(traits, fmt.Sprint(condition.Type, condition.Status, condition.Reason))
		}
	}
	for i, selector := range selectors {
		matches, _ := selector.Match(node) // A term that does not parse matches no node.
		traits = append(traits, fmt.Sprint(i, matches))
	}
	slices.Sort(traits)
	return strings.Join(traits, " ")
}

// chooseWorkloads takes the victims, and what runs of the system on the nodes that are kept.
func (p *selection) chooseWorkloads() {
	for _, w := range p.cluster.Workloads {
		waits := slices.ContainsFunc(w.AllPods(), isWaiting)
		system := w.Role != workloads.NoRole || (w.Ref.Namespace == metav1.NamespaceSystem && p.showsOnKeptNodes(w) && p.room("system", systemWorkloads))
		if !system && !p.kept[w.Ref] && (!waits || !p.room("victims", victimWorkloads)) {
			continue
		}
		p.kept[w.Ref] = true
		for _, pod := range w.AllPods() {
			if (isWaiting(pod) && p.room("pods of "+w.Ref.String(), podsOfAVictim)) || (system && !isWaiting(pod) && p.kept[nodeOf(pod)]) {
				p.kept[refOf(object.Pod, pod)] = true
			}
		}
		for _, set := range w.ReplicaSets {
			if w.Role != workloads.NoRole || set.Spec.Replicas == nil || *set.Spec.Replicas > 0 {
				p.kept[refOf(object.ReplicaSet, set)] = true
			}
		}
	}
}

// needsNode reports whether a workload is a suspect that still has to be scheduled.
func (p *selection) needsNode(w *workloads.Workload) bool {
	isPending := len(w.Pods) == 0 || w.HasUnscheduledPod()
	return isPending && w.Spec != nil && p.cluster.IsSuspect(w)
}

func isWaiting(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" }

// showsOnKeptNodes is false for the static pod of a node that is left out.
func (p *selection) showsOnKeptNodes(w *workloads.Workload) bool {
	return w.Ref.Kind != object.Pod || slices.ContainsFunc(w.AllPods(), func(pod *corev1.Pod) bool { return isWaiting(pod) || p.kept[nodeOf(pod)] })
}

// chooseRivals takes what could keep a waiting suspect off the nodes that are kept.
func (p *selection) chooseRivals() {
	for _, w := range p.cluster.Workloads {
		if !p.needsNode(w) {
			continue
		}
		wantsRoom, ports := hasRequests(&corev1.Pod{Spec: *w.Spec}), workloads.HostPorts(w.Spec)
		for _, pod := range p.Pods {
			if isWaiting(pod) || !p.kept[nodeOf(pod)] {
				continue
			}
			sharesPort := slices.ContainsFunc(workloads.HostPorts(&pod.Spec), func(port int32) bool { return slices.Contains(ports, port) })
			if sharesPort || (wantsRoom && hasRequests(pod)) || workloads.HasAntiAffinity(w.Spec, pod.Labels) {
				p.rivals[refOf(object.Pod, pod)] = true
			}
		}
	}
}

func hasRequests(pod *corev1.Pod) bool {
	return len(resource.PodRequests(pod, resource.PodResourcesOptions{})) > 0
}

// chooseServices takes those that a CCM serves, and those through which it reaches DNS and the API.
func (p *selection) chooseServices() {
	const dnsPort = 53
	for _, service := range p.Services {
		isAPI := service.Namespace == metav1.NamespaceDefault && service.Name == "kubernetes"
		isDNS := strings.Contains(service.Name, "dns") || slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Port == dnsPort })
		balanced := service.Spec.Type == corev1.ServiceTypeLoadBalancer
		if isAPI || (isDNS && p.room("name servers", loadBalancers)) || (balanced && p.room("load balancers", loadBalancers)) {
			p.kept[refOf(object.Service, service)] = true
		}
	}
}
