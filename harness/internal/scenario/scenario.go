// Package scenario loads and validates scenarios. docs/writing-scenarios.md describes the format.
package scenario

import (
	"fmt"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/object"
)

// APIVersion is the only version of the format so far.
const APIVersion = "ccm-repro/v1"

// Scenario is a cluster, what is installed on it, how that fails, and what recovery means.
type Scenario struct {
	Name  string            `yaml:"-"`
	Files map[string][]byte `yaml:"-"` // those that scenario.yaml names, by that name
	Trial *Trial            `yaml:"-"`

	APIVersion  string     `yaml:"apiVersion" required:"true"`
	Summary     string     `yaml:"summary" required:"true"`
	Source      string     `yaml:"source"`
	Hypothesis  bool       `yaml:"hypothesis"`
	Differences []string   `yaml:"differences"`
	Cluster     Cluster    `yaml:"cluster"`
	Cloud       Cloud      `yaml:"cloud" required:"true"`
	Images      []Image    `yaml:"images"`
	Install     []Step     `yaml:"install"`
	Installer   *Installer `yaml:"installer"`
	Faults      []Fault    `yaml:"faults"`
	Recovery    Recovery   `yaml:"recovery" required:"true"`
}

// Trial marks a scenario that was made from a user's manifests. It has no faults, and passes if it bootstraps.
type Trial struct {
	// Placeholders were made up, and Adjusted says how the manifests were changed for the stand-ins.
	Placeholders, Adjusted []string
	// RealController means that the controller is not a stand-in, and so knows nothing of the simulated cloud.
	RealController bool
	// Paired are further workloads that have to stay up.
	Paired []object.Ref
	// StaysUp is how long its probes need to show a fault.
	StaysUp time.Duration
	Locate  func(cause.Cause) cause.Position
}

// Causes lists the expected cause of each round.
func (s *Scenario) Causes() []string {
	causes := make([]string, len(s.Faults))
	for i, fault := range s.Faults {
		causes[i] = fault.Cause
	}
	return causes
}

// Cluster is the shape of the kind cluster.
type Cluster struct {
	Nodes         []Node `yaml:"nodes"`
	CloudProvider string `yaml:"cloudProvider" oneOf:"external none"`
	CNI           string `yaml:"cni" oneOf:"default none"`
}

// None turns Cluster.CloudProvider or Cluster.CNI off.
const None = "none"

// ControlPlane is the role of the first node.
const ControlPlane = "control-plane"

// Node is one kind node.
type Node struct {
	Role        string            `yaml:"role" required:"true" oneOf:"control-plane worker"`
	Bare        bool              `yaml:"bare"` // without kubeadm's role label, taint and exclusion from load balancers
	Labels      map[string]string `yaml:"labels"`
	Taints      []Taint           `yaml:"taints"`
	KubeletArgs map[string]string `yaml:"kubeletArgs"`
	Files       map[string]string `yaml:"files"` // path on the node to file of the scenario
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
	Value  string             `yaml:"value"`
	Effect corev1.TaintEffect `yaml:"effect" required:"true" oneOf:"NoSchedule PreferNoSchedule NoExecute"`
}

// Cloud sets the simulated cloud up.
type Cloud struct {
	Provider       string   `yaml:"provider" required:"true"`
	Token          string   `yaml:"token" required:"true"`
	RefusedSignIns uint     `yaml:"refusedSignIns"`
	SignInDelay    Duration `yaml:"signInDelay"`
}

// Image is a name under which the registry serves a stand-in.
type Image struct {
	Name         string   `yaml:"name" required:"true"`
	Program      string   `yaml:"program" required:"true" oneOf:"ccm cni job machine-controller workload"`
	Command      string   `yaml:"command"`
	Architecture string   `yaml:"architecture"`
	FeatureGates []string `yaml:"featureGates"`
	Routes       bool     `yaml:"routes"`
	Endpoint     string   `yaml:"endpoint"`
	Lenient      bool     `yaml:"lenient"`
	Rejects      []string `yaml:"rejects"`
}

// CloudByAddress is the Image.Endpoint that needs no name server.
const CloudByAddress = "http://" + CloudAddress + ":7480"

// CloudAddress is the cloud's own, so that a firewall rule can cut it off and nothing else.
const CloudAddress = "192.0.2.10"

// Path is the image's place in the registry, which ignores hosts. It is empty if the name is not valid.
func (i Image) Path() string {
	tag, err := name.NewTag(i.Name)
	if err != nil {
		return ""
	}
	return tag.RepositoryStr() + ":" + tag.TagStr()
}

// Step does exactly one of Apply, Run and Await.
type Step struct {
	Apply string   `yaml:"apply"`
	Run   string   `yaml:"run"`
	Nodes []string `yaml:"nodes"`
	Await *Check   `yaml:"await"`

	Manifest []byte `yaml:"-"` // the objects in the file that Apply names
}

// Installer is the script that misled the reporter, and what it should have waited for.
type Installer struct {
	Run    string `yaml:"run" required:"true"`
	Prints string `yaml:"prints" required:"true"`
	Awaits Ref    `yaml:"awaits"`
}

// Fault is one round of reproduce, diagnose and fix.
type Fault struct {
	Cause   string  `yaml:"cause" required:"true"`
	Symptom []Check `yaml:"symptom" required:"true"`
	Inputs  Inputs  `yaml:"inputs"`
	Manual  []Step  `yaml:"manual"`
}

// Inputs are what only an operator could supply to a fix.
type Inputs struct {
	CloudConfig    string `yaml:"cloudConfig"`
	HostPath       string `yaml:"hostPath"`
	Image          string `yaml:"image"`
	Provider       string `yaml:"provider"`
	RegistryMirror bool   `yaml:"registryMirror"`
}

// Recovery adds to what every recovery needs: initialised nodes, and every workload Ready.
type Recovery struct {
	Summary    string  `yaml:"summary" required:"true"`
	Controller Ref     `yaml:"controller" required:"true"`
	Checks     []Check `yaml:"checks"`
}

// Check is one statement about raw state. Exactly one field is set.
type Check struct {
	TaintedNodes *uint       `yaml:"taintedNodes"`
	PendingPods  *uint       `yaml:"pendingPods"`
	Event        *EventCheck `yaml:"event"`
	Log          *LogCheck   `yaml:"log"`
	Field        *FieldCheck `yaml:"field"`
	Pod          *FieldCheck `yaml:"pod"`
	Cloud        *CloudCheck `yaml:"cloud"`
}

// EventCheck wants an event about an object or one of its pods.
type EventCheck struct {
	Of       Ref    `yaml:"of" required:"true"`
	Reason   string `yaml:"reason" required:"true"`
	Contains string `yaml:"contains"`
}

// LogCheck wants a line in the current or previous log of one of a workload's pods.
type LogCheck struct {
	Of       Ref    `yaml:"of" required:"true"`
	Contains string `yaml:"contains" required:"true"`
}

// FieldCheck wants a value in an object, or in one of its pods.
type FieldCheck struct {
	Of         Ref    `yaml:"of" required:"true"`
	APIVersion string `yaml:"apiVersion"`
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
