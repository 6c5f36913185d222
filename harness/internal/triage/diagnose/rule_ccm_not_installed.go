package diagnose

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// CCMNotInstalled means that nothing would initialise the tainted nodes.
const CCMNotInstalled cause.ID = "ccm-not-installed"

func init() {
	register(Rule{
		ID:   CCMNotInstalled,
		What: "Nodes are tainted, and nothing would initialise them.",
		Signs: "A node has had the taint for 30 s, no node is initialised, " +
			"and no workload is a CCM, a node manager or their installer at work.",
		Remedy:  "Manual: install the provider's CCM, or stop passing --cloud-provider=external to the kubelets.",
		Example: "https://github.com/harvester/harvester/issues/1628",
		Traits:  cause.Traits{Rank: cause.RankInstall + 10, Stage: cause.NoPod, IsFallback: true, CanHeal: true},
		find:    wholeCluster(findCCMNotInstalled),
	})
}

// installGrace lets an installer get from the first node to the CCM.
const installGrace = 30 * time.Second

func findCCMNotInstalled(v *view) *finding {
	if !v.hasWaitedForCCM() {
		return nil
	}
	initialisers := v.initialisers()
	if len(initialisers) == 1 && initialisers[0].ScaledToZero {
		return v.scaledToZero(initialisers[0])
	}

	// An initialised node shows that a CCM works from outside, as on a hosted control plane.
	isInitialised := func(node *corev1.Node) bool { return node.Spec.ProviderID != "" && !ready.IsTainted(node) }
	worksFromOutside := slices.ContainsFunc(v.KnownNodes, isInitialised)
	isInstalled := slices.ContainsFunc(v.suspects, v.isSignOfCCM)
	if isInstalled || worksFromOutside || !v.showsSystemWorkloads() {
		return nil
	}

	install := manual("Install your provider's cloud controller manager",
		"Apply its manifest or chart; it has to tolerate the taint "+workloads.CloudTaintKey+".",
		"If you want none, remove --cloud-provider=external from each kubelet and let the nodes register again.")
	f := &finding{
		summary: "no cloud controller manager is installed",
		facts:   fact("workloads", "none of %d is a cloud controller manager or a node manager", len(v.Workloads)),
		fixes:   []cause.Fix{install},
		likely:  !v.Whole || !slices.ContainsFunc(v.KnownNodes, workloads.IsControlPlane),
	}
	if len(v.TaintedNodes) > 0 {
		f.object = nodeRef(v.TaintedNodes[0])
	}
	return f
}

func (v *view) scaledToZero(w *workload) *finding {
	return &finding{
		workload: w,
		summary:  noun(w) + " is scaled to zero",
		facts:    fact("spec", "replicas: 0"),
		fixes:    []cause.Fix{manual("Scale it up", kubectl("scale", w.Ref, "--replicas=1"))},
		detail:   cause.Detail{Field: object.Field{"spec", "replicas"}},
		patch:    v.patchOf(w.Ref, "apps/v1", "spec", map[string]int{"replicas": 1}),
	}
}

// isSignOfCCM reports whether a suspect shows that a CCM is installed, or is about to be.
func (v *view) isSignOfCCM(w *workload) bool {
	switch {
	case w.Role == workloads.Installer:
		mayStillFinish := w.Ref.Kind == object.Job && v.Age(v.TaintedSince()) < progressTimeout
		return mayStillFinish || v.hasFindingOn(w)
	case w == v.assumedCCM:
		return v.hasFindingOn(w)
	}
	return w.IsCCM()
}

// hasWaitedForCCM reports whether nodes, or else pods, have waited for longer than an installer needs.
func (v *view) hasWaitedForCCM() bool {
	if len(v.TaintedNodes) > 0 {
		return !v.isYoungerThan(v.TaintedSince(), installGrace)
	}
	return v.taintMentioned && slices.ContainsFunc(v.Pods, func(pod *corev1.Pod) bool {
		return workloads.IsUnscheduled(pod) && !v.isYoungerThan(pod.CreationTimestamp.Time, installGrace)
	})
}
