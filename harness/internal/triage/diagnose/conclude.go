package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// patience is how long a CCM may go without initialising a node and still count as making progress.
const patience = 5 * time.Minute

const (
	listTaints = `kubectl get nodes -o 'custom-columns=NAME:.metadata.name,PROVIDER:.spec.providerID,TAINTS:.spec.taints[*].key'`
	listPods   = "kubectl get pods,deployments,daemonsets -A -o wide"
	dumpAll    = "kubectl cluster-info dump -A | repro diagnose -"
)

// conclude sets the status. Without a cause it says what is known, and what would decide.
func (v *view) conclude(verdict *cause.Verdict) {
	uninitialised := filter(v.nodes, func(node *corev1.Node) bool { return node.Spec.ProviderID == "" })
	first, broken := verdict.FirstError()
	switch {
	case broken:
		verdict.Status, verdict.Summary = cause.Broken, first.Summary
		verdict.Next = v.commandsAbout(v.byRef[first.Object])
		if first.Confidence == cause.Likely && !v.Whole {
			verdict.Next = append(verdict.Next, dumpAll)
		}
	case len(v.nodes) == 0:
		verdict.Status, verdict.Summary = cause.Inconclusive, v.describeAbsentNodes()
		v.suggest(verdict)
	case len(v.tainted) > 0:
		v.concludeTainted(verdict)
	case len(uninitialised) > 0:
		verdict.Status = cause.Inconclusive
		verdict.Summary = fmt.Sprintf("there is neither the taint nor a providerID on %s, and no CCM is in sight: the cluster may not use an external cloud provider",
			describeNodes(uninitialised))
		verdict.Candidates, verdict.Next = []cause.ID{cause.NodeNeverInitialized}, []string{listTaints, listPods}
	case len(v.nodes) < len(v.Nodes):
		verdict.Status = cause.Inconclusive
		verdict.Summary = fmt.Sprintf("%d of %d nodes are initialised, and the evidence does not show the others' taints", len(v.nodes), len(v.Nodes))
		verdict.Next = []string{listTaints, dumpAll}
	case v.Partial:
		verdict.Status, verdict.Summary = cause.Inconclusive, "the nodes that could be read are initialised, but the input is damaged and may have had more"
		verdict.Next = []string{listTaints, dumpAll}
	default:
		verdict.Status = cause.Healthy
		verdict.Summary = fmt.Sprintf("%d of %[1]d nodes are initialised: each has a providerID and has lost the taint", len(v.nodes))
	}
}

func (v *view) describeAbsentNodes() string {
	switch {
	case v.taintMentioned:
		return "nodes keep the taint " + cloudTaintKey + ", and the evidence does not show why"
	case v.Whole && len(v.Unseen) == 0:
		return "no node has registered"
	case len(v.workloads)+len(v.Nodes)+len(v.Events) == 0:
		return "the evidence holds no nodes, pods or events, and no line that shows a cause"
	}
	return "the evidence shows neither a cause nor the nodes' taints"
}

func (v *view) concludeTainted(verdict *cause.Verdict) {
	state := fmt.Sprintf("%d of %d nodes have the taint %s", len(v.tainted), len(v.nodes), cloudTaintKey)
	latest := v.taintedSince()
	w := cmp.Or(find(v.suspects, (*workload).initialises), find(v.suspects, func(w *workload) bool { return w.role == installer }))
	inProgress := v.age(latest) < installGrace && !latest.IsZero() && v.showsSystemWorkloads()
	if w == nil || w.presumed {
		state += ", and no cloud controller manager is in sight"
	} else {
		state += ", and " + cmp.Or(w.ref.String(), w.noun()) + " " + v.describeProgress(w)
		if len(w.pods) > 0 && w.pods[0].CreationTimestamp.After(latest) {
			latest = w.pods[0].CreationTimestamp.Time
		}
		inProgress = !latest.IsZero() && v.age(latest) < patience && !v.hidesPodsOf(w)
	}
	verdict.Status, verdict.Summary = cause.Converging, state
	if inProgress {
		verdict.Next = []string{"repro wait"}
		return
	}
	verdict.Status = cause.Inconclusive
	v.suggest(verdict)
}

func (v *view) hidesPodsOf(w *workload) bool { return v.Hides(object.Pod, w.ref.Namespace) }

func (v *view) describeProgress(w *workload) string {
	if v.hidesPodsOf(w) {
		return "is there, but its pods cannot be seen"
	}
	if len(w.pods) == 0 {
		return "has no pod yet"
	}
	pod := cmp.Or(find(w.pods, func(pod *corev1.Pod) bool { return !isUnscheduled(pod) }), w.pods[0])
	if isUnscheduled(pod) {
		return "is not scheduled yet"
	}
	for _, status := range snapshot.ContainerStatuses(pod) {
		switch state := status.State; {
		case state.Waiting != nil:
			return "is in " + state.Waiting.Reason
		case state.Running != nil && v.age(state.Running.StartedAt.Time) >= patience:
			return "has been running for " + duration.HumanDuration(v.age(state.Running.StartedAt.Time))
		case state.Running != nil:
			return "is running"
		}
	}
	return "is starting"
}

// suggest lists the causes that fit how far the CCM is known to have come.
func (v *view) suggest(verdict *cause.Verdict) {
	w := find(v.suspects, func(w *workload) bool { return w.talksToCloud() && !w.presumed })
	switch {
	case w == nil:
		verdict.Candidates = []cause.ID{cause.CCMNotInstalled, cause.MissingToleration, cause.HostFileMissing, cause.CNINotReady, cause.ControllerCrashing}
	case len(w.pods) > 0 && !slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return !isUnscheduled(pod) }):
		verdict.Candidates = []cause.ID{cause.NodeSelectorMismatch, cause.MissingToleration, cause.InsufficientResources, cause.CNIDeadlock, cause.CNINotReady}
	case slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodPending }):
		verdict.Candidates = []cause.ID{cause.CNINotReady, cause.HostFileMissing, cause.ConfigObjectMissing, cause.ImageNotFound, cause.ImagePullFailed}
	case slices.ContainsFunc(w.clues, func(c *clue) bool { return c.shows(networkFailure) }):
		verdict.Candidates = []cause.ID{cause.CNIDeadlock, cause.CNINotReady, cause.ControllerCrashing}
	default:
		verdict.Candidates = []cause.ID{cause.CloudAPIUnreachable, cause.RBACDenied, cause.NodeControllerDisabled, cause.InstanceNotFound, cause.NodeIPMismatch}
	}
	verdict.Next = slices.Concat([]string{listTaints, listPods}, v.commandsAbout(w))
	if !v.Whole {
		verdict.Next = append(verdict.Next, dumpAll)
	}
}

// commandsAbout are those that show a workload's trouble at first hand.
func (v *view) commandsAbout(w *workload) []string {
	switch {
	case w == nil || w.ref.Name == "":
		return []string{}
	case len(w.pods) == 0 || (w.ref.Kind != object.Pod && w.pods[0].Name == w.ref.Name): // Only the workload was named.
		return []string{kubectl("describe", w.ref)}
	}
	pod := cmp.Or(find(w.pods, func(pod *corev1.Pod) bool { return !v.works(pod) }), w.pods[0])
	commands := []string{kubectl("describe", refOf(object.Pod, pod))}
	if pod.Status.Phase != corev1.PodPending {
		commands = append(commands, kubectl("logs", refOf(object.Pod, pod), "--all-containers", "--tail=1000"))
	}
	return commands
}
