package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// This file decides whether a cause came with a rollout, and which revision to go back to.

const (
	// timeToInitialise is how long a working controller may leave a node tainted.
	timeToInitialise = 30 * time.Second
	// longService is how long a revision has to have been current for that alone to speak for it.
	longService = 24 * time.Hour
	// repeatedWarnings is how often a warning has to come to be more than a stumble at the start.
	repeatedWarnings = 3
)

// A pastRevision is a revision with what is known of its time.
type pastRevision struct {
	snapshot.Revision
	// workload is the one at fault, as this revision had it.
	workload *workload
	// replaced is when the next revision took over. It is zero if the times do not show when this one was current.
	replaced time.Time
}

// offerRollback adds the way back to a cause's fixes, after all the others.
func (v *view) offerRollback(f *finding, c *cause.Cause) {
	if f.workload == nil || f.workload.Spec == nil || v.isPrediction() {
		return
	}
	pods := f.workload.Pods
	if c.Severity == cause.Warning && slices.ContainsFunc(pods, v.Works) && slices.ContainsFunc(pods, v.Fails) {
		return // The template works in another replica.
	}
	for _, r := range v.earlierRevisions(f.workload) {
		difference := v.differenceBehind(f, c.Detail, r.workload)
		worked := v.signOfWork(f.workload, r)
		// The old pod would keep out a pod of any revision but its own.
		staysBlocked := f.rule.ID == RolloutBlocked && !slices.ContainsFunc(f.workload.OldPods, r.owns)
		switch {
		case difference.isNone() && worked != "":
			return // The same thing has worked, so the cause lies elsewhere.
		case difference.isNone() || staysBlocked || v.cannotWork(f.workload, r):
			continue
		case worked != "":
			addRollback(c, r, fmt.Sprintf("which %s, and differs in %s", worked, difference))
			return
		case v.hadTrouble(r):
			continue
		case difference.lacksDefect:
			addRollback(c, r, fmt.Sprintf("which differs in %s and so lacks this fault; nothing shows whether it worked", difference))
		}
		return
	}
}

func addRollback(c *cause.Cause, r pastRevision, why string) {
	fix := cause.Fix{
		ID:      cause.RollBack,
		Summary: fmt.Sprintf("Go back to revision %d, %s", r.Number, why),
		Risk:    "takes back all that has changed in the pod template since then",
	}
	c.Fixes = slices.Concat(c.Fixes, []cause.Fix{fix})
	c.Detail.EarlierTemplate = &r.Template
}

// earlierRevisions lists the revisions before the current one, the newest first. It lists none if the current one has worked.
func (v *view) earlierRevisions(w *workload) []pastRevision {
	revisions := v.Revisions(w)
	if len(revisions) < 2 {
		return nil
	}
	current := revisions[0]
	if !equality.Semantic.DeepEqual(current.Template.Spec, *w.Spec) || v.hasServedSince(w, current.Created) {
		return nil
	}
	var earlier []pastRevision
	for i, r := range revisions[1:] {
		past := pastRevision{Revision: r, workload: &workload{Ref: w.Ref, Role: w.Role, Spec: &r.Template.Spec, Labels: r.Template.Labels}}
		// A template that comes back gets a new number, and keeps its first date.
		next := revisions[i]
		if next.Number == r.Number+1 && !next.Created.Before(r.Created) {
			past.replaced = next.Created
		}
		earlier = append(earlier, past)
	}
	return earlier
}

// hasServedSince reports whether a node has joined since a time and been initialised, with no old pod left to have done it.
func (v *view) hasServedSince(w *workload, since time.Time) bool {
	joinedSince := func(node *corev1.Node) bool {
		return workloads.IsInitialised(node) && node.CreationTimestamp.After(since)
	}
	return w.InitialisesNodes() && len(w.OldPods) == 0 && slices.ContainsFunc(v.CloudNodes, joinedSince)
}

// signOfWork completes the sentence "The revision …", or is empty if nothing shows that it worked.
func (v *view) signOfWork(current *workload, r pastRevision) string {
	hasWorkingPod := slices.ContainsFunc(current.OldPods, func(pod *corev1.Pod) bool { return r.owns(pod) && v.Works(pod) })
	if hasWorkingPod && v.areNodesServed() {
		return "still has a pod that works"
	}
	if r.replaced.IsZero() || v.leftNodeWaiting(r) {
		return ""
	}
	initialised := lists.Filter(v.CloudNodes, func(node *corev1.Node) bool {
		return workloads.IsInitialised(node) && !node.CreationTimestamp.After(r.replaced)
	})
	for _, node := range initialised {
		noneCameBefore := r.Number == 1 || !node.CreationTimestamp.Time.Before(r.Created)
		if noneCameBefore && v.tookOrdinaryPodBetween(node, r.Created, r.replaced) {
			return "was current when " + node.Name + " was initialised"
		}
	}
	if len(initialised) > 0 && r.replaced.Sub(r.Created) >= longService {
		return fmt.Sprintf("was current for %d hours and left no node waiting", int(r.replaced.Sub(r.Created).Hours()))
	}
	return ""
}

