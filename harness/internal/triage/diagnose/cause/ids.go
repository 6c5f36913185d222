// Package cause is the vocabulary that detection, remediation and reports share.
package cause

import "slices"

// ID names a cause. The ids are part of the command's interface.
type ID string

// The catalogue.
const (
	AdmissionRejected      ID = "admission-rejected"
	CCMNotInstalled        ID = "ccm-not-installed"
	CloudAPIUnreachable    ID = "cloud-api-unreachable"
	CloudConfigInvalid     ID = "cloud-config-invalid"
	CNIDeadlock            ID = "cni-deadlock"
	CNINotReady            ID = "cni-not-ready"
	ConfigObjectMissing    ID = "config-object-missing"
	ControllerCrashing     ID = "controller-crashing"
	DNSDeadlock            ID = "dns-deadlock"
	ForeignTaint           ID = "foreign-taint"
	HostFileMissing        ID = "host-file-missing"
	ImageNotFound          ID = "image-not-found"
	ImagePullFailed        ID = "image-pull-failed"
	ImageWrongArchitecture ID = "image-wrong-architecture"
	InstanceNotFound       ID = "instance-not-found"
	InsufficientResources  ID = "insufficient-resources"
	LoadBalancerNoTargets  ID = "load-balancer-no-targets"
	MissingToleration      ID = "missing-toleration"
	NodeControllerDisabled ID = "node-controller-disabled"
	NodeIPMismatch         ID = "node-ip-mismatch"
	NodeNeverInitialized   ID = "node-never-initialized"
	NodeSelectorMismatch   ID = "node-selector-mismatch"
	PortInUse              ID = "port-in-use"
	ProbeMisconfigured     ID = "probe-misconfigured"
	ProviderIDInvalid      ID = "provider-id-invalid"
	RBACDenied             ID = "rbac-denied"
	RolloutBlocked         ID = "rollout-blocked"
	RoutesNotConfigured    ID = "routes-not-configured"
	UnknownCloudProvider   ID = "unknown-cloud-provider"
	UnknownFeatureGate     ID = "unknown-feature-gate"
	UnknownFlag            ID = "unknown-flag"
	WrongEntrypoint        ID = "wrong-entrypoint"
)

// blockingOrder follows a controller's life: what comes earlier hides what comes later.
var blockingOrder = slices.Concat(
	[]ID{CCMNotInstalled, AdmissionRejected},
	[]ID{NodeSelectorMismatch, MissingToleration, InsufficientResources, RolloutBlocked, CNIDeadlock, CNINotReady},
	[]ID{HostFileMissing, ConfigObjectMissing},
	[]ID{ImageNotFound, ImagePullFailed, ImageWrongArchitecture},
	[]ID{WrongEntrypoint, UnknownFlag, UnknownFeatureGate, UnknownCloudProvider, PortInUse},
	[]ID{DNSDeadlock, CloudAPIUnreachable, CloudConfigInvalid, RBACDenied, ProbeMisconfigured, ControllerCrashing},
	[]ID{NodeControllerDisabled, ProviderIDInvalid, InstanceNotFound, NodeIPMismatch, NodeNeverInitialized},
	[]ID{RoutesNotConfigured, ForeignTaint, LoadBalancerNoTargets},
)

// Rank is lower for a cause that blocks sooner.
func (id ID) Rank() int { return slices.Index(blockingOrder, id) }

// IDs lists the catalogue, with what blocks first at the front.
func IDs() []string {
	ids := make([]string, len(blockingOrder))
	for i, id := range blockingOrder {
		ids[i] = string(id)
	}
	return ids
}
