package diagnose

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var unrecognisedGate = logSign(`unrecognized feature gate: ?"?(\w+)|cannot set feature gate (\w+) to \w+, feature is locked`)

var unknownFeatureGate = &Rule{
	ID:      cause.UnknownFeatureGate,
	What:    "The controller is given a feature gate that its version has removed.",
	Signs:   `It exits with "unrecognized feature gate", or with a gate that is locked to its other value.`,
	Remedy:  "Automatic: drop that gate. As a workaround, pin the release before this one.",
	Example: "https://github.com/kube-hetzner/terraform-hcloud-kube-hetzner/issues/311",
	stage:   starting,
	find: eachClue(func(_ *view, c *clue) *finding {
		groups := c.match(unrecognisedGate)
		if groups == nil || c.survived() {
			return nil
		}
		return removedGate(groups[1] + groups[2])
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		if w.role != cloudController {
			return nil
		}
		var found []*finding
		c := w.container("")
		for _, gate := range podflags.Gates(c) {
			f := removedGate(gate.Name)
			f.detail.Container, f.detail.Field = c.Name, w.wordField(c, gate.Name)
			judge := func(version upstream.Version) upstream.Verdict { return version.Gate(gate.Name, gate.On) }
			found = append(found, v.judgeByLibrary("the feature gate "+gate.Name, judge, f)...)
		}
		return found
	}),
}

func removedGate(gate string) *finding {
	return &finding{
		summary: "this version does not accept the feature gate " + gate, permanent: true, detail: cause.Detail{Word: gate},
		fixes: []cause.Fix{{ID: cause.DropGate, Summary: "Drop the gate " + gate}, pinOlderVersion},
	}
}

var pinOlderVersion = cause.Fix{ID: cause.PinOlderVersion, Summary: "As a workaround, pin the release before this one"}
