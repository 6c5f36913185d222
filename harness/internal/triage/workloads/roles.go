package workloads

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Role is what a workload does in a cluster's bootstrap.
type Role int

// The roles.
const (
	NoRole Role = iota
	CloudController
	// NodeManager initialises only the node that it runs on.
	NodeManager
	// Installer is the Job or operator that installs the CCM.
	Installer
	MachineController
	PodNetwork
	ClusterDNS
)

// IsLoadBalancerOnly reports whether its name shows that it serves load balancers and nothing else, as kube-vip does.
func (w *Workload) IsLoadBalancerOnly() bool { return loadBalancerOnlyWords.In(w.Ref.Name) }

// HasCompanionName reports whether its name shows that it only accompanies a component, as an autoscaler does.
func (w *Workload) HasCompanionName() bool { return companionWords.In(w.Ref.Name) }

// IsCCM is true for a node manager, and for a cloud controller that does more than serve load balancers.
func (w *Workload) IsCCM() bool {
	return w.Role == NodeManager || (w.Role == CloudController && !w.IsLoadBalancerOnly())
}

// IsPlacedAsCCM reports whether it runs in kube-system or tolerates the cloud's taint, which a namesake seldom does.
func (w *Workload) IsPlacedAsCCM() bool {
	if w.Ref.Namespace == metav1.NamespaceSystem {
		return true
	}
	return w.Spec != nil && Tolerates(&corev1.Pod{Spec: *w.Spec}, CloudTaint)
}

// IsCNIAgent is true for the part of the pod network that runs on each node.
func (w *Workload) IsCNIAgent() bool { return w.Role == PodNetwork && w.Ref.Kind == object.DaemonSet }

// InitialisesNodes reports whether it would remove the cloud's taint if it ran.
func (w *Workload) InitialisesNodes() bool {
	if w.Role == NodeManager {
		return true
	}
	return w.IsCCM() && !podflags.NodeControllerOff(w.MainContainer())
}

// IsControllerOrInstaller is true for a cloud controller, a node manager and their installer.
func (w *Workload) IsControllerOrInstaller() bool {
	return w.Role == CloudController || w.Role == NodeManager || w.Role == Installer
}

// BlocksNodes reports whether nodes keep the taint for as long as it fails.
func (w *Workload) BlocksNodes() bool { return w.IsControllerOrInstaller() || w.Role == PodNetwork }

// TalksToCloud reports whether it calls the cloud's API.
func (w *Workload) TalksToCloud() bool {
	return w.Role == CloudController || w.Role == NodeManager || w.Role == MachineController
}

// IsSuspect reports whether a fault of the workload could be what holds the bootstrap up.
// An installer is a suspect only while it has work left.
func (c *Cluster) IsSuspect(w *Workload) bool {
	if w.Role == Installer {
		return !c.hasController && !w.Finished && !c.ShowsOnlyUntaintedNodes()
	}
	return w.TalksToCloud()
}

// IsSecondaryController reports whether a workload is a cloud controller that leaves the nodes to another workload.
func (c *Cluster) IsSecondaryController(w *Workload) bool {
	if w.Role != CloudController || w.InitialisesNodes() {
		return false
	}
	return slices.ContainsFunc(c.Workloads, (*Workload).InitialisesNodes)
}

// DelegatesToNodeManager reports whether a workload is a CCM that leaves the nodes to a node manager. It has to run all the same.
func (c *Cluster) DelegatesToNodeManager(w *Workload) bool {
	return c.IsSecondaryController(w) && !w.IsLoadBalancerOnly() && len(c.WithRole(NodeManager)) > 0
}

// Suspects picks the pods whose logs a diagnosis reads. The pods of awaited objects are among them, whatever they are.
func Suspects(awaited ...object.Ref) snapshot.Suspects {
	return func(pod *corev1.Pod) bool {
		owner := OwnerOf(pod)
		if slices.Contains(awaited, owner) || slices.Contains(awaited, object.RefOf(object.Pod, pod)) {
			return true
		}
		switch classify(owner, pod.Labels, &pod.Spec) {
		case CloudController, NodeManager, Installer, MachineController:
			return true
		case PodNetwork:
			return !ready.IsPodReady(pod) || hasRestarted(pod)
		default:
			return false
		}
	}
}
