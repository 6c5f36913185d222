package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	rejectedProviderID = logSign(`(?i)provider[ _-]?id.{0,120}(invalid|malformed|not valid|unexpected|(does not|doesn't|did not|didn't) (have|match|start|contain)|(must|should) (start|begin|be)|missing prefix)|` +
		`(invalid|malformed|unexpected|unsupported|missing prefix|(failed|unable) to (parse|split)|error (parsing|splitting)).{0,60}provider[ _-]?id|invalid format for \w+ instance`)
	// A node has none until it is initialised, so this is a consequence.
	emptyProviderID = regexp.MustCompile(`providerID=""|empty ""|://\)?:\s*("|$)`)
	// k3s and RKE2 hand these out from the controller that they have built in.
	builtInSchemes = []string{"k3s", "rke2"}
)

var providerIDInvalid = &Rule{
	ID:      cause.ProviderIDInvalid,
	What:    "A node has a foreign or malformed providerID, such as k3s://…. The field cannot be changed.",
	Signs:   "The CCM logs that it cannot parse the providerID, or a node has one from k3s or RKE2 although another CCM is installed.",
	Remedy:  "Manual: stop what set it, delete the Node, and let the kubelet register again.",
	Example: "https://github.com/k3s-io/k3s/issues/1049",
	stage:   working,
	find: firstOf(
		eachClue(func(v *view, c *clue) *finding {
			if !c.of.talksToCloud() || !c.shows(rejectedProviderID) || emptyProviderID.MatchString(c.text) {
				return nil
			}
			node := v.nodeNamedIn(c.text)
			return &finding{summary: "it rejects the providerID of " + nameOr(node, "a node"), permanent: node != nil && ready.IsTainted(node), fixes: replaceProviderID(node)}
		}),
		once(func(v *view) *finding {
			nodes := filter(v.nodes, func(node *corev1.Node) bool {
				scheme, _, _ := strings.Cut(node.Spec.ProviderID, "://")
				return slices.Contains(builtInSchemes, scheme)
			})
			foreign := find(v.initialisers(), func(w *workload) bool {
				provider, _ := podflags.Value(w.container(""), "cloud-provider")
				return !words(builtInSchemes).in(provider, w.container("").Image)
			})
			if len(nodes) == 0 || foreign == nil {
				return nil
			}
			return &finding{
				object: nodeRef(nodes[0]), summary: "a built-in controller gave " + describeNodes(nodes) + " a providerID that is not the cloud's",
				effect: foreign.ref.Name + " cannot match the node to an instance", permanent: true, unsure: true,
				facts: fact("node "+nodes[0].Name, "providerID: %s", nodes[0].Spec.ProviderID), fixes: replaceProviderID(nodes[0]),
			}
		}),
	),
}

func replaceProviderID(node *corev1.Node) []cause.Fix {
	return []cause.Fix{manual("Let the node register again, without that providerID",
		slices.Concat([]string{"Remove the kubelet's --provider-id, or restart k3s or RKE2 with --disable-cloud-controller."}, registerAgain(node))...)}
}

func registerAgain(node *corev1.Node) []string {
	return []string{
		"Stop the kubelet, and run: " + kubectl("delete", object.Ref{Kind: object.Node, Name: nameOr(node, "NODE")}),
		"Start the kubelet. The node registers anew, without the labels that were added to it later.",
	}
}

func nameOr(node *corev1.Node, fallback string) string {
	if node == nil {
		return fallback
	}
	return node.Name
}

// nodeNamedIn returns the node that a line is about, or nil.
func (v *view) nodeNamedIn(text string) *corev1.Node {
	fields := strings.FieldsFunc(text, func(r rune) bool { return r != '-' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return find(v.nodes, func(node *corev1.Node) bool { return slices.Contains(fields, node.Name) })
}

// isAboutPendingNode is false for a line about a node that has been initialised since.
func (v *view) isAboutPendingNode(c *clue) bool {
	node := v.nodeNamedIn(c.text)
	return c.of.talksToCloud() && (node == nil || ready.IsTainted(node))
}
