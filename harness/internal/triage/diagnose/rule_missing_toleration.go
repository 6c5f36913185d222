package diagnose

import (
	"cmp"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// MissingToleration means that a taint keeps the pod off every node.
const MissingToleration cause.ID = "missing-toleration"

func init() {
	register(Rule{
		ID:      MissingToleration,
		What:    "The CCM, or the Job that installs it, fails to tolerate a taint: by key, value or effect.",
		Signs:   "It has no scheduled pod, and every node that it selects has a lasting taint that it does not tolerate.",
		Remedy:  "Automatic: tolerate the taints of the node that needs fewest, and no others.",
		Example: "https://github.com/stackitcloud/cloud-provider-stackit/pull/1517",
		Traits:  cause.Traits{Rank: cause.RankScheduling + 20, Stage: cause.Unscheduled},
		find:    eachSuspect(findMissingToleration),
		predict: eachSpec(predictMissingToleration),
	})
}

func findMissingToleration(v *view, w *workload) *finding {
	if !v.showsNodes() {
		return v.inferMissingToleration(w)
	}
	if v.Bootstrapped && w.Role == workloads.NodeManager {
		return missesNextNode(w)
	}
	p := v.placementOf(w)
	if p == nil || len(p.Selected) == 0 || len(p.Tolerated) > 0 {
		return nil
	}
	if p.selectsNoNode && v.isSpareDaemonSet(w) {
		return nil
	}
	f := v.blockedByTaints(w, p, workloads.LeastTainted(p.Pod, p.Selected))
	if v.isPrediction() && mayBeStaticPod(w) {
		f.summary += ", so it starts only as a static pod"
		f.warning = true
	}
	return f
}

// mayBeStaticPod reports whether a manifest suits the kubelet's own folder. A pod from there has no account, Secret or ConfigMap.
func mayBeStaticPod(w *workload) bool {
	isBare := w.Ref.Kind == object.Pod && w.Spec.ServiceAccountName == ""
	needsConfig := len(podrefs.Set{}.MissingConfig(w.Ref.Namespace, w.Spec)) > 0
	return isBare && programOf(w).HasKubeconfig && !needsConfig
}

// missesNextNode finds a node manager that runs only because its nodes have lost the taint already.
func missesNextNode(w *workload) *finding {
	if w.Spec == nil || len(w.Pods) == 0 || workloads.Tolerates(w.PodToSchedule(), workloads.CloudTaint) {
		return nil
	}
	f := lacksToleration([]corev1.Taint{workloads.CloudTaint})
	f.summary += ", so it would not start on a new node"
	f.facts = tolerationFacts(w.Spec)
	f.detail.Field = w.Ref.InPodSpec("tolerations")
	f.warning = true
	return f
}

// predictMissingToleration finds a workload that fits some of the nodes, where that is not enough.
func predictMissingToleration(v *view, w *workload) []*finding {
	if w.Role != workloads.Installer && !w.InitialisesNodes() {
		return nil
	}
	p := v.placementOf(w)
	if p == nil || len(p.Tolerated) == 0 || p.selectsNoNode {
		return nil
	}
	untolerated := lists.Find(p.Selected, func(node *corev1.Node) bool { return !slices.Contains(p.Tolerated, node) })
	if untolerated == nil {
		return nil
	}

	f := v.blockedByTaints(w, p, untolerated)
	switch {
	case w.Role == workloads.NodeManager:
		f.summary += ", and initialises only the nodes that it runs on"
	case v.install.isControlPlane(untolerated) && !slices.ContainsFunc(p.Tolerated, v.install.isControlPlane):
		role := describeRole(v.install.profileOf(p.Tolerated[0]))
		f.summary = "it fits only " + role + ", so nothing is initialised until one has joined: " + f.summary
		f.warning = true
	default:
		return nil
	}
	return asList(f)
}

func describeRole(node profile.Node) string {
	if node.Role == profile.Etcd {
		return "an etcd node"
	}
	return "a worker"
}

func (v *view) blockedByTaints(w *workload, p *placement, node *corev1.Node) *finding {
	taints := workloads.BlockingTaints(p.Pod, node)
	f := lacksToleration(taints)
	if v.isPrediction() && w.Role == workloads.NodeManager {
		f = lacksToleration(blockingTaintsOfEveryNode(p))
	}
	f.facts = slices.Concat(fact("node "+node.Name, "has %s", describeTaints(taints)), tolerationFacts(w.Spec))
	f.detail.Field = w.Ref.InPodSpec("tolerations")
	return f
}

// blockingTaintsOfEveryNode has one taint for each key and effect, since the fix tolerates any value.
func blockingTaintsOfEveryNode(p *placement) []corev1.Taint {
	var taints []corev1.Taint
	for _, node := range p.Selected {
		for _, taint := range workloads.BlockingTaints(p.Pod, node) {
			if !slices.ContainsFunc(taints, func(listed corev1.Taint) bool { return listed.MatchTaint(&taint) }) {
				taints = append(taints, taint)
			}
		}
	}
	return taints
}

// inferMissingToleration takes the nodes to have the cloud's taint, or else those that the scheduler named.
func (v *view) inferMissingToleration(w *workload) *finding {
	if w.HasScheduledPod() || !v.mustRunOnTaintedNode(w) || w.IsLoadBalancerOnly() {
		return nil
	}
	pod := &corev1.Pod{}
	var taints []corev1.Taint
	if w.Spec != nil {
		pod = w.PodToSchedule()
		taints = workloads.Untolerated(pod, workloads.CloudTaint)
	}
	message := v.schedulerMessage(w)
	if len(taints) == 0 && message != nil {
		named := taintsNamedIn(message.text)
		// A node with such a taint may yet take the pod.
		if slices.ContainsFunc(named, workloads.IsConditionTaint) {
			return nil
		}
		taints = workloads.Untolerated(pod, named...)
	}
	if len(taints) == 0 {
		return nil
	}
	f := lacksToleration(taints[:1])
	f.clue = message
	f.facts = tolerationFacts(w.Spec)
	f.likely = true
	return f
}

var namedTaint = regexp.MustCompile(`taint \{([^:}]+): ?([^}]*)\}`)

func taintsNamedIn(message string) []corev1.Taint {
	var taints []corev1.Taint
	for _, groups := range namedTaint.FindAllStringSubmatch(message, -1) {
		taints = append(taints, corev1.Taint{Key: groups[1], Value: groups[2], Effect: corev1.TaintEffectNoSchedule})
	}
	return taints
}

func lacksToleration(taints []corev1.Taint) *finding {
	anyValue := make([]corev1.Taint, len(taints))
	for i, taint := range taints {
		anyValue[i] = corev1.Taint{Key: taint.Key, Effect: taint.Effect}
	}
	return &finding{
		summary: "it does not tolerate " + describeTaints(taints),
		fixes:   []cause.Fix{{ID: cause.Tolerate, Summary: "Tolerate " + describeTaints(anyValue) + ", and nothing more"}},
		detail:  cause.Detail{Taints: taints},
	}
}

func tolerationFacts(spec *corev1.PodSpec) []cause.Evidence {
	if spec == nil {
		return nil
	}
	var tolerated []corev1.Taint
	for _, toleration := range spec.Tolerations {
		tolerated = append(tolerated, corev1.Taint{Key: cmp.Or(toleration.Key, "*"), Value: toleration.Value, Effect: toleration.Effect})
	}
	return fact("spec", "it tolerates %s", cmp.Or(describeTaints(tolerated), "nothing"))
}
