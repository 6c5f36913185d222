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
	p.cause(plan.Cause)
	if chosen.ID != "" {
		p.labelled("Fix", describeOption(chosen, true)...)
	}
	label := map[bool]string{true: "Fix", false: "Or"}[chosen.ID == ""]
	for _, option := range plan.Options {
		if option.ID != chosen.ID {
			p.labelled(label, describeOption(option, false)...)
			label = "Or"
		}
	}
	for _, change := range chosen.Changes {
		p.Line("")
		p.Line(p.bold("%s %s"), change.Action, change.Object)
		for i, line := range strings.Split(strings.TrimRight(change.Diff, "\n"), "\n") {
			switch {
			case i < 2: // These only repeat the name.
			case strings.HasPrefix(line, "+"):
				p.Line(p.good("%s"), line)
			case strings.HasPrefix(line, "-"):
				p.Line(p.bad("%s"), line)
			default:
				p.Line("%s", line)
			}
		}
		if patch, err := yaml.JSONToYAML(change.Patch); plan.Owner != "" && len(change.Patch) > 0 && err == nil {
			p.Line("")
			p.Line(p.unsure("!")+" %s is managed by %s, which will revert this change. Carry this patch to its source:", change.Object, plan.Owner)
			p.Block("    ", string(patch))
			if change.Redacted {
				p.Line(p.unsure("!")+" Take care: %s.", redact.PatchWarning)
			}
		}
	}
	if chosen.Afterwards != "" {
		p.Line("")
		p.Line(p.unsure("!")+" %s", chosen.Afterwards)
	}
}

func describeOption(option remedy.Option, chosen bool) []string {
	switch {
	case option.ID == cause.Manual:
		return describeFixes([]cause.Fix{option.Fix})
	case option.Unavailable != "":
		return []string{option.Summary, "  not now: " + option.Unavailable}
	case chosen:
		return []string{option.Summary}
	}
	return []string{option.Summary, "  " + fixCommand(option.Fix, false)}
}
