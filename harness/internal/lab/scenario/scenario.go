// Package scenario loads and validates scenarios. docs/writing-scenarios.md describes the format.
package scenario

import (
	"cmp"
	"fmt"

	"github.com/google/go-containerregistry/pkg/name"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// APIVersion is the only version of the format so far.
const APIVersion = "ccm-repro/v1"

// Scenario is a cluster, what is installed on it, how that fails, and what recovery means.
type Scenario struct {
	Name  string            `yaml:"-"`
	Files map[string][]byte `yaml:"-"` // those that scenario.yaml names, by that name
	// UserManifests is nil unless the scenario was made by 'repro run --manifests'.
	UserManifests *UserManifests `yaml:"-"`

	APIVersion    string     `yaml:"apiVersion" required:"true"`
	Summary       string     `yaml:"summary" required:"true"`
	Source        string     `yaml:"source,omitempty"`
	FollowsReport bool       `yaml:"followsReport,omitempty"` // whether it has the provider and workloads of the report in source
	Hypothesis    bool       `yaml:"hypothesis,omitempty"`
	Differences   []string   `yaml:"differences,omitempty"`
	Cluster       Cluster    `yaml:"cluster,omitempty"`
	Cloud         Cloud      `yaml:"cloud" required:"true"`
	Images        []Image    `yaml:"images,omitempty"`
	Install       []Step     `yaml:"install,omitempty"`
	Installer     *Installer `yaml:"installer,omitempty"`
	Faults        []Fault    `yaml:"faults,omitempty"`
	Recovery      Recovery   `yaml:"recovery" required:"true"`
	Real          *Real      `yaml:"real,omitempty"`

	overlaid *Scenario // this one with Real laid over it
}

// Real is what 'repro run --real' lays over the scenario, so that real programs run in place of stand-ins.
// Differences, Cloud, Install, Faults and Recovery each replace the scenario's own.
type Real struct {
	Differences []string `yaml:"differences,omitempty"`
	Cloud       *Cloud   `yaml:"cloud,omitempty"`
	// Images are served in place of every tag that the scenario has of them. None is a stand-in.
	Images []Image `yaml:"images" required:"true"`
	// Files maps the name of a file of the scenario to the one that is read in its place.
	Files map[string]string `yaml:"files,omitempty"`
	// Patches is a file of strategic merge patches, each for an object in the scenario's manifests.
	Patches  string    `yaml:"patches,omitempty"`
	Install  []Step    `yaml:"install,omitempty"`
	Faults   []Fault   `yaml:"faults,omitempty"`
	Recovery *Recovery `yaml:"recovery,omitempty"`
}

// UserManifests describes a scenario that was made from a user's manifests. It has no faults, and passes if it bootstraps.
type UserManifests struct {
	// Placeholders lists the objects that were made up because the manifests leave them to an installer.
	Placeholders []string
	// Adjusted says how the manifests were changed for the stand-ins.
	Adjusted []string
	// Locate finds the file and line of a cause in the manifests.
	Locate func(cause.Cause) cause.Position
}

// Causes lists the expected cause of each round.
func (s *Scenario) Causes() []string {
	causes := make([]string, len(s.Faults))
	for i, fault := range s.Faults {
		causes[i] = fault.Cause
	}
	return causes
}

// InstallerAwaits is the object that the scenario's installer waits for. It is zero if that is the nodes, or there is no installer.
func (s *Scenario) InstallerAwaits() Ref {
	if s.Installer == nil {
		return Ref{}
	}
	return s.Installer.Awaits
}

// Waits lists what is expected of 'repro wait' in each round, with the defaults filled in.
// A scenario without a fault has one entry, which passes.
func (s *Scenario) Waits() []Wait {
	if len(s.Faults) == 0 {
		return []Wait{{For: s.InstallerAwaits(), Expect: Passes}}
	}
	waits := make([]Wait, len(s.Faults))
	for i, fault := range s.Faults {
		waits[i].For = cmp.Or(fault.Wait.For, s.InstallerAwaits())
		waits[i].Expect = cmp.Or(fault.Wait.Expect, TimesOut)
	}
	return waits
}

// Cluster is the shape of the kind cluster.
type Cluster struct {
	Nodes         []Node `yaml:"nodes,omitempty"`
	CloudProvider string `yaml:"cloudProvider,omitempty" oneOf:"external none"`
	CNI           string `yaml:"cni,omitempty" oneOf:"default none"`
}

// None turns Cluster.CloudProvider or Cluster.CNI off.
const None = "none"

// ControlPlane is the role of the first node.
const ControlPlane = "control-plane"

// Node is one kind node.
type Node struct {
	Role        string            `yaml:"role" required:"true" oneOf:"control-plane worker"`
	Bare        bool              `yaml:"bare,omitempty"` // without kubeadm's role label, taint and exclusion from load balancers
	Labels      map[string]string `yaml:"labels,omitempty"`
	Taints      []Taint           `yaml:"taints,omitempty"`
	KubeletArgs map[string]string `yaml:"kubeletArgs,omitempty"`
	Files       map[string]string `yaml:"files,omitempty"` // path on the node to file of the scenario
}

// NodeName is the name of the node at an index of Cluster.Nodes.
func NodeName(index int) string { return fmt.Sprintf("node-%d", index+1) }

// NodeNames lists every node's name.
func (c Cluster) NodeNames() []string {
	names := make([]string, len(c.Nodes))
	for i := range names {
		names[i] = NodeName(i)
	}
	return names
}

// Taint is a taint that a node has besides those that Kubernetes sets.
type Taint struct {
	Key    string             `yaml:"key" required:"true"`
	Value  string             `yaml:"value,omitempty"`
	Effect corev1.TaintEffect `yaml:"effect" required:"true" oneOf:"NoSchedule PreferNoSchedule NoExecute"`
}

// Cloud sets the simulated cloud up.
type Cloud struct {
	Provider string `yaml:"provider" required:"true"`
	Token    string `yaml:"token" required:"true"`
	// API is the real cloud's API that it speaks too, at 192.0.2.10:7481. The providerIDs are then in that provider's form.
	API string `yaml:"api,omitempty" oneOf:"aws harvester hetzner stackit"`
	// Network names the private network that has every instance, for the API hetzner. Without one, a node's address is its public one.
	Network string `yaml:"network,omitempty"`

	RefusedSignIns uint     `yaml:"refusedSignIns,omitempty"`
	SignInDelay    Duration `yaml:"signInDelay,omitempty"`
	// Faults last from the start, until a step ends them.
	Faults []CloudFault `yaml:"faults,omitempty"`
}

// CloudFault is what goes wrong when a controller looks an instance up. It names no status or field of any cloud's API.
type CloudFault struct {
	//nolint:lll // A tag cannot be broken.
	Kind CloudFaultKind `yaml:"kind" required:"true" oneOf:"unreachable refused-credentials permission-denied throttled error no-instance two-instances no-address no-placement no-cluster-tag"`
	// Node is the one whose instance has the fault. By default all have it.
	Node string `yaml:"node,omitempty"`
	// Message is what the cloud says when it refuses the call. The kind error needs one.
	Message string `yaml:"message,omitempty"`
}

// CloudFaultKind is a way in which the simulated cloud fails.
type CloudFaultKind string

// The first two strike every call, the next three refuse a lookup, and the others change its answer.
const (
	Unreachable        CloudFaultKind = "unreachable"
	RefusedCredentials CloudFaultKind = "refused-credentials"
	PermissionDenied   CloudFaultKind = "permission-denied"
	Throttled          CloudFaultKind = "throttled"
	OtherError         CloudFaultKind = "error"
	NoInstance         CloudFaultKind = "no-instance"
	TwoInstances       CloudFaultKind = "two-instances"
	NoAddress          CloudFaultKind = "no-address"
	NoPlacement        CloudFaultKind = "no-placement"
	NoClusterTag       CloudFaultKind = "no-cluster-tag"
)

// Image is a name that the registry serves. It has exactly one source: Program, Published, Archive or Module.
type Image struct {
	Name string `yaml:"name" required:"true"`
	// Program is a stand-in.
	Program string `yaml:"program,omitempty" oneOf:"ccm cni job machine-controller workload"`
	// Published means the real image of this name. The engine pulls it, unless it holds it.
	Published bool `yaml:"published,omitempty"`
	// Archive is a file in the scenario's folder that 'docker save' wrote.
	Archive string `yaml:"archive,omitempty"`
	// Module is a real program, which is built on first use.
	Module *Module `yaml:"module,omitempty"`

	ArchivePath string `yaml:"-"` // where the file that Archive names is on this machine

	Command      string   `yaml:"command,omitempty"`
	Architecture string   `yaml:"architecture,omitempty"`
	FeatureGates []string `yaml:"featureGates,omitempty"`
	Routes       bool     `yaml:"routes,omitempty"`
	Endpoint     string   `yaml:"endpoint,omitempty"`
	Lenient      bool     `yaml:"lenient,omitempty"`
	Rejects      []string `yaml:"rejects,omitempty"`
}

// Module is a program in a pinned Go module.
type Module struct {
	// Folder holds go.mod and go.sum. It is in the scenario's folder, except that images/providers/NAME comes with repro.
	Folder string `yaml:"folder" required:"true"`
	// Package is the program's import path, or a path in the folder such as ./cmd/ccm.
	Package string `yaml:"package" required:"true"`

	Files map[string][]byte `yaml:"-"` // by their path in the folder, unless it comes with repro
}

// CloudByAddress is the Image.Endpoint that needs no name server.
const CloudByAddress = "http://" + CloudAddress + ":7480"

// AdapterEndpoint is where the simulated cloud speaks the API that Cloud.API names.
const AdapterEndpoint = "http://" + CloudAddress + ":7481"

// CloudAddress belongs to the simulated cloud alone, so that a firewall rule can cut off the cloud and nothing else.
const CloudAddress = "192.0.2.10"

// Path is the image's place in the registry, which ignores hosts. It is empty if the name is not valid.
func (i Image) Path() string {
	tag, err := name.NewTag(i.Name)
	if err != nil {
		return ""
	}
	return tag.RepositoryStr() + ":" + tag.TagStr()
}

// Step does exactly one of Apply, Run, Await and EndCloudFault.
type Step struct {
	Apply string   `yaml:"apply,omitempty"`
	Run   string   `yaml:"run,omitempty"`
	Nodes []string `yaml:"nodes,omitempty"`
	Await *Check   `yaml:"await,omitempty"`
	// EndCloudFault is the kind of those of the cloud's faults that end here.
	EndCloudFault CloudFaultKind `yaml:"endCloudFault,omitempty"`

	Manifest []byte `yaml:"-"` // the objects in the file that Apply names
}

// Installer is the script that misled the reporter, and what it should have waited for.
type Installer struct {
	Run    string `yaml:"run" required:"true"`
	Prints string `yaml:"prints" required:"true"`
	Awaits Ref    `yaml:"awaits,omitempty"`
}

// Fault is one round of reproduce, diagnose and fix.
type Fault struct {
	Cause   string  `yaml:"cause" required:"true"`
	Wait    Wait    `yaml:"wait,omitempty"`
	Symptom []Check `yaml:"symptom" required:"true"`
	Inputs  Inputs  `yaml:"inputs,omitempty"`
	Manual  []Step  `yaml:"manual,omitempty"`
	// Repair is a maintainer's own fix. These steps run in place of any fix that repro would plan.
	Repair []Step `yaml:"repair,omitempty"`
	// Fix is the id of the fix to apply in place of the best one. The plan has to offer it.
	Fix cause.FixID `yaml:"fix,omitempty"`
	// ShowsFromStart means that the earlier rounds have this cause too, behind their own. The tests of the recordings check it.
	ShowsFromStart bool `yaml:"showsFromStart,omitempty"`
}

// Wait is what 'repro wait' has to do while the cluster has a fault. The end-to-end tests check it.
type Wait struct {
	// For is the object to wait for. By default it is the installer's, or else the nodes.
	For Ref `yaml:"for,omitempty"`
	// Expect is how the command ends. The default is times-out.
	Expect WaitOutcome `yaml:"expect,omitempty" oneOf:"times-out fails-early passes"`
}

// WaitOutcome is how 'repro wait' ends.
type WaitOutcome string

const (
	// TimesOut means that it names the cause at its time-out.
	TimesOut WaitOutcome = "times-out"
	// FailsEarly means that it names the cause long before its time-out, because the cause cannot heal.
	FailsEarly WaitOutcome = "fails-early"
	// Passes means that the cause does not hold up what is waited for.
	Passes WaitOutcome = "passes"
)

// Inputs are what only an operator could supply to a fix.
type Inputs struct {
	CloudConfig    string `yaml:"cloudConfig,omitempty"`
	ClusterCIDR    string `yaml:"clusterCIDR,omitempty"`
	Setting        string `yaml:"setting,omitempty"`
	Manifests      string `yaml:"manifests,omitempty"`
	HostPath       string `yaml:"hostPath,omitempty"`
	Image          string `yaml:"image,omitempty"`
	Provider       string `yaml:"provider,omitempty"`
	RegistryMirror bool   `yaml:"registryMirror,omitempty"`
}

// Recovery adds to what every recovery needs: initialised nodes, and every workload Ready.
type Recovery struct {
	Summary    string  `yaml:"summary" required:"true"`
	Controller Ref     `yaml:"controller" required:"true"`
	Checks     []Check `yaml:"checks,omitempty"`
	// Paired are further workloads that have to stay up, such as a node manager.
	Paired []Ref `yaml:"paired,omitempty"`
	// StaysUp is how long they and the controller have to stay up, if that is more than 2s.
	StaysUp Duration `yaml:"staysUp,omitempty"`
	// BootstrapOnly judges as 'repro run --manifests' does. Of the other workloads only cluster DNS has to be Ready,
	// and in a scenario without faults a cause fails the run only if it lasts.
	BootstrapOnly bool `yaml:"bootstrapOnly,omitempty"`
	// ProviderID is for a controller that asks a fake of your own. Each node's providerID has to match it, and need not be the cloud's.
	// {id} stands for the id of the node's instance in the simulated cloud. With it, the node needs that instance's addresses too.
	ProviderID *Pattern `yaml:"providerID,omitempty"`
}

// InstanceID stands for the id of a node's instance in Recovery.ProviderID.
const InstanceID = "{id}"

// Check is one statement about raw state. Exactly one field is set.
type Check struct {
	TaintedNodes *uint       `yaml:"taintedNodes,omitempty"`
	PendingPods  *uint       `yaml:"pendingPods,omitempty"`
	Event        *EventCheck `yaml:"event,omitempty"`
	Log          *LogCheck   `yaml:"log,omitempty"`
	Field        *FieldCheck `yaml:"field,omitempty"`
	Pod          *FieldCheck `yaml:"pod,omitempty"`
	Cloud        *CloudCheck `yaml:"cloud,omitempty"`
}

// EventCheck wants an event about an object or one of its pods.
type EventCheck struct {
	Of       Ref    `yaml:"of" required:"true"`
	Reason   string `yaml:"reason" required:"true"`
	Contains string `yaml:"contains,omitempty"`
}

// LogCheck wants a line in the current or previous log of one of a workload's pods.
type LogCheck struct {
	Of       Ref    `yaml:"of" required:"true"`
	Contains string `yaml:"contains" required:"true"`
}

// FieldCheck wants a value in an object, or in one of its pods.
type FieldCheck struct {
	Of         Ref    `yaml:"of" required:"true"`
	APIVersion string `yaml:"apiVersion,omitempty"`
	Value      `yaml:",inline"`
}

// CloudCheck wants a value in the simulated cloud's state.
type CloudCheck struct {
	Value `yaml:",inline"`
}

// Value picks a value out of a document and says what it must be.
type Value struct {
	Path    JSONPath `yaml:"path" required:"true"`
	Matches Pattern  `yaml:"matches" required:"true"`
}
