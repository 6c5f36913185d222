package diagnose

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// This file finds pods in manifests that need their node's address. Without --node-ip, a node has none until it is initialised.
// The kubelet then refuses to create a container that asks for status.hostIP or status.hostIPs.
// On the host's network, status.podIP and status.podIPs are empty, and the container starts.

// An addressUse is a variable that the kubelet fills with an address.
type addressUse struct {
	container      *corev1.Container
	variable, path string
	field          object.Field
}

// predictNodeIPMissing gives no error, because any installer may add --node-ip.
func predictNodeIPMissing(v *view, w *workload) []*finding {
	node := v.nodeWithoutAddress(w)
	if node == nil || !v.mustRunOnTaintedNode(w) {
		return nil
	}
	if uses := addressUses(w, "status.hostIP"); len(uses) > 0 {
		return asList(v.lacksAddress(uses[0], node, "it cannot start unless the kubelet has --node-ip, as it asks for "+uses[0].path))
	}
	uses := addressUses(w, "status.podIP")
	if len(uses) == 0 || !w.Spec.HostNetwork {
		return nil
	}
	use := uses[max(0, slices.IndexFunc(uses, addressUse.isReferredTo))]
	f := v.lacksAddress(use, node, use.variable+" is empty unless the kubelet has --node-ip, as it comes from "+use.path)
	f.note = !use.isReferredTo()
	return asList(f)
}

func (v *view) lacksAddress(use addressUse, node *corev1.Node, summary string) *finding {
	fix := manual("Do without the address, or give the node one",
		"Take "+use.variable+" out. To listen, use 0.0.0.0 or 127.0.0.1; on a control-plane node, 127.0.0.1 reaches the API server.",
		"Or have the installer give --node-ip to the kubelet of every node that may run it.")
	return &finding{
		summary: summary,
		facts:   fact(v.install.Profile.Name, "the node %s has no address until it is initialised", node.Name),
		fixes:   []cause.Fix{fix},
		detail:  cause.Detail{Container: use.container.Name, Field: use.field},
		warning: true,
	}
}

// nodeWithoutAddress returns a node that would run a workload and has no --node-ip, or nil.
func (v *view) nodeWithoutAddress(w *workload) *corev1.Node {
	p := v.placementOf(w)
	if p == nil {
		return nil
	}
	nodes := p.Tolerated
	if len(nodes) == 0 {
		nodes = p.Selected
	}
	return lists.Find(nodes, v.install.lacksNodeIP)
}

// addressUses lists the variables that come from a field or its plural, in the containers without which a workload does nothing.
func addressUses(w *workload, path string) []addressUse {
	needed := []*corev1.Container{w.MainContainer()}
	for i := range w.Spec.InitContainers {
		needed = append(needed, &w.Spec.InitContainers[i])
	}
	var uses []addressUse
	for _, container := range needed {
		for i, variable := range container.Env {
			source := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{}).FieldRef
			if source != nil && strings.HasPrefix(source.FieldPath, path) {
				uses = append(uses, addressUse{container, variable.Name, source.FieldPath, containerField(w, container, "env", i)})
			}
		}
	}
	return uses
}

// isReferredTo reports whether the variable goes into the command line or another variable, or is one that client-go reads.
func (u addressUse) isReferredTo() bool {
	texts := slices.Concat(u.container.Command, u.container.Args)
	for _, variable := range u.container.Env {
		texts = append(texts, variable.Value)
	}
	text := strings.Join(texts, " ")
	isInText := func(start string) bool { return strings.Contains(text, start+u.variable) }
	return u.variable == "KUBERNETES_SERVICE_HOST" || slices.ContainsFunc([]string{"$(", "${", "$"}, isInText)
}
