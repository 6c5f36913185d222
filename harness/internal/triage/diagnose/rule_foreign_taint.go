package diagnose

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// ForeignTaint means that another controller's start-up taint keeps pods out.
const ForeignTaint cause.ID = "foreign-taint"

func init() {
	register(Rule{
		ID:      ForeignTaint,
		What:    "A look-alike such as node.cluster.x-k8s.io/uninitialized keeps pods out. The CCM is not at fault.",
		Signs:   "A node has lost the cloud's taint and keeps another controller's start-up taint.",
		Remedy:  "Manual: check the controller that owns the taint.",
		Example: "https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/611",
		Traits: cause.Traits{
			Rank:                     cause.RankAfterInitialisation + 20,
			Stage:                    cause.AfterTaint,
			CanHeal:                  true,
			AllowsNodeInitialisation: true,
		},
		find: firstOf(wholeCluster(findForeignTaintOnNode), wholeCluster(findForeignTaintInText)),
	})
}

var startupTaintMention = regexp.MustCompile(`(?i)taints?:?\s+\{?([\w./-]*(?:uninitiali[sz]ed|unregistered)[\w-]*)`)

func findForeignTaintOnNode(v *view) *finding {
	for _, node := range v.KnownNodes {
		if ready.IsTainted(node) {
			continue
		}
		for _, taint := range node.Spec.Taints {
			if workloads.IsStartupTaint(taint) && taint.Effect != corev1.TaintEffectPreferNoSchedule {
				f := foreignTaint(taint)
				f.object = nodeRef(node)
				f.facts = fact("node "+node.Name, "has %s", taint.ToString())
				return f
			}
		}
	}
	return nil
}

// findForeignTaintInText goes by a mere mention, so it gives way to any cause that blocks sooner.
func findForeignTaintInText(v *view) *finding {
	if v.showsNodes() || v.taintMentioned || len(v.findings) > 0 {
		return nil
	}
	line := v.findMention(startupTaintMention.MatchString)
	if line == "" {
		return nil
	}
	key := startupTaintMention.FindStringSubmatch(line)[1]
	f := foreignTaint(corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule})
	f.facts = fact("scheduler", "%s", line)
	f.likely = true
	return f
}

func foreignTaint(taint corev1.Taint) *finding {
	step := "Read the log of the controller that owns " + taint.Key + "; it removes the taint once it has matched the node."
	if strings.HasPrefix(taint.Key, "node.cluster.x-k8s.io/") {
		step = "Cluster API removes it once a Machine has the node's providerID. " +
			"On the management cluster, compare: kubectl get machines -A -o wide"
	}
	return &finding{
		summary: "the taint " + taint.Key + " is not the cloud controller manager's to remove",
		fixes:   []cause.Fix{manual("See to the controller that owns the taint", step)},
		detail:  cause.Detail{Taints: []corev1.Taint{taint}},
	}
}
