package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	cloudproviderapi "k8s.io/cloud-provider/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const cloudTaintKey = cloudproviderapi.TaintExternalCloudProvider

var cloudTaint = corev1.Taint{Key: cloudTaintKey, Value: "true", Effect: corev1.TaintEffectNoSchedule}

// A view is a snapshot arranged for the rules. Nothing in it depends on the order of the input.
type view struct {
	*snapshot.Snapshot

	// nodes are those whose taints are known, and tainted those of them that wait for a CCM.
	nodes, tainted []*corev1.Node
	// taintMentioned stands in for tainted where no node is shown.
	taintMentioned bool
	// bootstrapped means that there are nodes, and that no CCM has work left on any.
	bootstrapped bool

	workloads []*workload
	byRef     map[object.Ref]*workload
	suspects  []*workload

	awaitsService, awaitsAbsent bool

	// plan is set where the objects are manifests, which are not installed yet.
	plan *plan

	findings []*finding
}

func newView(s *snapshot.Snapshot, awaited []object.Ref) *view {
	v := &view{Snapshot: s}
	for _, node := range s.Nodes {
		if node.Annotations[snapshot.Sketch] != snapshot.Named {
			v.nodes = append(v.nodes, node)
		}
	}
	slices.SortFunc(v.nodes, func(a, b *corev1.Node) int { return cmp.Compare(a.Name, b.Name) })
	v.tainted = filter(v.nodes, ready.IsTainted)
	v.bootstrapped = len(v.nodes) > 0 && len(v.tainted) == 0 && !slices.ContainsFunc(v.nodes, func(node *corev1.Node) bool {
		return node.Spec.ProviderID == "" || lacksRoute(node)
	})
	v.taintMentioned = len(v.nodes) == 0 && v.mention(cloudTaintMention) != ""

	v.groupWorkloads()
	v.markAwaited(awaited)
	v.chooseSuspects()
	v.gatherClues()
	return v
}

// A toleration names the taint too, so only the words of a refusal or a node's taints count.
var cloudTaintMention = regexp.MustCompile(`(?i)taint.*` + regexp.QuoteMeta(cloudTaintKey))

// mention returns the first event or pasted line that matches.
func (v *view) mention(pattern *regexp.Regexp) string {
	var found []string
	for _, event := range v.Events {
		if pattern.MatchString(event.Message) {
			found = append(found, event.Message)
		}
	}
	if i := slices.IndexFunc(v.Lines, pattern.MatchString); i >= 0 {
		found = append(found, v.Lines[i])
	}
	if len(found) == 0 {
		return ""
	}
	return strings.TrimSpace(slices.Min(found))
}

func (v *view) markAwaited(awaited []object.Ref) {
	for _, ref := range awaited {
		w := v.byRef[ref]
		if w == nil && ref.Kind == object.Pod {
			w = find(v.workloads, func(w *workload) bool {
				return w.ref.Namespace == ref.Namespace && slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return pod.Name == ref.Name })
			})
		}
		switch {
		case ref.Kind == object.Service:
			v.awaitsService = true
		case w == nil || len(w.pods) == 0:
			v.awaitsAbsent = true
		}
		if w != nil {
			w.awaited = true
		}
	}
}

func (v *view) chooseSuspects() {
	installed := len(v.withRole(cloudController, nodeManager)) > 0
	v.suspects = filter(v.workloads, func(w *workload) bool {
		switch w.role {
		case cloudController, nodeManager, machineController:
			return true
		case installer:
			return w.awaited || (!installed && !w.finished && !v.bootstrapped)
		default:
			return w.awaited
		}
	})
}

func (v *view) withRole(roles ...role) []*workload {
	return filter(v.workloads, func(w *workload) bool { return slices.Contains(roles, w.role) })
}

// initialisers are the workloads that would remove the taint if they ran.
func (v *view) initialisers() []*workload { return filter(v.suspects, (*workload).initialises) }

// isAuxiliary reports whether w is a cloud controller that leaves nodes to another.
func (v *view) isAuxiliary(w *workload) bool {
	return w.role == cloudController && !w.initialises() && len(v.initialisers()) > 0
}

func (v *view) node(name string) *corev1.Node {
	return find(v.nodes, func(node *corev1.Node) bool { return node.Name == name })
}

// age is zero where either time is unknown.
func (v *view) age(since time.Time) time.Duration {
	if since.IsZero() || v.Taken.IsZero() {
		return 0
	}
	return max(0, v.Taken.Sub(since))
}

// taintedSince is when the oldest of the tainted nodes registered.
func (v *view) taintedSince() time.Time {
	if len(v.tainted) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(v.tainted, func(a, b *corev1.Node) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }).CreationTimestamp.Time
}

func nodeCondition(node *corev1.Node, kind corev1.NodeConditionType) corev1.NodeCondition {
	return find(node.Status.Conditions, func(condition corev1.NodeCondition) bool { return condition.Type == kind })
}

func nodeRef(node *corev1.Node) object.Ref { return object.Ref{Kind: object.Node, Name: node.Name} }

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// find returns the first match, or the zero value.
func find[T any](items []T, match func(T) bool) (found T) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		found = items[i]
	}
	return found
}
