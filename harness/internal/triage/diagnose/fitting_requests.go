package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelpers "k8s.io/component-helpers/resource"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// lowerable has the resources of which a program can do with a smaller request. No request is lowered below the least.
var lowerable = map[corev1.ResourceName]struct{ step, least resource.Quantity }{
	corev1.ResourceCPU:    {step: resource.MustParse("10m"), least: resource.MustParse("20m")},
	corev1.ResourceMemory: {step: resource.MustParse("1Mi"), least: resource.MustParse("50Mi")},
}

// addRoomFix puts an automatic fix before the manual one, where the input shows enough to work it out.
func (v *view) addRoomFix(f *finding, w *workload, p *placement) {
	if !v.canWorkOutRoom(w, p.Pod) {
		return
	}
	if w.Deployment != nil && workloads.KeepsOldPods(w.Deployment) && v.fitsWithoutOldPods(w, p) {
		f.fixes = slices.Insert(f.fixes, 0, allowUnavailable)
		return
	}
	requests := requestsAbove(v.ceilingsFor(w, p), p.Pod)
	if len(requests) == 0 || !decidesRequests(w.Spec, p.Pod, requests) {
		return
	}
	lower := cause.Fix{ID: cause.LowerRequests, Summary: describeRequests(requests), Risk: "reserves less capacity for the pod"}
	f.fixes = slices.Insert(f.fixes, 0, lower)
	f.detail.Requests = requests
}

func (v *view) canWorkOutRoom(w *workload, pod *corev1.Pod) bool {
	showsEveryPod := v.Whole && !v.isPrediction() && !v.Hides(object.Pod, "")
	// 'repro fix' would not find a cause that only shows because the workload is waited for.
	isOnlyAwaited := w.Role == workloads.NoRole || (w.HasScheduledPod() && w.Role != workloads.NodeManager)
	hasPodLevelResources := pod.Spec.Resources != nil
	return showsEveryPod && !isOnlyAwaited && !hasPodLevelResources && !isStatic(pod) && v.Find(w.Ref) != nil
}

func (v *view) fitsWithoutOldPods(w *workload, p *placement) bool {
	podsByNode := v.PodsByNode()
	return slices.ContainsFunc(p.Tolerated, func(node *corev1.Node) bool {
		return workloads.Shortage(p.Pod, node, withoutPods(podsByNode[node.Name], w.OldPods)) == ""
	})
}

func withoutPods(pods, others []*corev1.Pod) []*corev1.Pod {
	return lists.Filter(pods, func(pod *corev1.Pod) bool { return !slices.Contains(others, pod) })
}

// ceilingsFor returns the most that one container may request, of each resource that is short, so that every replica finds a node.
// It is empty if no lower request would help.
func (v *view) ceilingsFor(w *workload, p *placement) corev1.ResourceList {
	nodes := lists.Filter(p.Tolerated, func(node *corev1.Node) bool { return !node.Spec.Unschedulable })
	wanted := int(ready.Wanted(v.Find(w.Ref)))
	if w.Ref.Kind == object.DaemonSet {
		// Each of its pods is tied to one node, so the template has to say where the others go.
		selected := workloads.SelectedNodes(&corev1.Pod{Spec: *w.Spec}, v.KnownNodes)
		nodes = v.Place(p.Pod, selected).Tolerated
		wanted = len(nodes)
	}
	var leaving []*corev1.Pod
	if w.Deployment == nil || workloads.NeedsSpareNode(w.Deployment) { // An old pod then goes before its successor comes.
		leaving = w.AllPods()
	}
	podsByNode := v.PodsByNode()
	var possible []corev1.ResourceList
	helps := false
	for _, node := range nodes {
		if ceilings, canFit := ceilingsOn(node, p.Pod, withoutPods(podsByNode[node.Name], leaving)); canFit {
			possible = append(possible, ceilings)
			helps = helps || slices.Contains(p.Tolerated, node)
		}
	}
	if !helps {
		return nil
	}
	slices.SortStableFunc(possible, func(a, b corev1.ResourceList) int { return cmp.Compare(shareKept(b, p.Pod), shareKept(a, p.Pod)) })
	return lowestOf(possible[:min(wanted, len(possible))])
}

