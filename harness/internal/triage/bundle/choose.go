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
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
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
			ref := object.RefOf(object.Pod, pod)
			class := fmt.Sprint(w.Ref, logged[ref], stateOf(pod))
			if p.takeQuota(class, perClass) {
				p.keepInDetail(ref)
				p.kept[nodeOf(pod)] = true
			}
		}
	}
	for _, pod := range p.Pods {
		ref := object.RefOf(object.Pod, pod)
		switch {
		case pod.Annotations[snapshot.Sketch] != "" && p.takeQuota("pasted pods", pastedObjects): // The reporter chose to paste it.
			p.keepInDetail(ref)
		case ready.HasEnded(pod) || pod.DeletionTimestamp != nil:
			// These are not among the pods of their workload, but they show that an installer has run.
			owner := workloads.OwnerOf(pod)
			if p.kept[owner] && p.takeQuota(fmt.Sprint(owner, pod.Status.Phase), perClass) {
				p.keepInDetail(ref)
			}
		}
	}
}

func (p *selection) keepInDetail(pod object.Ref) {
	p.kept[pod] = true
	p.detailed[pod] = true
}

// stateOf is the same for pods of one revision that are in the same state.
func stateOf(pod *corev1.Pod) string {
	state := fmt.Sprint(
		pod.Status.Phase,
		isUnscheduled(pod),
		pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey],
		pod.Labels[appsv1.ControllerRevisionHashLabelKey],
	)
	for _, status := range snapshot.ContainerStatuses(pod) {
		state += fmt.Sprint(status.Ready, status.RestartCount > 0)
		if waiting := status.State.Waiting; waiting != nil {
			state += waiting.Reason
		}
	}
	return state
}

// chooseNodes takes the first few nodes of each class by name, because messages quote those names.
// It also takes the oldest of each class, which shows how long the taint has been there.
func (p *selection) chooseNodes() {
	var selectors []nodeaffinity.RequiredNodeAffinity
	for _, w := range p.cluster.Workloads {
		if p.needsNode(w) {
			selectors = append(selectors, nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: *w.Spec}))
		}
	}
	oldest := map[string]*corev1.Node{}
	for _, node := range p.Nodes {
		class := nodeClass(node, selectors)
		if oldest[class] == nil && len(oldest) >= maxNodeClasses*p.scale {
			continue
		}
		if oldest[class] == nil || node.CreationTimestamp.Before(&oldest[class].CreationTimestamp) {
			oldest[class] = node
		}
		if len(p.Nodes) <= smallCluster*p.scale || p.takeQuota("nodes "+class, perClass) {
			p.kept[object.RefOf(object.Node, node)] = true
		}
	}
	for _, node := range oldest {
		p.kept[object.RefOf(object.Node, node)] = true
	}
}

// nodeClass is the same for nodes that neither the rules nor a waiting suspect can tell apart.
func nodeClass(node *corev1.Node, selectors []nodeaffinity.RequiredNodeAffinity) string {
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
		isSystem := w.Role != workloads.NoRole || p.takeAsSystemWorkload(w)
		keep := isSystem || p.kept[w.Ref] || p.takeAsVictim(w)
		if !keep {
			continue
		}
		p.kept[w.Ref] = true
		for _, pod := range w.AllPods() {
			keepPod := isSystem && p.kept[nodeOf(pod)]
			if isUnscheduled(pod) {
				keepPod = p.takeQuota("pods of "+w.Ref.String(), podsPerVictim)
			}
			if keepPod {
				p.kept[object.RefOf(object.Pod, pod)] = true
			}
		}
		for _, set := range w.ReplicaSets {
			if w.Role != workloads.NoRole || set.Spec.Replicas == nil || *set.Spec.Replicas > 0 {
				p.kept[object.RefOf(object.ReplicaSet, set)] = true
			}
		}
	}
}

// needsNode reports whether a workload is a suspect that still has to be scheduled.
func (p *selection) needsNode(w *workloads.Workload) bool {
	isPending := len(w.Pods) == 0 || w.HasUnscheduledPod()
	return isPending && w.Spec != nil && p.cluster.IsSuspect(w)
}

func (p *selection) takeAsSystemWorkload(w *workloads.Workload) bool {
	return w.Ref.Namespace == metav1.NamespaceSystem && p.isOnKeptNodes(w) && p.takeQuota("system", systemWorkloads)
}

func (p *selection) takeAsVictim(w *workloads.Workload) bool {
	return slices.ContainsFunc(w.AllPods(), isUnscheduled) && p.takeQuota("victims", victimWorkloads)
}

func isUnscheduled(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" }

// isOnKeptNodes is false for the static pod of a node that is left out.
func (p *selection) isOnKeptNodes(w *workloads.Workload) bool {
	isKept := func(pod *corev1.Pod) bool { return isUnscheduled(pod) || p.kept[nodeOf(pod)] }
	return w.Ref.Kind != object.Pod || slices.ContainsFunc(w.AllPods(), isKept)
}

// chooseCompetitors takes what could keep a waiting suspect off the nodes that are kept.
func (p *selection) chooseCompetitors() {
	for _, w := range p.cluster.Workloads {
		if !p.needsNode(w) {
			continue
		}
		wantsRoom := hasRequests(&corev1.Pod{Spec: *w.Spec})
		ports := workloads.HostPorts(w.Spec)
		for _, pod := range p.Pods {
			if isUnscheduled(pod) || !p.kept[nodeOf(pod)] {
				continue
			}
			sharesPort := slices.ContainsFunc(workloads.HostPorts(&pod.Spec), func(port int32) bool { return slices.Contains(ports, port) })
			takesRoom := wantsRoom && hasRequests(pod)
			if sharesPort || takesRoom || workloads.HasAntiAffinity(w.Spec, pod.Labels) {
				p.competitors[object.RefOf(object.Pod, pod)] = true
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
		servesDNS := slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Port == dnsPort })
		isDNS := servesDNS || strings.Contains(service.Name, "dns")
		isLoadBalancer := service.Spec.Type == corev1.ServiceTypeLoadBalancer
		keep := isAPI ||
			(isDNS && p.takeQuota("name servers", servicesPerClass)) ||
			(isLoadBalancer && p.takeQuota("load balancers", servicesPerClass))
		if keep {
			p.kept[object.RefOf(object.Service, service)] = true
		}
	}
}
