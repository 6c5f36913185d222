package diagnose

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// NodeControllerDisabled means that the CCM runs without the controller that initialises nodes.
const NodeControllerDisabled cause.ID = "node-controller-disabled"

func init() {
	register(Rule{
		ID:      NodeControllerDisabled,
		What:    "--controllers leaves the node controller off, and nothing else does its job.",
		Signs:   "Every CCM has the node controller off, and there is no node manager. It is a warning while no node is tainted.",
		Remedy:  "Automatic: add the node controller, and leave the others as they are.",
		Example: "https://github.com/stackitcloud/cloud-provider-stackit/pull/1517",
		Traits:  cause.Traits{Rank: cause.RankNodes + 10, Stage: cause.Running},
		find:    eachSuspect(findNodeControllerDisabled),
	})
}

var nodeControllerOffNotice = inLog(`"cloud-node(-controller)?" is disabled`)

func findNodeControllerDisabled(v *view, w *workload) *finding {
	if w.Role != workloads.CloudController || w.IsLoadBalancerOnly() || v.isForLifecycleAlone(w) {
		return nil
	}
	// Where nodes have been initialised, a CCM that does not show here may have done it.
	hasInitialisedNodes := v.Bootstrapped || v.IsGrowing
	if hasInitialisedNodes && (v.MayHaveHiddenCCM() || !v.showsSystemWorkloads()) {
		return nil
	}
	if v.showsOnlyUntaintedNodes() && !v.Bootstrapped {
		return nil
	}
	if slices.ContainsFunc(v.initialisers(), func(other *workload) bool { return other != w }) {
		return nil
	}
	container := w.MainContainer()
	isOffInSpec := podflags.NodeControllerOff(container)
	notice := v.findClue(w, nodeControllerOffNotice)
	if !isOffInSpec && notice == nil {
		return nil
	}

	// Turning off just this controller makes room for a node manager, and one may be out of sight.
	controllers := podflags.Controllers(container)
	namesNodeManager := func(line string) bool { return strings.Contains(line, "node-manager") }
	seemsOnPurpose := slices.Contains(controllers, "*") || v.findMention(namesNodeManager) != ""
	if seemsOnPurpose && !v.showsSystemWorkloads() {
		return nil
	}

	f := &finding{
		summary: "--controllers leaves the node controller off",
		effect:  noun(w) + " would never initialise a node",
		clue:    notice,
		fixes:   []cause.Fix{{ID: cause.EnableNodeController, Summary: "Add the node controller to --controllers"}},
		likely:  !v.Whole || hasInitialisedNodes,
		warning: hasInitialisedNodes,
	}
	if isOffInSpec {
		f.facts = fact("spec", "--controllers=%s", strings.Join(controllers, ","))
		f.detail = cause.Detail{Container: container.Name, Field: argumentField(w, container, "-controllers")}
	}
	return f
}
