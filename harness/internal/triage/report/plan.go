package report

import (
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
	if chosen.ID != "" {
		p.Labelled(label, describeOption(chosen, true)...)
		label = "Or"
	}
	for _, option := range plan.Options {
		if option.ID != chosen.ID {
			p.Labelled(label, describeOption(option, false)...)
			label = "Or"
		}
	}
	for _, change := range chosen.Changes {
		p.Line("")
		p.Line(p.Bold("%s %s"), change.Action, change.Object)
		p.diff(change.Diff)
		if plan.Owner != "" {
			p.patchForOwner(change, plan.Owner)
		}
	}
	if chosen.Afterwards != "" {
		p.Line("")
		p.Line(p.yellow("!")+" %s", chosen.Afterwards)
	}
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
		return []string{option.Summary, "  not now: " + option.Unavailable}
	case chosen:
		return []string{option.Summary}
	}
	return []string{option.Summary, "  " + fixCommand(option.Fix, false)}
}
