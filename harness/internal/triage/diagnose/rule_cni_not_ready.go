package diagnose

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// CNINotReady means that the CCM waits for a pod network that is absent or broken.
const CNINotReady cause.ID = "cni-not-ready"

func init() {
	register(Rule{
		ID:   CNINotReady,
		What: "The CNI is absent or fails for its own reasons, and the CCM waits for a Ready node.",
		Signs: "The CCM waits for a Ready node or a pod network, " +
			"and there is no CNI, or its pods fail, or they have run for 2 minutes to no effect.",
		Remedy:  "Manual: install or repair the CNI. The evidence quotes its error.",
		Example: "https://github.com/kube-hetzner/terraform-hcloud-kube-hetzner/issues/1426",
		Traits:  cause.Traits{Rank: cause.RankScheduling + 60, Stage: cause.Unscheduled, CanHeal: true},
		find:    eachSuspect(findCNINotReady),
		predict: eachSpec(predictCNINotReady),
	})
}

// cniGrace is how long a CNI's pod may run before its node should be Ready.
const cniGrace = 2 * time.Minute

func findCNINotReady(v *view, w *workload) *finding {
	waiting := v.evidenceOfNetworkWait(w)
	if waiting == nil || v.hasFound(CNIDeadlock) {
		return nil
	}
	f := &finding{facts: waiting, effect: noun(w) + " waits for a node with a pod network"}

	cnis := v.WithRole(workloads.PodNetwork)
	if len(cnis) == 0 {
		f.summary = "no CNI is in sight, and the pod network is down"
		f.likely = !v.Whole
		f.fixes = []cause.Fix{manual("Install a CNI",
			"Apply its manifest or chart; it has to tolerate the taint "+workloads.CloudTaintKey+".")}
		return f
	}
	for _, cni := range cnis {
		pod := lists.Find(cni.Pods, v.isCNIPodStuck)
		if pod == nil {
			continue
		}
		f.workload = cni
		f.clue = v.lastErrorClue(cni)
		f.summary = cni.Ref.Name + " does not bring the pod network up"
		f.likely = !v.showsNodes()
		f.fixes = []cause.Fix{manual("Repair the CNI; the CCM then starts by itself",
			kubectl("logs", podRef(pod), "--all-containers"),
			"Correct what that names, and delete the CNI's pods so that they start at once.")}
		return f
	}
	return nil
}

func (v *view) isCNIPodStuck(pod *corev1.Pod) bool {
	cannotStart := workloads.WaitsFor(pod, "ErrImagePull", "ImagePullBackOff", "CreateContainerConfigError")
	isOverdue := v.Age(pod.CreationTimestamp.Time) >= cniGrace
	return workloads.IsScheduled(pod) && (cannotStart || isOverdue || v.HasCrashLoop(pod))
}

// lastErrorClue is the line that ended a workload's container, or else its last clue. It may be nil.
func (v *view) lastErrorClue(w *workload) *clue {
	clues := v.clues[w]
	if len(clues) == 0 {
		return nil
	}
	return cmp.Or(v.fatalClue(w), clues[len(clues)-1])
}

func predictCNINotReady(v *view, w *workload) []*finding {
	f := v.predictNetworkWait(w)
	if f == nil || v.hasFound(CNIDeadlock) {
		return nil
	}
	f.summary = "it cannot start before a node is Ready, so the CNI has to come up first"
	cni := lists.Find(v.Workloads, v.isCNIWaitingForAddress)
	if cni == nil {
		f.note = true
		return asList(f)
	}
	f.summary += ", and " + cni.Ref.Name + " cannot unless the kubelet has --node-ip"
	f.facts = append(f.facts, fact(cni.Ref.String(), "asks for status.hostIP, which a node without --node-ip gets from the CCM")...)
	f.warning = true
	return asList(f)
}

// isCNIWaitingForAddress reports whether a CNI in the manifests asks for an address that none of the profile's nodes has.
func (v *view) isCNIWaitingForAddress(w *workload) bool {
	if !w.IsCNIAgent() || w.Spec == nil || !w.RunsOnLinux() {
		return false
	}
	hasAddress := func(node profile.Node) bool { return node.HasNodeIP }
	return len(addressUses(w, "status.hostIP")) > 0 && !slices.ContainsFunc(v.install.Profile.Nodes, hasAddress)
}
