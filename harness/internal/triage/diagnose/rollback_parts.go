package diagnose

import (
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// This file says which parts of a pod template can bring each cause about.

// A template is one revision's pod spec, seen from a cause.
type template struct {
	*corev1.PodSpec
	container *corev1.Container
	workload  *workload
	detail    cause.Detail
}

// A part is something that two templates may differ in.
type part struct {
	name string
	of   func(template) any
}

var (
	accountPart   = part{"its account", func(t template) any { return podrefs.Account("", t.PodSpec) }}
	argumentsPart = part{"its arguments", func(t template) any { return lists.Filter(podflags.Words(t.container), isNotVerbosity) }}
	commandPart   = part{"its command", func(t template) any { return lists.Filter(podflags.Words(t.container), isNotLongFlag) }}
	imagePart     = part{"its image", func(t template) any { return t.container.Image }}
	placementPart = part{"the nodes that it accepts", func(t template) any { return []any{t.NodeSelector, t.Affinity, t.Tolerations} }}
	portsPart     = part{"its ports", func(t template) any { return t.container.Ports }}
	resourcesPart = part{"its requests or limits", func(t template) any { return t.container.Resources }}
	securityPart  = part{"its security context", func(t template) any { return []any{t.SecurityContext, t.container.SecurityContext} }}
	variablesPart = part{"its variables", func(t template) any { return []any{t.container.Env, t.container.EnvFrom} }}
	volumesPart   = part{"its volumes", func(t template) any { return []any{t.Volumes, t.container.VolumeMounts} }}
	settingsPart  = part{"where its settings come from", sourcesOfSettings}
	specPart      = part{"its pod spec", func(t template) any { return t.PodSpec }}
	addressPart   = part{"whether it asks for its node's address", func(t template) any {
		return len(variablesFromNodeAddress(t.container)) > 0
	}}
	networkPart = part{"its network or DNS", func(t template) any {
		return []any{t.HostNetwork, t.DNSPolicy, t.DNSConfig, t.HostAliases}
	}}
	probesPart = part{"its probes", func(t template) any {
		return []any{t.container.StartupProbe, t.container.LivenessProbe, t.container.ReadinessProbe}
	}}
)

func isNotVerbosity(word string) bool { return !strings.HasPrefix(strings.TrimLeft(word, "-"), "v=") }
func isNotLongFlag(word string) bool  { return !strings.HasPrefix(word, "--") }

func flagPart(flag string) part {
	return part{"--" + flag, func(t template) any { return podflags.Values(t.container, flag) }}
}

// sourcesOfSettings returns what gives each setting its value, or only the setting at fault if that is known.
func sourcesOfSettings(t template) any {
	settings := settingsOf(t.workload, t.container)
	if t.detail.Setting != "" {
		settings = []cause.Setting{{Name: t.detail.Setting}}
	}
	configFile, _ := podflags.Value(t.container, "cloud-config")
	sources := []any{configFile, t.container.EnvFrom}
	for _, setting := range settings {
		volume, inVolume := podrefs.MountOf(t.container, setting.Name)
		variable := lists.Find(t.container.Env, func(variable corev1.EnvVar) bool { return variable.Name == setting.Name })
		sources = append(sources, t.workload.Volume(volume), inVolume, variable)
	}
	return sources
}

// partsBehind has, for every cause, the parts whose change can bring it about.
var partsBehind = map[cause.ID][]part{
	AdmissionRejected:         {securityPart, volumesPart, networkPart, portsPart, accountPart, resourcesPart},
	CloudAPIUnreachable:       {networkPart, settingsPart},
	CloudConfigInvalid:        {settingsPart},
	CloudPermissionDenied:     {settingsPart, accountPart},
	CNIDeadlock:               {networkPart, placementPart},
	CNINotReady:               {networkPart, placementPart},
	ConfigObjectMissing:       {settingsPart},
	ContainerCannotStart:      {imagePart, commandPart, securityPart, volumesPart, resourcesPart},
	ControllerCrashing:        {imagePart, argumentsPart, variablesPart, volumesPart, resourcesPart, securityPart},
	DNSDeadlock:               {networkPart},
	HostFileMissing:           {settingsPart},
	ImagePullFailed:           {imagePart},
	InstanceAmbiguous:         {settingsPart},
	InstanceHasNoAddress:      {settingsPart, variablesPart},
	InstanceNotFound:          {settingsPart},
	InsufficientResources:     {resourcesPart, placementPart},
	InvalidFlagValue:          {imagePart},
	KubernetesAPIUnreachable:  {networkPart, flagPart("kubeconfig"), flagPart("master")},
	NodeControllerDisabled:    {imagePart},
	NodeInitializationFailing: {imagePart, settingsPart},
	NodeIPMismatch:            {settingsPart, variablesPart},
	NodeIPMissing:             {addressPart},
	PortInUse:                 {networkPart, portsPart, flagPart("secure-port"), flagPart("webhook-secure-port")},
	ProbeMisconfigured:        {probesPart, flagPart("secure-port"), flagPart("bind-address")},
	ProviderIDInvalid:         {settingsPart, variablesPart, flagPart("cloud-provider")},
	RBACDenied:                {accountPart, imagePart, flagPart("controllers"), flagPart("use-service-account-credentials")},
	RolloutBlocked:            {specPart},
	RoutesNotConfigured:       {flagPart("allocate-node-cidrs"), flagPart("cluster-cidr"), flagPart("configure-cloud-routes")},
	UnknownCloudProvider:      {imagePart, flagPart("cloud-provider")},
	UnknownFeatureGate:        {imagePart},
	UnknownFlag:               {imagePart},
	WrongEntrypoint:           {imagePart, commandPart},

	// The template itself shows these, so defectThatCame decides.
	ImageNotFound:          nil,
	ImageWrongArchitecture: nil,
	MissingToleration:      nil,
	NodeSelectorMismatch:   nil,

	// These lie in the cloud, on a node, or in the number of replicas.
	CCMNotInstalled:       nil,
	CloudRateLimited:      nil,
	ForeignTaint:          nil,
	LoadBalancerNoTargets: nil,
	NodeNeverInitialized:  nil,
}

// partsBehindFinding suits a cause's parts to the evidence.
func (v *view) partsBehindFinding(f *finding) []part {
	id := f.rule.ID
	isOfCNI := id == CNINotReady && f.workload.Role == workloads.PodNetwork
	// A new version may refuse a setting that the old one took. Credentials that the cloud refuses are bad for both.
	refusesSetting := id == CloudConfigInvalid && f.clue.fatal && !refusedCredentials.MatchString(f.clue.entry.InnerError)
	providerWantsNodeIP := id == NodeIPMissing && f.clue.is(signatures.NodeIPMissing) && f.clue.known.Origin == signatures.Log
	switch {
	case isOfCNI && slices.ContainsFunc(f.workload.Pods, v.Works):
		return nil // The template works on another node.
	case isOfCNI:
		return slices.Concat(partsBehind[ControllerCrashing], []part{networkPart, accountPart})
	case refusesSetting:
		return slices.Concat(partsBehind[id], []part{imagePart})
	case providerWantsNodeIP:
		return []part{imagePart}
	}
	return partsBehind[id]
}

// A difference is how an earlier revision differs from the current one, in what bears on a cause.
type difference struct {
	parts []string
	// lacksDefect means that the current template shows the defect itself, and the earlier one does not.
	lacksDefect bool
}

func (d difference) isNone() bool   { return len(d.parts) == 0 }
func (d difference) String() string { return joinWords(d.parts) }

var refusedCredentials = regexp.MustCompile(`(?i)\b40[13]\b|auth|credential|token|password|secret|key`)

func (v *view) differenceBehind(f *finding, detail cause.Detail, earlier *workload) difference {
	templateOf := func(w *workload) template { return template{w.Spec, w.Container(detail.Container), w, detail} }
	now, then := templateOf(f.workload), templateOf(earlier)
	if name := v.defectThatCame(f.rule.ID, now, then); name != "" {
		return difference{parts: []string{name}, lacksDefect: true}
	}
	var d difference
	for _, p := range v.partsBehindFinding(f) {
		if !equality.Semantic.DeepEqual(p.of(now), p.of(then)) {
			d.parts = append(d.parts, p.name)
		}
	}
	return d
}

// defectThatCame names the part that shows a cause's defect now, and did not then. It is empty if there is none.
func (v *view) defectThatCame(id cause.ID, now, then template) string {
	came := func(has func(template) bool) bool { return has(now) && !has(then) }
	hasRefusedValue := func(t template) bool {
		return slices.Equal(podflags.Values(t.container, t.detail.Flag), podflags.Values(now.container, t.detail.Flag))
	}
	fitsNoNode := func(t template) bool { return v.fitsNoNode(t.workload) }
	switch {
	case id == UnknownFlag && came(template.hasFlag), id == InvalidFlagValue && came(hasRefusedValue):
		return "--" + now.detail.Flag
	case id == UnknownFeatureGate && came(template.hasGate):
		return "--feature-gates"
	case id == NodeControllerDisabled && came(template.hasNodeControllerOff):
		return "--controllers"
	case (id == ImageNotFound || id == ImageWrongArchitecture) && came(template.hasImage):
		return imagePart.name
	case id == HostFileMissing && came(template.mountsHostPath):
		return volumesPart.name
	case id == ConfigObjectMissing && came(template.needsConfig):
		return settingsPart.name
	case (id == MissingToleration || id == NodeSelectorMismatch) && came(fitsNoNode):
		return placementPart.name
	case id == MissingToleration && came(template.avoidsNewNodes):
		return placementPart.name
	}
	return ""
}

func (t template) hasFlag() bool { return len(podflags.Values(t.container, t.detail.Flag)) > 0 }

func (t template) hasGate() bool {
	return slices.ContainsFunc(podflags.Gates(t.container), func(gate podflags.Gate) bool { return gate.Name == t.detail.FeatureGate })
}

func (t template) hasNodeControllerOff() bool { return podflags.NodeControllerOff(t.container) }

func (t template) avoidsNewNodes() bool {
	return !workloads.Tolerates(t.workload.PodToSchedule(), workloads.CloudTaint)
}

func (t template) hasImage() bool {
	return slices.ContainsFunc(object.Containers(t.PodSpec), func(c *corev1.Container) bool { return c.Image == t.detail.Image })
}

// mountsHostPath is also true for a folder above the path.
func (t template) mountsHostPath() bool {
	return slices.ContainsFunc(t.Volumes, func(volume corev1.Volume) bool {
		if volume.HostPath == nil {
			return false
		}
		folder := strings.TrimSuffix(path.Clean(volume.HostPath.Path), "/") + "/"
		return strings.HasPrefix(path.Clean(t.detail.HostPath)+"/", folder)
	})
}

func (t template) needsConfig() bool {
	needs := podrefs.Set{}.MissingConfig(t.workload.Ref.Namespace, t.PodSpec)
	return slices.ContainsFunc(needs, func(need podrefs.Gap) bool { return need.Object == t.detail.Config })
}
