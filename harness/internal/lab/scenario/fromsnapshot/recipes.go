package fromsnapshot

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A recipe has real components produce a cause, and says how its symptom shows and how it is mended.
type recipe struct {
	setUp func(*draft) error
	// anyProgram means that the fault strikes before the program starts, so an installer can have it too.
	// anyController means that the fault is not the CCM's, so a made-up one will do.
	anyProgram, anyController bool
}

var recipes = map[cause.ID]recipe{
	cause.CCMNotInstalled:        {setUp: notInstalled, anyController: true},
	cause.AdmissionRejected:      {setUp: refusedAdmission, anyProgram: true},
	cause.NodeSelectorMismatch:   {setUp: mismatchedSelector, anyProgram: true},
	cause.MissingToleration:      {setUp: missingToleration, anyProgram: true},
	cause.InsufficientResources:  {setUp: tooLarge, anyProgram: true},
	cause.RolloutBlocked:         {setUp: blockedRollout},
	cause.CNIDeadlock:            {setUp: deadlockedCNI},
	cause.CNINotReady:            {setUp: brokenCNI},
	cause.HostFileMissing:        {setUp: missingFile, anyProgram: true},
	cause.ConfigObjectMissing:    {setUp: missingConfig, anyProgram: true},
	cause.ImageNotFound:          {setUp: absentImage, anyProgram: true},
	cause.ImagePullFailed:        {setUp: unreachableRegistry, anyProgram: true},
	cause.ImageWrongArchitecture: {setUp: foreignImage, anyProgram: true},
	cause.WrongEntrypoint:        {setUp: wrongEntrypoint},
	cause.UnknownFlag:            {setUp: rejectedFlag},
	cause.UnknownFeatureGate:     {setUp: rejectedGate},
	cause.UnknownCloudProvider:   {setUp: rejectedProvider},
	cause.PortInUse:              {setUp: takenPort},
	cause.DNSDeadlock:            {setUp: deadlockedDNS},
	cause.CloudAPIUnreachable:    {setUp: firewalledCloud},
	cause.CloudConfigInvalid:     {setUp: refusedToken},
	cause.RBACDenied:             {setUp: deniedPermission},
	cause.ProbeMisconfigured:     {setUp: plainProbe},
	cause.NodeControllerDisabled: {setUp: nodeControllerOff},
	cause.ProviderIDInvalid:      {setUp: foreignProviderID},
	cause.InstanceNotFound:       {setUp: renamedInstance},
	cause.NodeIPMismatch:         {setUp: unknownNodeIP},
	cause.NodeNeverInitialized:   {setUp: kubeletNotExternal, anyController: true},
	cause.RoutesNotConfigured:    {setUp: routesWithoutRange},
	cause.ForeignTaint:           {setUp: foreignTaint, anyController: true},
	cause.LoadBalancerNoTargets:  {setUp: excludedNodes, anyController: true},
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