// ceilingsOn returns a ceiling for each resource that one node lacks. The pod takes half of what is left, which keeps room
// for the pods that wait for it, and for its own next rollout. It takes more only to reach the least request.
func ceilingsOn(node *corev1.Node, pod *corev1.Pod, neighbours []*corev1.Pod) (ceilings corev1.ResourceList, canFit bool) {
	ceilings = corev1.ResourceList{}
	room := workloads.Room(node, neighbours)
	for _, name := range workloads.Lacking(pod, node, neighbours) {
		limits, isLowerable := lowerable[name]
		left := room[name]
		if !isLowerable || totalUnder(limits.least, name, pod) > left.MilliValue() {
			return nil, false
		}
		ceilingAt := func(steps int) resource.Quantity {
			ceiling := limits.step.DeepCopy()
			ceiling.Mul(int64(steps))
			ceiling.Add(limits.least)
			return ceiling
		}
		takesTooMuch := func(steps int) bool { return totalUnder(ceilingAt(steps), name, pod) > left.MilliValue()/2 }
		firstTooHigh := sort.Search(int(left.MilliValue()/limits.step.MilliValue()), takesTooMuch)
		ceilings[name] = ceilingAt(max(firstTooHigh-1, 0))
	}
	return ceilings, true
}

// totalUnder is what a pod would request of a resource, in thousandths, if no container asked for more than a ceiling.
// So the largest requests are lowered first, and a small sidecar keeps its own.
func totalUnder(ceiling resource.Quantity, name corev1.ResourceName, pod *corev1.Pod) int64 {
	lowered := &corev1.Pod{Spec: *pod.Spec.DeepCopy()}
	for _, container := range object.Containers(&lowered.Spec) {
		if ceiling.Cmp(container.Resources.Requests[name]) < 0 {
			container.Resources.Requests[name] = ceiling
		}
	}
	total := resourcehelpers.PodRequests(lowered, resourcehelpers.PodResourcesOptions{})[name]
	return total.MilliValue()
}

// shareKept is the part of its request that a pod keeps, of the resource that ceilings cut most.
func shareKept(ceilings corev1.ResourceList, pod *corev1.Pod) float64 {
	share := 1.0
	requests := resourcehelpers.PodRequests(pod, resourcehelpers.PodResourcesOptions{})
	for name, ceiling := range ceilings {
		requested := requests[name]
		share = min(share, ceiling.AsApproximateFloat64()/requested.AsApproximateFloat64())
	}
	return share
}

func lowestOf(all []corev1.ResourceList) corev1.ResourceList {
	lowest := corev1.ResourceList{}
	for _, ceilings := range all {
		for name, ceiling := range ceilings {
			if known, has := lowest[name]; !has || ceiling.Cmp(known) < 0 {
				lowest[name] = ceiling
			}
		}
	}
	return lowest
}

// requestsAbove returns the new requests of the containers that ask for more than a ceiling.
func requestsAbove(ceilings corev1.ResourceList, pod *corev1.Pod) map[string]corev1.ResourceList {
	requests := map[string]corev1.ResourceList{}
	for _, container := range object.Containers(&pod.Spec) {
		lowered := maps.Clone(ceilings)
		maps.DeleteFunc(lowered, func(name corev1.ResourceName, ceiling resource.Quantity) bool {
			return ceiling.Cmp(container.Resources.Requests[name]) >= 0
		})
		if len(lowered) > 0 {
			requests[container.Name] = lowered
		}
	}
	return requests
}

// decidesRequests is false if a webhook has added one of these containers, or has overwritten its request, as it would again.
func decidesRequests(template *corev1.PodSpec, pod *corev1.Pod, requests map[string]corev1.ResourceList) bool {
	for _, actual := range object.Containers(&pod.Spec) {
		written := lists.Find(object.Containers(template), func(c *corev1.Container) bool { return c.Name == actual.Name })
		for name := range requests[actual.Name] {
			if written == nil {
				return false
			}
			if request, has := written.Resources.Requests[name]; has && !request.Equal(actual.Resources.Requests[name]) {
				return false
			}
		}
	}
	return true
}

func describeRequests(requests map[string]corev1.ResourceList) string {
	var parts []string
	for _, container := range slices.Sorted(maps.Keys(requests)) {
		for _, name := range slices.Sorted(maps.Keys(requests[container])) {
			request := requests[container][name]
			parts = append(parts, fmt.Sprintf("%s %s for %s", request.String(), name, container))
		}
	}
	return "Lower its requests to what fits: " + joinWords(parts)
}