// tookOrdinaryPodBetween dates a node's initialisation by the start of its first pod that does not tolerate the cloud's taint.
func (v *view) tookOrdinaryPodBetween(node *corev1.Node, from, to time.Time) bool {
	var starts []time.Time
	for _, pod := range v.PodsByNode()[node.Name] {
		// Admission gives every pod some tolerations, so the input has dropped those of a pod with none.
		isOrdinary := len(pod.Spec.Tolerations) > 0 && !isStatic(pod) && !workloads.Tolerates(pod, workloads.CloudTaint)
		if isOrdinary && pod.Status.StartTime != nil {
			starts = append(starts, pod.Status.StartTime.Time)
		}
	}
	if len(starts) == 0 {
		return false
	}
	first := slices.MinFunc(starts, time.Time.Compare)
	return !first.Before(from) && !first.After(to)
}

// leftNodeWaiting reports whether a node that is still tainted was there for the revision to initialise.
func (v *view) leftNodeWaiting(r pastRevision) bool {
	if r.replaced.IsZero() || len(v.TaintedNodes) == 0 || !r.workload.BlocksNodes() {
		return false
	}
	return min(r.replaced.Sub(r.Created), r.replaced.Sub(v.TaintedSince())) > timeToInitialise
}

// cannotWork reports whether a revision is seen to have a fault, which need not be the present one.
func (v *view) cannotWork(current *workload, r pastRevision) bool {
	losesNodeController := current.InitialisesNodes() && !r.workload.InitialisesNodes()
	hasFailingPod := slices.ContainsFunc(current.OldPods, func(pod *corev1.Pod) bool { return r.owns(pod) && v.Fails(pod) })
	return losesNodeController || hasFailingPod || v.fitsNoNode(r.workload) || v.leftNodeWaiting(r)
}

// owns goes by the hash that ends the revision's name. A StatefulSet's pods have the whole name in their label.
func (r pastRevision) owns(pod *corev1.Pod) bool {
	for _, label := range []string{"pod-template-hash", "controller-revision-hash"} {
		if hash := pod.Labels[label]; hash != "" && strings.HasSuffix(r.Name, hash) {
			return true
		}
	}
	return false
}

func (v *view) fitsNoNode(w *workload) bool {
	pod := w.PodToSchedule()
	return v.showsNodes() && len(v.Place(pod, workloads.SelectedNodes(pod, v.KnownNodes)).Tolerated) == 0
}

// hadTrouble reports whether events still tell of a failure of the revision's pods.
func (v *view) hadTrouble(r pastRevision) bool {
	return slices.ContainsFunc(v.Events, func(event *corev1.Event) bool {
		isRepeated := event.Count >= repeatedWarnings && slices.Contains([]string{"BackOff", "FailedMount", "FailedCreate"}, event.Reason)
		return (event.Reason == "Failed" || isRepeated) && r.isSubjectOf(event)
	})
}

// isSubjectOf goes by the event's time where a pod's name does not show its revision.
func (r pastRevision) isSubjectOf(event *corev1.Event) bool {
	ref := r.workload.Ref
	subject := event.InvolvedObject
	switch {
	case subject.Namespace != ref.Namespace:
		return false
	case ref.Kind == object.Deployment:
		return strings.HasPrefix(subject.Name, r.Name)
	}
	first := event.FirstTimestamp.Time
	isInItsTime := !first.Before(r.Created) && (r.replaced.IsZero() || first.Before(r.replaced))
	return strings.HasPrefix(subject.Name, ref.Name) && isInItsTime
}

// unreadHistories says for which of the causes nobody can tell whether there is a way back.
func (v *view) unreadHistories(causes []cause.Cause) []string {
	var unseen []string
	for _, c := range causes {
		if why := v.Histories[c.Object].Unread; why != "" {
			unseen = append(unseen, fmt.Sprintf("the earlier revisions of %s: %s", c.Object, why))
		}
	}
	slices.Sort(unseen)
	return slices.Compact(unseen)
}
