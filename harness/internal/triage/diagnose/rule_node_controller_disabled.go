package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	disabledNotice     = logSign(`"cloud-node(-controller)?" is disabled`)
	nodeManagerMention = regexp.MustCompile(`node-manager`)
)

var nodeControllerDisabled = &Rule{
	ID:      cause.NodeControllerDisabled,
	What:    "--controllers leaves the node controller off, and nothing else does its job.",
	Signs:   "Nodes are tainted, every CCM has the node controller off, and there is no node manager.",
	Remedy:  "Automatic: add the node controller, and leave the others as they are.",
	Example: "https://github.com/stackitcloud/cloud-provider-stackit/pull/1517",
	stage:   working,
	find: eachSuspect(func(v *view, w *workload) *finding {
		if w.role != cloudController || (len(v.nodes) > 0 && len(v.tainted) == 0) || loadBalancerOnlyWords.in(w.ref.Name) ||
			slices.ContainsFunc(v.initialisers(), func(other *workload) bool { return other != w }) {
			return nil
		}
		f := &finding{
			summary: "--controllers leaves the node controller off", effect: w.noun() + " would never initialise a node", permanent: true, unsure: !v.Whole,
			clue:  find(w.clues, func(c *clue) bool { return c.shows(disabledNotice) }),
			fixes: []cause.Fix{{ID: cause.EnableNodeController, Summary: "Add the node controller to --controllers"}},
		}
		container := w.container("")
		entries := podflags.Controllers(container)
		if podflags.NodeControllerOff(container) {
			f.facts, f.detail.Container = fact("spec", "--controllers=%s", strings.Join(entries, ",")), container.Name
			f.detail.Field = w.wordField(container, "-controllers")
		} else if f.clue == nil {
			return nil
		}
		// Turning just this one off is how a node manager is made room for, and one may be out of sight.
		onPurpose := slices.Contains(entries, "*") || v.mention(nodeManagerMention) != ""
		if onPurpose && !v.showsSystemWorkloads() {
			return nil
		}
		return f
	}),
}
