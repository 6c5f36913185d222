package diagnose

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
)

// NodeIPMissing means that the CCM needs an address that its node gets only from the CCM.
const NodeIPMissing cause.ID = "node-ip-missing"

func init() {
	register(Rule{
		ID:   NodeIPMissing,
		What: "The CCM needs an address that the node lacks until it is initialised: --node-ip, or status.hostIP since Kubernetes 1.29.",
		Signs: `The kubelet cannot start its container, and says "host IP unknown", ` +
			"or the provider logs that the node has no provided address.",
		Remedy:  "Manual: give the kubelet --node-ip and clear the node's addresses, or stop the pod from asking for status.hostIP.",
		Example: "https://github.com/kubernetes/kubernetes/issues/125348",
		Traits: cause.Traits{
			Rank:       cause.RankStartUp + 5,
			Stage:      cause.Starting,
			Supersedes: []cause.ID{KubernetesAPIUnreachable},
			CanHeal:    true,
		},
		find:    eachClue(findNodeIPMissing),
		predict: eachSpec(predictNodeIPMissing),
	})
}

// A URL that was put together from an empty status.hostIP.
var urlWithoutHost = anyOf(`https?://:\d+`)

func findNodeIPMissing(v *view, c *clue) *finding {
	variables := variablesFromNodeAddress(c.containerSpec())
	hasEmptyHost := c.is(signatures.NetworkFailure) && urlWithoutHost.MatchString(c.text) && len(variables) > 0
	switch {
	case c.is(signatures.NodeIPMissing) && c.known.Origin == signatures.Log:
		return providerLacksNodeIP(v, c)
	case !c.is(signatures.NodeIPMissing) && !hasEmptyHost:
		return nil
	}

	asks := "status.hostIP or status.podIP"
	if len(variables) > 0 {
		asks = "the node's address in " + joinWords(variables)
	}
	summary := "it needs the address of " + c.nodeName() + ", which has none until it is initialised"
	f := c.manualFinding(summary, "Give the node its address first",
		"On "+c.nodeName()+", stop the kubelet and give it --node-ip with the node's address.",
		"The kubelet does not add to the addresses of a registered node, so clear them, and then start it: "+clearAddresses(c.pod),
		"Or stop its pod from asking for "+asks+". On the host's network of a control-plane node, 127.0.0.1 reaches the API server.")
	f.mayEditSpec = true
	return f
}

// clearAddresses is needed because a node without --node-ip registers with its host name as its one address.
func clearAddresses(pod *corev1.Pod) string {
	node := object.Ref{Kind: object.Node, Name: "NAME"}
	if pod != nil && pod.Spec.NodeName != "" {
		node.Name = pod.Spec.NodeName
	}
	return kubectl("patch", node, "--subresource=status", "--type=merge", "--patch", `{"status": {"addresses": null}}`)
}

func providerLacksNodeIP(v *view, c *clue) *finding {
	if !v.isAboutPendingNode(c) {
		return nil
	}
	node := v.subjectNode(c)
	f := c.manualFinding("its provider needs the --node-ip of "+node, "Give the node its address first",
		"On "+node+", give the kubelet --node-ip with the node's address, and restart it.")
	f.effect = noun(c.workload) + " cannot do its work"
	return f
}

// variablesFromNodeAddress names the variables that the kubelet fills with an address of the node.
func variablesFromNodeAddress(container *corev1.Container) []string {
	var names []string
	for _, variable := range container.Env {
		field := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{}).FieldRef
		if field != nil && (strings.HasPrefix(field.FieldPath, "status.hostIP") || strings.HasPrefix(field.FieldPath, "status.podIP")) {
			names = append(names, variable.Name)
		}
	}
	return names
}
