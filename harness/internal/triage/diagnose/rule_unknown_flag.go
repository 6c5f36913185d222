package diagnose

import (
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// UnknownFlag means that the controller rejects one of its flags.
const UnknownFlag cause.ID = "unknown-flag"

func init() {
	register(Rule{
		ID:      UnknownFlag,
		What:    "The controller is given a flag that its version has removed, such as --port.",
		Signs:   `It exits with "unknown flag".`,
		Remedy:  "Automatic: drop that flag. As a workaround, pin the release before this one.",
		Example: "https://github.com/kubernetes-sigs/cloud-provider-azure/issues/3993",
		Traits:  cause.Traits{Rank: cause.RankStartUp + 20, Stage: cause.Starting},
		find:    eachClue(findUnknownFlag),
		predict: eachSpec(predictUnknownFlag),
	})
}

func findUnknownFlag(_ *view, c *clue) *finding {
	flag := c.known.Group("flag")
	if !c.is(signatures.UnknownFlag) || flag == "" || c.wasSurvived() {
		return nil
	}
	if hasOneHyphen(c) {
		return c.withAdvice(singleHyphen(flag))
	}
	if isUnsplit(c) {
		return unsplitFlag(c.workload, flag)
	}
	return c.withAdvice(removedFlag(flag))
}

// hasOneHyphen reports whether the parser has read a long flag as a row of letters. The program may well have that flag.
func hasOneHyphen(c *clue) bool { return c.known.Group("oneHyphen") != "" }

func predictUnknownFlag(v *view, w *workload) []*finding {
	if w.Role != workloads.CloudController {
		return nil
	}
	var found []*finding
	container := w.MainContainer()
	for _, flag := range podflags.Flags(container) {
		verdict := v.libraryVersion().Flag(flag)
		if !verdict.Rejected {
			continue
		}
		f := removedFlag(flag)
		f.detail.Container = container.Name
		f.detail.Field = argumentField(w, container, "--"+flag)
		v.addLibraryVerdict(f, "--"+flag, verdict)
		found = append(found, f)
	}
	return slices.Concat(found, v.predictSingleHyphens(w), predictUnsplitFlags(w))
}

func removedFlag(flag string) *finding {
	return &finding{
		summary: "this version has no flag --" + flag,
		fixes:   []cause.Fix{{ID: cause.DropFlag, Summary: "Drop the flag --" + flag}, pinOlderVersion},
		detail:  cause.Detail{Flag: flag},
	}
}

// singleHyphen is a long flag that was written with one hyphen. Dropping it would lose the setting.
func singleHyphen(flag string) *finding {
	fix := manual("Write it with two hyphens", "Write --"+flag+" in place of -"+flag+".")
	return &finding{summary: "this version has no flag -" + flag, fixes: []cause.Fix{fix}}
}
