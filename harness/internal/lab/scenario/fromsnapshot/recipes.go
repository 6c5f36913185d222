package fromsnapshot

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A recipe has real components produce a cause, and says how its symptom shows and how it is mended.
type recipe struct {
	setUp func(*draft) error
	// anyProgram means that the fault strikes before the program starts, so an installer can have it too.
	// anyController means that the fault is not the CCM's, so a made-up one will do.
	anyProgram, anyController bool
	// machineController means that the stand-in for a machine controller can have the fault too.
	machineController bool
	// alwaysMainController means that the CCM is replayed, whichever suspect the cause names.
	alwaysMainController bool
	// needsNodeLabels means that the input has to show a node.
	needsNodeLabels bool

	// The rest is for a cause that a pod spec shows by itself, and so may come along with another cause.
	// symptomInSpec lets it have a round of its own, after that other cause.
	symptomInSpec func(*draft) scenario.Check
	// removeFromSpec is for an original that had a node in spite of it.
	removeFromSpec func(*draft, cause.Cause)
}

var recipes = map[cause.ID]recipe{
	diagnose.CCMNotInstalled:   {setUp: notInstalled, anyController: true},
	diagnose.AdmissionRejected: {setUp: refusedAdmission, anyProgram: true},
	diagnose.NodeSelectorMismatch: {
		setUp:           mismatchedSelector,
		anyProgram:      true,
		needsNodeLabels: true,
		symptomInSpec:   (*draft).unscheduled,
		removeFromSpec:  dropSelectors,
	},
	diagnose.MissingToleration: {
		setUp:          missingToleration,
		anyProgram:     true,
		symptomInSpec:  (*draft).unscheduled,
		removeFromSpec: addTolerations,
	},
	diagnose.InsufficientResources:  {setUp: tooLarge, anyProgram: true},
	diagnose.RolloutBlocked:         {setUp: blockedRollout},
	diagnose.CNIDeadlock:            {setUp: deadlockedCNI},
	diagnose.CNINotReady:            {setUp: brokenCNI, alwaysMainController: true},
	diagnose.HostFileMissing:        {setUp: missingFile, anyProgram: true},
	diagnose.ConfigObjectMissing:    {setUp: missingConfig, anyProgram: true},
	diagnose.ImageNotFound:          {setUp: absentImage, anyProgram: true},
	diagnose.ImagePullFailed:        {setUp: unreachableRegistry, anyProgram: true},
	diagnose.ImageWrongArchitecture: {setUp: foreignImage, anyProgram: true},
	diagnose.WrongEntrypoint:        {setUp: wrongEntrypoint},
	diagnose.UnknownFlag:            {setUp: rejectedFlag},
	diagnose.UnknownFeatureGate:     {setUp: rejectedGate},
	diagnose.UnknownCloudProvider:   {setUp: rejectedProvider, machineController: true},
	diagnose.PortInUse:              {setUp: takenPort},
	diagnose.DNSDeadlock:            {setUp: deadlockedDNS},
	diagnose.CloudAPIUnreachable:    {setUp: firewalledCloud},
	diagnose.CloudConfigInvalid:     {setUp: refusedToken},
	diagnose.RBACDenied:             {setUp: deniedPermission},
	diagnose.ProbeMisconfigured:     {setUp: plainProbe},
	diagnose.NodeControllerDisabled: {setUp: nodeControllerOff, symptomInSpec: (*draft).nodeControllerIsOff},
	diagnose.ProviderIDInvalid:      {setUp: foreignProviderID},
	diagnose.InstanceNotFound:       {setUp: renamedInstance},
	diagnose.NodeIPMismatch:         {setUp: unknownNodeIP},
	diagnose.NodeNeverInitialized:   {setUp: kubeletNotExternal, anyController: true},
	diagnose.RoutesNotConfigured:    {setUp: routesWithoutRange},
	diagnose.ForeignTaint:           {setUp: foreignTaint, anyController: true},
	diagnose.LoadBalancerNoTargets:  {setUp: excludedNodes, anyController: true},
}

func (d *draft) shows(checks ...scenario.Check) { d.fault.Symptom = append(d.fault.Symptom, checks...) }

// script runs one script on the node before the install, and another as the manual fix. Neither may hold
// anything from the input that is not quoted.
func (d *draft) script(breaks, mends string) {
	if breaks != "" {
		d.setUp = append(d.setUp, scenario.Step{Run: breaks})
	}
	d.fault.Manual = append(d.fault.Manual, scenario.Step{Run: mends})
}

// both edits the subject as it is installed, and as it is mended.
func (d *draft) both(edit func(*workload)) {
	edit(d.subject)
	edit(d.mended)
}

func taintedNodes(count uint) scenario.Check { return scenario.Check{TaintedNodes: &count} }

func eventOf(ref object.Ref, reason, contains string) scenario.Check {
	return scenario.Check{Event: &scenario.EventCheck{Of: scenario.Ref{Ref: ref}, Reason: reason, Contains: contains}}
}

func (d *draft) event(reason, contains string) scenario.Check {
	return eventOf(d.subject.ref, reason, contains)
}

func logOf(ref object.Ref, contains string) scenario.Check {
	return scenario.Check{Log: &scenario.LogCheck{Of: scenario.Ref{Ref: ref}, Contains: contains}}
}

func (d *draft) log(contains string) scenario.Check { return logOf(d.subject.ref, contains) }

func fieldOf(ref object.Ref, path scenario.JSONPath, matches string) *scenario.FieldCheck {
	return &scenario.FieldCheck{Of: scenario.Ref{Ref: ref}, Value: scenario.Value{Path: path, Matches: scenario.Matching(matches)}}
}

func cloudHas(path scenario.JSONPath, matches string) scenario.Check {
	return scenario.Check{Cloud: &scenario.CloudCheck{Value: scenario.Value{Path: path, Matches: scenario.Matching(matches)}}}
}

func (d *draft) unscheduled() scenario.Check {
	if d.subject.ref.Kind == object.DaemonSet {
		return scenario.Check{Field: fieldOf(d.subject.ref, "{.status.observedGeneration} {.status.desiredNumberScheduled}", `[1-9]\d* 0`)}
	}
	return d.event("FailedScheduling", "")
}

func (d *draft) nodeControllerIsOff() scenario.Check {
	return d.log(`"cloud-node-controller" is disabled`)
}

func dropFlag(c *corev1.Container, flag string) {
	podflags.Edit(c, flag, func(string) (string, bool) { return "", false })
}

func setFlag(c *corev1.Container, flag, value string) {
	dropFlag(c, flag)
	c.Args = append(c.Args, "--"+flag+"="+value)
}

func (w *workload) setFlag(flag, value string) { setFlag(w.container(), flag, value) }
