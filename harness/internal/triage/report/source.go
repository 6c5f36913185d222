package report

import (
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

// source prints how to give the fix to the owner of the objects.
func (p *Printer) source(advice source.Advice) {
	if advice.Instruction != "" {
		p.Line("")
		p.Line(p.yellow("!")+" %s is managed by %s, which will revert this change.", advice.Objects[0], advice.Owner)
		p.values(advice)
	}
	if advice.Unavailable != "" {
		p.Line("  No values are offered: %s.", verbatim(advice.Unavailable))
	}
	for _, note := range advice.Notes {
		p.Line(p.yellow("!")+" %s", verbatim(note))
	}
}

func (p *Printer) values(advice source.Advice) {
	if len(advice.Settings) > 0 {
		p.Line("  With these values, the chart %s renders the fix and no other change:", advice.Chart)
		p.settings("    ", advice.Settings)
	}
	p.Line("  %s", verbatim(advice.Instruction))
	p.verbatimBlock("    ", advice.Command+advice.Manifest)
}

// settings prints values as YAML, and in words each change that a further file of values cannot make.
func (p *Printer) settings(indent string, settings []chartvalues.Setting) {
	values, others := chartvalues.Overlay(settings)
	if len(values) > 0 {
		text, _ := yaml.Marshal(values) // It came from JSON.
		p.verbatimBlock(indent, string(text))
	}
	for _, setting := range others {
		p.Line(indent+"# In your own values, %s", verbatim(setting.String()))
	}
}

func (p *Printer) verbatimBlock(indent, text string) {
	for line := range strings.Lines(text) {
		p.Line(indent+"%s", verbatim(strings.TrimSuffix(line, "\n")))
	}
}

// hasInstruction reports whether the advice takes the place of an object's bare patch.
func hasInstruction(advice *source.Advice, ref object.Ref) bool {
	return advice != nil && advice.Instruction != "" && slices.Contains(advice.Objects, ref)
}
