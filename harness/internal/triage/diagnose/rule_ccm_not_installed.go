package diagnose

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// CCMNotInstalled means that nothing would initialise the tainted nodes.
const CCMNotInstalled cause.ID = "ccm-not-installed"

func init() {
	register(Rule{
		ID:   CCMNotInstalled,
		What: "Nodes are tainted, and nothing would initialise them.",
		Signs: "A node has had the taint for 30 s, and no workload is a CCM, a node manager or their installer at work. " +
			"Beside initialised nodes it takes 2 minutes, and a control plane that is not hosted. " +
			"In pasted text, it is enough that Helm fails to install the CCM's chart. " +
			"A CCM that is scaled to zero or has no Ready pod is a warning while no node waits.",
		Remedy: "Automatic on request: scale it up again, or install the provider's manifests (--manifests) " +
			"once they pass 'repro check'. If you want no CCM, stop passing --cloud-provider=external to the kubelets.",
		Example: "https://github.com/harvester/harvester/issues/1628",
		Traits:  cause.Traits{Rank: cause.RankInstall + 10, Stage: cause.NoPod, IsFallback: true, CanHeal: true},
		find:    firstOf(wholeCluster(findStoppedCCM), wholeCluster(findFailedInstall), wholeCluster(findCCMNotInstalled)),
	})
}

// installGrace lets an installer get from the first node to the CCM.
const installGrace = 30 * time.Second

var (
	installManifests = cause.Fix{
		ID:      cause.InstallManifests,
		Summary: "Check your provider's manifests against these nodes, and install them",
		Needs:   "--manifests PATH",
		Risk:    "grants whatever rights the manifests hold",
	}
	scaleUp = cause.Fix{ID: cause.ScaleUp, Summary: "Scale it up again", Risk: "starts replicas that someone has stopped"}
)

func findCCMNotInstalled(v *view) *finding {
	if !v.hasWaitedForCCM() {
		return nil
	}
	isInstalled := slices.ContainsFunc(v.suspects, v.isSignOfCCM)
	if isInstalled || v.mayBeServedFromOutside() || !v.showsSystemWorkloads() {
		return nil
	}

	install := manual("Install your provider's cloud controller manager",
		"Apply its manifest or chart; it has to tolerate the taint "+workloads.CloudTaintKey+".",
		"If you want none, remove --cloud-provider=external from each kubelet and let the nodes register again.")
	f := &finding{
		summary: "no cloud controller manager is installed",
		facts:   fact("workloads", "none of %d is a cloud controller manager or a node manager", len(v.Workloads)),
		fixes:   []cause.Fix{installManifests, install},
		likely:  !v.Whole || !slices.ContainsFunc(v.KnownNodes, workloads.IsControlPlane),
	}
	if slices.ContainsFunc(v.CloudNodes, workloads.IsInitialised) {
		f.summary += " any more, though older nodes are initialised"
		f.likely = true
	}
	if len(v.TaintedNodes) > 0 {
		f.object = nodeRef(v.TaintedNodes[0])
	}
	return f
}

// findFailedInstall is for pasted text in which Helm fails to install the CCM, and nothing shows that it has been installed since.
func findFailedInstall(v *view) *finding {
	if len(v.findings) > 0 || v.showsOnlyUntaintedNodes() || len(v.WithRole(workloads.CloudController)) > 0 {
		return nil
	}
	line := v.findMention(logs.IsFailedInstallOfCCM)
	if line == "" {
		return nil
	}
	fix := manual("Correct what Helm's error names, and install the chart again",
		"If it names a field that is empty, such as an image, set that in the chart's values. "+
			"A chart may know no image for a newer Kubernetes.")
	return &finding{
		summary: "Helm fails to install the CCM's chart",
		facts:   fact(pastedSource, "%s", line),
		fixes:   []cause.Fix{fix},
		likely:  true,
	}
}

// mayBeServedFromOutside reports whether the initialised nodes leave room for a CCM that works, and has no pod here.
// Otherwise they only show that there was one.
func (v *view) mayBeServedFromOutside() bool {
	initialised := lists.Filter(v.CloudNodes, workloads.IsInitialised)
	if len(initialised) == 0 {
		return false
	}
	since := v.TaintedSince()
	joinedLater := func(node *corev1.Node) bool { return node.CreationTimestamp.After(since) }
	isOverdue := v.Age(since) >= workloads.JoinGrace
	return v.MayHaveHiddenCCM() || !isOverdue || slices.ContainsFunc(initialised, joinedLater)
}

// findStoppedCCM finds a controller that is installed and does not run, for no reason that another rule has found.
func findStoppedCCM(v *view) *finding {
	for _, role := range []workloads.Role{workloads.NodeManager, workloads.CloudController} {
		controllers := lists.Filter(v.WithRole(role), v.isNeededByNewNodes)
		running := lists.Filter(controllers, (*workload).WantsLinuxPods)
		switch {
		case len(controllers) == 0 || v.HasBuiltInCCM():
			continue
		case len(running) == 0:
			return v.scaledToZero(controllers[0])
		case v.Bootstrapped && v.showsSystemWorkloads() && !slices.ContainsFunc(running, v.isAccountedFor):
			return v.hasNoReadyPod(running[0])
		}
	}
	return nil
}

func (v *view) isNeededByNewNodes(w *workload) bool {
	return (w.InitialisesNodes() || v.DelegatesToNodeManager(w)) && w.RunsOnLinux() && !w.Finished
}

// isAccountedFor reports whether a controller runs, may be about to, or has a finding that says why it does not.
func (v *view) isAccountedFor(w *workload) bool {
	if v.HidesPodsOf(w) || v.hasFindingOn(w) || slices.ContainsFunc(w.AllPods(), ready.IsPodReady) {
		return true
	}
	// Pasted text may show a workload without its pods, or a pod without its status.
	if len(w.Pods) == 0 {
		return !v.Whole || v.isJustCreated(w)
	}
	newest := w.Pods[0]
	return newest.CreationTimestamp.IsZero() || v.isYoungerThan(newest.CreationTimestamp.Time, progressTimeout)
}

func (v *view) isJustCreated(w *workload) bool {
	created := v.Find(w.Ref)
	return created != nil && v.isYoungerThan(created.GetCreationTimestamp().Time, installGrace)
}

func (v *view) hasNoReadyPod(w *workload) *finding {
	summary := noun(w) + " has no pod"
	if len(w.Pods) > 0 {
		summary += " that is Ready"
	}
	return &finding{
		workload: w,
		summary:  summary,
		effect:   "nothing would initialise a new node",
		facts:    fact(w.Ref.String(), "%s", v.describeProgress(w)),
		fixes:    []cause.Fix{manual("Find out why it does not run", v.commandsAbout(w)...)},
		warning:  true,
	}
}

func (v *view) scaledToZero(w *workload) *finding {
	f := &finding{
		workload: w,
		summary:  noun(w) + " is scaled to zero",
		facts:    fact("spec", "replicas: 0"),
		fixes:    []cause.Fix{manual("Scale it up", kubectl("scale", w.Ref, "--replicas=1"))},
		detail:   cause.Detail{Field: object.Field{"spec", "replicas"}},
		patch:    v.patchOf(w.Ref, "apps/v1", "spec", map[string]int{"replicas": 1}),
		warning:  !v.hasWaitedForCCM() || (v.IsGrowing && v.IsLeftover(w)),
	}
	isMeantToBeOff := f.warning && v.IsLeftover(w)
	if !v.isPrediction() && !isMeantToBeOff {
		f.fixes = slices.Insert(f.fixes, 0, scaleUp)
	}
	return f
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
