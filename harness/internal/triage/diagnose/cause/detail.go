package cause

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	podsecurity "k8s.io/pod-security-admission/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
)

// Detail is what a fix or a replay has to know of a cause. Each cause sets the fields that concern it.
type Detail struct {
	Container string
	Volume    string
	// Field is the part of the object that is at fault.
	Field object.Field
	// FieldIn is the object that has Field, if that is not the cause's own. The cause's patch is then for that object.
	FieldIn object.Ref
	// Doubt says what speaks against the workload being this cluster's CCM, if anything does.
	Doubt string

	// Flag is a flag that the controller rejects, without its dashes.
	Flag string
	// FeatureGate is a gate that the controller rejects.
	FeatureGate string
	// Provider is a provider's name that the controller does not know.
	Provider string
	// Image is an image that the node cannot pull or run.
	Image string
	// HostPath is a path that the node lacks.
	HostPath string
	// WantsDirectory means that HostPath has to be a directory, and not a file.
	WantsDirectory bool
	// Resource is an API resource that the controller may not use.
	Resource string
	// Refused is the call that was forbidden, and Wanted is all that a fix may grant the workload's account.
	Refused podrefs.Permission
	Wanted  []podrefs.Permission

	// MayLackDualStack means that the controller may refuse a pod range that has both IP families.
	MayLackDualStack bool

	// Taints are those that keep pods out.
	Taints []corev1.Taint
	// Relabel maps a node label that the workload asks for to the one that nodes have.
	Relabel map[string]Label
	// Requests are the lower requests with which a pod would fit, by the name of their container.
	Requests map[string]corev1.ResourceList
	// PodSecurity is the level that has refused a pod.
	PodSecurity podsecurity.LevelVersion
	// Nodes are those that should take a load balancer's traffic.
	Nodes []string

	// Settings are the places that may hold a wrong setting, and Setting names the one that the evidence points to, if it does.
	Settings []Setting
	Setting  string
	// EarlierTemplate is that of the revision to go back to.
	EarlierTemplate *corev1.PodTemplateSpec

	// Config is a missing Secret or ConfigMap, and Key the key wanted from it.
	Config object.Ref
	Key    string
	// LacksOnlyKey means that Config exists, without Key.
	LacksOnlyKey bool
	// HoldsOldValue means that the key was deleted after the pods had read it.
	HoldsOldValue bool
}

// Label is a key and its value.
type Label struct{ Key, Value string }

// Subject is the flag, gate, provider, image, path or resource at fault. It tells two causes of one id on one object apart.
func (d Detail) Subject() string {
	return cmp.Or(d.Flag, d.FeatureGate, d.Provider, d.Image, d.HostPath, d.Resource)
}
