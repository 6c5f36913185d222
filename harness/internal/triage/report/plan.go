package report

import (
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// Plan prints a cause, the chosen fix as a diff with what it does to pods, and the other fixes in a line each.
func (p *Printer) Plan(plan remedy.Plan, chosen remedy.Option) {
	p.Cause(plan.Cause)
	label := "Fix"
	for _, option := range inOrderShown(plan, chosen) {
		p.Labelled(label, describeOption(option, option.ID == chosen.ID)...)
		label = "Or"
	}
	for _, change := range chosen.Changes {
		p.Line("")
		p.Line(p.Bold("%s %s"), change.Action, change.Object)
		p.diff(change.Diff)
		owner := change.Owner
		if change.Object == plan.Cause.Object {
			owner = plan.Owner
		}
		if owner != "" && !hasInstruction(plan.Source, change.Object) {
			p.patchForOwner(change, owner)
		}
	}
	if plan.Source != nil {
		p.source(*plan.Source)
	}
	if chosen.Afterwards != "" {
		p.Line("")
		p.Line(p.yellow("!")+" %s", chosen.Afterwards)
	}
}

// inOrderShown puts the chosen option first. Manual steps yield that place to a better fix that only waits for its id.
func inOrderShown(plan remedy.Plan, chosen remedy.Option) []remedy.Option {
	if chosen.ID == "" {
		return plan.Options
	}
	var better, others []remedy.Option
	isBetter := chosen.ID == cause.Manual
	for _, option := range plan.Options {
		switch {
		case option.ID == chosen.ID:
			isBetter = false
		case isBetter && option.WaitsForID():
			better = append(better, option)
		default:
			others = append(others, option)
		}
	}
	return slices.Concat(better, []remedy.Option{chosen}, others)
}

func (p *Printer) diff(diff string) {
	const headerLines = 2 // They only repeat the object's name.
	lines := strings.Split(strings.TrimRight(diff, "\n"), "\n")
	for _, line := range lines[min(headerLines, len(lines)):] {
		switch {
		case strings.HasPrefix(line, "+"):
			p.Line(p.green("%s"), line)
		case strings.HasPrefix(line, "-"):
			p.Line(p.red("%s"), line)
		default:
			p.Line("%s", line)
		}
	}
}

// patchForOwner prints a change as a patch, for an object that a tool such as Helm manages.
func (p *Printer) patchForOwner(change remedy.Change, owner string) {
	patch, err := yaml.JSONToYAML(change.Patch)
	if len(change.Patch) == 0 || err != nil {
		return
	}
	p.Line("")
	p.Line(p.yellow("!")+" %s is managed by %s, which will revert this change. Carry this patch to its source:", change.Object, owner)
	p.Block("    ", string(patch))
	if change.Redacted {
		p.Line(p.yellow("!")+" Take care: %s.", redact.PatchWarning)
	}
}

func describeOption(option remedy.Option, chosen bool) []string {
	switch {
	case option.ID == cause.Manual:
		return DescribeFixes([]cause.Fix{option.Fix})
	case option.Unavailable != "":
		lines := []string{option.Summary, "  not now: " + option.Unavailable}
		for _, step := range option.Steps {
			lines = append(lines, "  by hand: "+step)
		}
		return lines
	case chosen:
		return withRisk(option.Summary, option.Fix)
	}
	option.Needs = "" // The fix is available, so its input is among the repeated flags.
	return append(withRisk(option.Summary, option.Fix), "  "+fixCommand(option.Fix, false))
}
