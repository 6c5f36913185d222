package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

type workload = workloads.Workload

// A view is what the rules get: the cluster, and what one diagnosis has worked out about it.
type view struct {
	*workloads.Cluster

	// taintMentioned means that no node is known, and that an event or a pasted line names the cloud's taint.
	taintMentioned bool

	// awaited has the workloads that the caller asked about.
	awaited map[*workload]bool
	// awaitsService means that the caller asked about a Service, and awaitsAbsent about an object that has no pod.
	awaitsService, awaitsAbsent bool

	// suspects are the workloads that the rules examine. Each of them, and each CNI, has clues.
	suspects []*workload
	clues    map[*workload][]*clue
	// quotesOnly are errors that are over, or cannot be a cause. The rules do not see them.
	quotesOnly []*clue

	// Where the input has pasted lines and no CCM, one is made up to hold them. It is the assumedCCM if nothing proves that it exists,
	// the hintedCCM if nothing names it either, and the unidentifiedCCM if there is not even a hint. Each may be nil.
	assumedCCM, hintedCCM, unidentifiedCCM *workload

	// unattributed are the pasted errors that nothing ties to a program.
	unattributed []*clue

	signatures signatures.Set
	classes    map[classified]signatures.Match

	// install is set where the objects are manifests, which are not installed yet.
	install *plannedInstall

	placements map[*workload]*placement
	// findings are those of the rules that have run so far, and explainedBy has the clues that they have matched.
	findings    []*finding
	explainedBy map[*clue]*Rule
	// running is the rule whose turn it is.
	running *Rule
}

// A toleration names the taint too, so only the words of a scheduler's message or of a node's taints count.
var cloudTaintMention = regexp.MustCompile(`(?i)taint.*` + cloudTaintKey + `|` + cloudTaintKey + ` taint`)

var cloudTaintKey = regexp.QuoteMeta(workloads.CloudTaintKey)

func newView(s *snapshot.Snapshot, set signatures.Set, awaited []object.Ref) *view {
	v := &view{
		Cluster:     workloads.Group(s),
		awaited:     map[*workload]bool{},
		clues:       map[*workload][]*clue{},
		placements:  map[*workload]*placement{},
		explainedBy: map[*clue]*Rule{},
		signatures:  set,
		classes:     map[classified]signatures.Match{},
	}
	v.taintMentioned = !v.showsNodes() && v.findMention(cloudTaintMention.MatchString) != ""
	for _, ref := range awaited {
		v.markAwaited(ref)
	}
	v.suspects = lists.Filter(v.Workloads, func(w *workload) bool { return v.awaited[w] || v.IsSuspect(w) })
	v.collectClues()
	return v
}

func (v *view) markAwaited(ref object.Ref) {
	if ref.Kind == object.Service {
		v.awaitsService = true
		return
	}
	w := v.Workload(ref)
	if w == nil && ref.Kind == object.Pod {
		w = v.workloadWithPod(ref)
	}
	if w == nil || len(w.Pods) == 0 {
		v.awaitsAbsent = true
	}
	if w != nil {
		v.awaited[w] = true
	}
}

func (v *view) workloadWithPod(ref object.Ref) *workload {
	isThePod := func(pod *corev1.Pod) bool { return pod.Name == ref.Name }
	return lists.Find(v.Workloads, func(w *workload) bool {
		return w.Ref.Namespace == ref.Namespace && slices.ContainsFunc(w.Pods, isThePod)
	})
}

// showsNodes reports whether the taints of any node are known.
func (v *view) showsNodes() bool { return len(v.KnownNodes) > 0 }

// showsOnlyUntaintedNodes reports whether there are known nodes, and none has the cloud's taint.
func (v *view) showsOnlyUntaintedNodes() bool { return v.ShowsOnlyUntaintedNodes() }

// showsSystemWorkloads tells a listing of kube-system from a few objects picked out of it.
func (v *view) showsSystemWorkloads() bool {
	const shortestListing = 3
	if v.Whole {
		return true
	}
	if v.Filtered || v.Hides(object.Pod, metav1.NamespaceSystem) {
		return false
	}
	system := lists.Filter(v.Workloads, func(w *workload) bool { return w.Ref.Namespace == metav1.NamespaceSystem })
	return len(system) >= shortestListing
}

// initialisers are the suspects that would remove the taint if they ran.
func (v *view) initialisers() []*workload {
	return lists.Filter(v.suspects, (*workload).InitialisesNodes)
}

// findMention returns an event's message or a pasted line that matches, or "". The order of the events makes no difference.
func (v *view) findMention(matches func(string) bool) string {
	var found []string
	for _, event := range v.Events {
		if matches(event.Message) {
			found = append(found, event.Message)
		}
	}
	if i := slices.IndexFunc(v.Lines, matches); i >= 0 {
		found = append(found, v.Lines[i])
	}
	if len(found) == 0 {
		return ""
	}
	return strings.TrimSpace(slices.Min(found))
}

// nodeNamedIn returns the node that a line is about, or nil.
func (v *view) nodeNamedIn(text string) *corev1.Node {
	words := strings.FieldsFunc(text, func(r rune) bool {
		isInName := r == '-' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r)
		return !isInName
	})
	return lists.Find(v.KnownNodes, func(node *corev1.Node) bool { return slices.Contains(words, node.Name) })
}

// nodeOf returns the known node that a controller's line is about, or nil.
func (v *view) nodeOf(c *clue) *corev1.Node {
	if c.entry.Node != "" {
		return v.Node(c.entry.Node)
	}
	return v.nodeNamedIn(c.entry.Message)
}

func nodeRef(node *corev1.Node) object.Ref { return object.Ref{Kind: object.Node, Name: node.Name} }

func podRef(pod *corev1.Pod) object.Ref { return object.RefOf(object.Pod, pod) }
