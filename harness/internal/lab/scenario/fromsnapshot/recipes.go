package fromsnapshot

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A recipe has real components produce a cause, and says how its symptom shows and how it is fixed.
type recipe struct {
	setUp func(*draft) error

	// anyProgram means that the fault strikes before the program starts, so an installer can have it too.
	anyProgram bool
	// anyController means that the fault is not the CCM's, so a made-up one will do.
	anyController bool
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
		symptomInSpec:   (*draft).isUnscheduled,
		removeFromSpec:  removeSelectors,
	},
	diagnose.MissingToleration: {
		setUp:          missingToleration,
		anyProgram:     true,
		symptomInSpec:  (*draft).isUnscheduled,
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
	diagnose.NodeControllerDisabled: {setUp: nodeControllerOff, symptomInSpec: (*draft).hasNodeControllerOff},
	diagnose.ProviderIDInvalid:      {setUp: foreignProviderID},
	diagnose.InstanceNotFound:       {setUp: renamedInstance},
	diagnose.NodeIPMismatch:         {setUp: unknownNodeIP},
	diagnose.NodeNeverInitialized:   {setUp: kubeletNotExternal, anyController: true},
	diagnose.RoutesNotConfigured:    {setUp: routesWithoutRange},
	diagnose.ForeignTaint:           {setUp: foreignTaint, anyController: true},
	diagnose.LoadBalancerNoTargets:  {setUp: excludedNodes, anyController: true},
}
