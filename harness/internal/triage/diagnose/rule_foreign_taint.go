package diagnose

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	lookAlikeTaint = regexp.MustCompile(`uninitiali[sz]ed|unregistered`)
	lookAlikeNamed = regexp.MustCompile(`(?i)taints?:?\s+\{?([\w./-]*(?:uninitiali[sz]ed|unregistered)[\w-]*)`)
)

var foreignTaint = &Rule{
	ID:      cause.ForeignTaint,
	What:    "A look-alike such as node.cluster.x-k8s.io/uninitialized keeps pods out. The CCM is innocent.",
	Signs:   "A node has lost the cloud's taint and keeps another controller's start-up taint.",
	Remedy:  "Manual: see to the controller that owns the taint.",
	Example: "https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/611",
	stage:   afterwards,
	find: once(func(v *view) *finding {
		for _, node := range v.nodes {
			taint := find(node.Spec.Taints, func(taint corev1.Taint) bool {
				return lookAlikeTaint.MatchString(taint.Key) && taint.Effect != corev1.TaintEffectPreferNoSchedule
			})
			if taint.Key != "" && !ready.IsTainted(node) {
				f := othersTaint(taint)
				f.object, f.facts = nodeRef(node), fact("node "+node.Name, "has %s", taint.ToString())
				return f
			}
		}
		line := v.mention(lookAlikeNamed)
		if len(v.nodes) > 0 || v.taintMentioned || line == "" || len(v.findings) > 0 {
			return nil
		}
		f := othersTaint(corev1.Taint{Key: lookAlikeNamed.FindStringSubmatch(line)[1], Effect: corev1.TaintEffectNoSchedule})
		f.facts, f.unsure = fact("scheduler", "%s", line), true
		return f
	}),
}

func othersTaint(taint corev1.Taint) *finding {
	step := "Read the log of the controller that owns " + taint.Key + "; it removes the taint once it has matched the node."
	if strings.HasPrefix(taint.Key, "node.cluster.x-k8s.io/") {
		step = "Cluster API removes it once a Machine has the node's providerID. On the management cluster, compare: kubectl get machines -A -o wide"
	}
	return &finding{
		summary: "the taint " + taint.Key + " is not the cloud controller manager's to remove",
		detail:  cause.Detail{Taints: []corev1.Taint{taint}},
		fixes:   []cause.Fix{manual("See to the controller that owns the taint", step)},
	}
}
