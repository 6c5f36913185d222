package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// InvalidFlagValue means that the controller has a flag, and refuses the value that it is given.
const InvalidFlagValue cause.ID = "invalid-flag-value"

func init() {
	register(Rule{
		ID:      InvalidFlagValue,
		What:    "The flag exists and its value is refused, such as the lock kind configmapsleases or an unknown controller.",
		Signs:   `It exits with "invalid argument", or with the library's own words for that value.`,
		Remedy:  "Automatic for a removed kind of lock: drop the flag. Otherwise manual, or drop the flag for its default.",
		Traits:  cause.Traits{Rank: cause.RankStartUp + 35, Stage: cause.Starting},
		find:    eachClue(findInvalidFlagValue),
		predict: eachSpec(predictInvalidFlagValue),
	})
}

// Leases are the only kind of lock left, so dropping this flag chooses nothing in the operator's place.
const lockFlag = "leader-elect-resource-lock"

func findInvalidFlagValue(_ *view, c *clue) *finding {
	if !c.is(signatures.InvalidFlagValue) || c.wasSurvived() {
		return nil
	}
	byHand := giveAcceptedValue(c.workload, "Its --help lists the values.")
	flag := cmp.Or(c.known.Group("flag"), strings.TrimPrefix(c.known.SettingName(), "--"))
	if flag == "" {
		return c.withAdvice(&finding{summary: "this version refuses the value of one of its flags", fixes: []cause.Fix{byHand}})
	}
	if f := findShellValue(c, flag); f != nil {
		return f
	}
	return c.withAdvice(refusedValue(flag, c.known.Group("value"), byHand))
}

func predictInvalidFlagValue(v *view, w *workload) []*finding {
	if w.Role != workloads.CloudController {
		return nil
	}
	container := w.MainContainer()
	library := v.libraryVersion()
	values := slices.Concat(
		judgeLock(library, container),
		judgeControllers(library, container),
		judgeValuesApart(library, container),
		judgeMalformedGates(library, container),
		judgeSharedPort(library, container),
	)
	miswritten := predictShellValues(w)
	var found []*finding
	for _, judged := range values {
		isMiswritten := slices.ContainsFunc(miswritten, func(f *finding) bool { return f.detail.Flag == judged.flag })
		if !judged.verdict.Rejected || isMiswritten {
			continue
		}
		f := refusedValue(judged.flag, judged.value, giveAcceptedValue(w, judged.advice))
		f.detail.Container = container.Name
		f.detail.Field = argumentField(w, container, "--"+judged.flag)
		v.addLibraryVerdict(f, judged.what, judged.verdict)
		found = append(found, f)
	}
	return append(found, miswritten...)
}

func giveAcceptedValue(w *workload, advice string) cause.Fix {
	return manual("Give the flag a value that this version accepts", advice, editStep(w))
}

// refusedValue takes an empty value if it is not known.
func refusedValue(flag, value string, byHand cause.Fix) *finding {
	f := &finding{summary: "this version refuses the value of --" + flag, detail: cause.Detail{Flag: flag}}
	if value != "" {
		f.summary = fmt.Sprintf("this version refuses %q in --%s", value, flag)
	}
	drop := cause.Fix{ID: cause.DropFlag, Summary: "Drop the flag --" + flag + ", so that it has its default"}
	f.fixes = []cause.Fix{byHand, drop}
	if flag == lockFlag {
		f.fixes = []cause.Fix{drop, byHand}
	}
	return f
}
