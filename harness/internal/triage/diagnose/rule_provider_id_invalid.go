package diagnose

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// ProviderIDInvalid means that a node has a providerID that the CCM cannot use.
const ProviderIDInvalid cause.ID = "provider-id-invalid"

func init() {
	register(Rule{
		ID:      ProviderIDInvalid,
		What:    "A node has a foreign or malformed providerID, such as k3s://…. The field cannot be changed.",
		Signs:   "The CCM logs that it cannot parse the providerID, or a node has one from k3s or RKE2 although another CCM is installed.",
		Remedy:  "Manual: stop what set it, delete the Node, and let the kubelet register again.",
		Example: "https://github.com/k3s-io/k3s/issues/1049",
		Traits: cause.Traits{
			Rank:       cause.RankNodes + 20,
			Stage:      cause.Running,
			Supersedes: []cause.ID{CloudConfigInvalid, InstanceNotFound},
			CanHeal:    true,
		},
		find: firstOf(eachClue(findRejectedProviderID), wholeCluster(findBuiltInProviderID)),
	})
}

var (
	rejectedProviderID = inLog(
		`(?i)provider[ _-]?id.{0,120}(invalid|malformed|not valid|unexpected|`+
			`(does not|doesn't|did not|didn't) (have|match|start|contain)|(must|should) (start|begin|be)|missing prefix)`,
		`(invalid|malformed|unexpected|unsupported|missing prefix|`+
			`(failed|unable) to (parse|split)|error (parsing|splitting)).{0,60}provider[ _-]?id`,
		`invalid format for \w+ instance`,
	)
	// A node has none until it is initialised, so this is a consequence.
	emptyProviderID = anyOf(`providerID=""`, `empty ""`, `://\)?:\s*("|$)`)
	// k3s and RKE2 hand these out from the controller that they have built in.
	builtInSchemes = workloads.Words{"k3s", "rke2"}
)

func findRejectedProviderID(v *view, c *clue) *finding {
	if !c.workload.TalksToCloud() || !c.shows(rejectedProviderID) || emptyProviderID.MatchString(c.text) {
		return nil
	}
	node := v.nodeNamedIn(c.text)
	return &finding{
		summary:   "it rejects the providerID of " + nameOr(node, "a node"),
		fixes:     []cause.Fix{reregisterNodeFix(node)},
		permanent: node != nil && ready.IsTainted(node),
	}
}

func findBuiltInProviderID(v *view) *finding {
	nodes := lists.Filter(v.KnownNodes, hasBuiltInProviderID)
	ccm := lists.Find(v.initialisers(), isCloudsOwnCCM)
	if len(nodes) == 0 || ccm == nil {
		return nil
	}
	node := nodes[0]
	return &finding{
		object:    nodeRef(node),
		summary:   "a built-in controller gave " + describeNodes(nodes) + " a providerID that is not the cloud's",
		effect:    ccm.Ref.Name + " cannot match the node to an instance",
		facts:     fact("node "+node.Name, "providerID: %s", node.Spec.ProviderID),
		fixes:     []cause.Fix{reregisterNodeFix(node)},
		likely:    true,
		permanent: true,
	}
}

func hasBuiltInProviderID(node *corev1.Node) bool {
	scheme, _, _ := strings.Cut(node.Spec.ProviderID, "://")
	return slices.Contains(builtInSchemes, scheme)
}

// isCloudsOwnCCM is false for RKE2's built-in controller, which runs as a pod.
func isCloudsOwnCCM(w *workload) bool {
	container := w.MainContainer()
	provider, _ := podflags.Value(container, "cloud-provider")
	return !builtInSchemes.In(provider, container.Image)
}

// reregisterNodeFix takes a nil node where it is not known which one is meant.
func reregisterNodeFix(node *corev1.Node) cause.Fix {
	ref := object.Ref{Kind: object.Node, Name: nameOr(node, "NODE")}
	return manual("Let the node register again, without that providerID",
		"Remove the kubelet's --provider-id, or restart k3s or RKE2 with --disable-cloud-controller.",
		"Stop the kubelet, and run: "+kubectl("delete", ref),
		"Start the kubelet. The node registers anew, without the labels that were added to it later.")
}
