package diagnose

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// A placement says what keeps a suspect off each node that it still has to run on.
type placement struct {
	workloads.Placement
	// selectsNoNode means that its selector fits no node. For manifests, Selected then has the nodes that it seems to mean,
	// so that one check shows what else is in its way.
	selectsNoNode bool
}

// placementOf returns nil if the workload needs no node, or only waits for the nodes to be initialised.
func (v *view) placementOf(w *workload) *placement {
	if p, known := v.placements[w]; known {
		return p
	}
	v.placements[w] = v.place(w)
	return v.placements[w]
}

func (v *view) place(w *workload) *placement {
	if w.Spec == nil || w.Finished || w.ScaledToZero {
		return nil
	}
	nodes := v.candidateNodes(w)
	isVictim := v.isVictim(w)
	if len(nodes) == 0 || (isVictim && !v.isPrediction()) {
		return nil
	}

	pod := w.PodToSchedule()
	if isVictim {
		// It gets its turn once the nodes are initialised, so the question is what would stop it then.
		pod = pod.DeepCopy()
		for _, key := range startupTaintKeys(nodes) {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists})
		}
	}
	selected := workloads.SelectedNodes(pod, nodes)
	selectsNoNode := len(selected) == 0
	if selectsNoNode && v.isPrediction() && w.RunsOnLinux() {
		selected = intendedNodes(w, nodes)
	}
	return &placement{Placement: v.Place(pod, selected), selectsNoNode: selectsNoNode}
}

func startupTaintKeys(nodes []*corev1.Node) []string {
	var keys []string
	for _, node := range nodes {
		for _, taint := range node.Spec.Taints {
			if !slices.Contains(keys, taint.Key) && workloads.IsStartupTaint(taint) {
				keys = append(keys, taint.Key)
			}
		}
	}
	return keys
}

// intendedNodes are those that a workload seems to mean, although its selector fits none.
func intendedNodes(w *workload, nodes []*corev1.Node) []*corev1.Node {
	meansControlPlane := len(controlPlaneEquivalents(workloads.RequiredLabels(w.Spec), nodes)) > 0
	if meansControlPlane {
		return lists.Filter(nodes, workloads.IsControlPlane)
	}
	return nodes
}

// candidateNodes are the nodes on one of which a workload still has to be scheduled.
func (v *view) candidateNodes(w *workload) []*corev1.Node {
	if w.Role == workloads.NodeManager {
		return v.nodesWithoutNodeManager()
	}
	// One pod of a controller is enough, but an awaited workload needs all of its own.
	needsEveryPod := v.awaited[w] && w.HasUnscheduledPod()
	if w.HasScheduledPod() && !needsEveryPod {
		return nil
	}
	if v.mustRunOnTaintedNode(w) {
		return slices.DeleteFunc(slices.Clone(v.KnownNodes), workloads.IsOutsideCloud)
	}
	return v.KnownNodes
}

// nodesWithoutNodeManager leaves out nodes that have just joined, whose other start-up taints may keep its pod out for a moment.
func (v *view) nodesWithoutNodeManager() []*corev1.Node {
	hasManager := map[string]bool{}
	for _, manager := range v.WithRole(workloads.NodeManager) {
		for _, pod := range manager.Pods {
			hasManager[pod.Spec.NodeName] = true
		}
	}
	return lists.Filter(v.TaintedNodes, func(node *corev1.Node) bool {
		isJoining := v.IsGrowing && slices.ContainsFunc(node.Spec.Taints, isForeignStartupTaint)
		return !hasManager[node.Name] && !isJoining
	})
}

// isVictim reports whether a workload merely waits for a node to be initialised, which may also bring labels that it selects.
func (v *view) isVictim(w *workload) bool {
	isNew := func(node *corev1.Node) bool { return slices.ContainsFunc(node.Spec.Taints, workloads.IsStartupTaint) }
	return !v.mustRunOnTaintedNode(w) && slices.ContainsFunc(v.CloudNodes, isNew)
}

// mustRunOnTaintedNode is true for the controller that initialises nodes, or ought to, and for its installer.
func (v *view) mustRunOnTaintedNode(w *workload) bool {
	return w.IsControllerOrInstaller() && !v.IsSecondaryController(w)
}

// isSpareDaemonSet spots a second DaemonSet for nodes that this cluster lacks, such as Windows ones.
func (v *view) isSpareDaemonSet(w *workload) bool {
	if w.Ref.Kind != object.DaemonSet || v.awaited[w] {
		return false
	}
	return slices.ContainsFunc(v.suspects, func(other *workload) bool {
		switch {
		case other == w || other.Role != w.Role:
			return false
		case len(other.Pods) > 0:
			return true
		case !v.isPrediction():
			return false
		}
		p := v.placementOf(other)
		otherSelectsNodes := p != nil && !p.selectsNoNode
		return otherSelectsNodes || !w.RunsOnLinux()
	})
}

// schedulerMessage is the scheduler's last message about a workload, or nil. It is used only where no node is known.
// A pasted line is likelier to be about a victim, unless something ties it to the workload.
func (v *view) schedulerMessage(w *workload) *clue {
	if v.showsNodes() {
		return nil
	}
	waiting := lists.Filter(v.Workloads, (*workload).HasUnscheduledPod)
	isAloneInWaiting := len(waiting) == 1 && waiting[0] == w
	for _, c := range slices.Backward(v.clues[w]) {
		namesIt := w.Ref.Name != "" && c.contains(w.Ref.Name)
		isAboutIt := c.origin == fromKubernetes || isAloneInWaiting || namesIt
		if isAboutIt && c.contains("nodes are available") {
			return c
		}
	}
	return nil
}

// schedulerSays returns the scheduler's last message about a workload if it matches, and else nil.
func (v *view) schedulerSays(w *workload, pattern *regexp.Regexp) *clue {
	c := v.schedulerMessage(w)
	if c == nil || !pattern.MatchString(c.text) {
		return nil
	}
	return c
}
