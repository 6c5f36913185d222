package diagnose

import (
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// This file words the findings on arguments that are written as for a shell, where none runs.
// They hold for any version. None quotes a value, in which there may be a credential.

func writeAsOneFlag(w *workload, flag string) cause.Fix {
	return manual("Write each flag as an argument of its own, with no quotes or spaces",
		"No shell splits or unquotes a container's arguments. Write --"+flag+"=VALUE as one entry of the list.",
		editStep(w))
}

// unsplitFlag offers no dropping of the flag, which the program may well have.
func unsplitFlag(w *workload, flag string) *finding {
	return &finding{
		summary: "it takes --" + flag + ", the space after it and the rest of that argument for the name of a flag",
		fixes:   []cause.Fix{writeAsOneFlag(w, flag)},
	}
}

func shellValue(w *workload, value podflags.ShellValue) *finding {
	f := &finding{
		summary: "the quotes or spaces around the value of --" + value.Flag + " are part of it",
		fixes:   []cause.Fix{writeAsOneFlag(w, value.Flag)},
	}
	if value.Swallowed != "" {
		f.summary = "the value of --" + value.Flag + " goes on with further flags in the same argument"
	}
	return f
}

// isUnsplit reports whether the flag that a clue calls unknown has more than its name in its argument.
// The line decides only if the arguments are not known, since other text may follow the flag there.
func isUnsplit(c *clue) bool {
	container := c.containerSpec()
	if len(podflags.Arguments(container)) == 0 {
		return c.known.Group("unsplit") != ""
	}
	return slices.Contains(podflags.UnsplitFlags(container), c.known.Group("flag"))
}

// findShellValue returns nil unless the spec shows that a flag's value was refused for the way that it is written.
func findShellValue(c *clue, flag string) *finding {
	for _, value := range podflags.ShellValues(c.containerSpec()) {
		if value.Flag == flag && !upstream.UndoesShellValue(flag, value.Text) {
			f := shellValue(c.workload, value)
			f.detail.Flag = flag
			return f
		}
	}
	return nil
}

func predictUnsplitFlags(w *workload) []*finding {
	var found []*finding
	for _, flag := range podflags.UnsplitFlags(w.MainContainer()) {
		found = append(found, inArgument(w, flag, unsplitFlag(w, flag)))
	}
	return found
}

// predictShellValues leaves --cloud-provider to its own rule. Where any text may do as a value, it only warns of a flag that is lost.
func predictShellValues(w *workload) []*finding {
	var found []*finding
	for _, value := range podflags.ShellValues(w.MainContainer()) {
		isRefused := upstream.RefusesShellValue(value.Flag, value.Text)
		losesFlag := upstream.IsCommonFlag(value.Swallowed)
		if value.Flag == "cloud-provider" || (!isRefused && !losesFlag) {
			continue
		}
		f := inArgument(w, value.Flag, shellValue(w, value))
		f.detail.Flag = value.Flag
		f.warning = !isRefused
		found = append(found, f)
	}
	return found
}

// inArgument places a finding on manifests. It is only likely, since an image's entrypoint may be a script that splits its arguments.
func inArgument(w *workload, flag string, f *finding) *finding {
	container := w.MainContainer()
	f.facts = fact("spec", "--%s is written as for a shell, and no shell runs the command", flag)
	f.detail.Container = container.Name
	f.detail.Field = argumentField(w, container, "--"+flag)
	f.likely = true
	return f
}
