package diagnose

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var rejectedFlag = logSign(`(?:unknown flag|flag provided but not defined): --?([\w.-]*\w)`)

var unknownFlag = &Rule{
	ID:      cause.UnknownFlag,
	What:    "The controller is given a flag that its version has removed, such as --port.",
	Signs:   `It exits with "unknown flag".`,
	Remedy:  "Automatic: drop that flag. As a workaround, pin the release before this one.",
	Example: "https://github.com/kubernetes-sigs/cloud-provider-azure/issues/3993",
	stage:   starting,
	find: eachClue(func(_ *view, c *clue) *finding {
		groups := c.match(rejectedFlag)
		if groups == nil || c.survived() {
			return nil
		}
		return removedFlag(groups[1])
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		if w.role != cloudController {
			return nil
		}
		var found []*finding
		c := w.container("")
		for _, flag := range podflags.Flags(c) {
			f := removedFlag(flag)
			f.detail.Container, f.detail.Field = c.Name, w.wordField(c, "--"+flag)
			found = append(found, v.judgeByLibrary("--"+flag, func(version upstream.Version) upstream.Verdict { return version.Flag(flag) }, f)...)
		}
		return found
	}),
}

func removedFlag(flag string) *finding {
	return &finding{
		summary: "this version has no flag --" + flag, permanent: true, detail: cause.Detail{Word: flag},
		fixes: []cause.Fix{{ID: cause.DropFlag, Summary: "Drop the flag --" + flag}, pinOlderVersion},
	}
}
