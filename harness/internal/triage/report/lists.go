package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

// Listed is a scenario as 'repro list' shows it.
type Listed struct {
	Name       string   `json:"name"`
	Causes     []string `json:"causes"`
	Summary    string   `json:"summary"`
	Source     string   `json:"source,omitempty"`
	Hypothesis bool     `json:"hypothesis"`
	Nodes      int      `json:"nodes"`
}

// List picks what 'repro list' shows of each scenario.
func List(scenarios []*scenario.Scenario) []Listed {
	listed := make([]Listed, len(scenarios))
	for i, s := range scenarios {
		listed[i] = Listed{Name: s.Name, Causes: s.Causes(), Summary: s.Summary, Source: s.Source, Hypothesis: s.Hypothesis, Nodes: len(s.Cluster.Nodes)}
	}
	return listed
}

// Scenarios prints a table of scenarios.
func (p *Printer) Scenarios(listed []Listed) {
	rows := [][]string{{"NAME", "CAUSES", "SOURCE"}}
	for _, s := range listed {
		causes := cmp.Or(strings.Join(s.Causes, ", "), "none") + hypothesisTag(s.Hypothesis)
		rows = append(rows, []string{s.Name, causes, strings.TrimPrefix(s.Source, "https://")})
	}
	p.table(rows)
}

// Rules prints each cause in a line.
func (p *Printer) Rules(rules []*diagnose.Rule) {
	rows := [][]string{{"CAUSE", "WHAT IS WRONG"}}
	for _, rule := range rules {
		rows = append(rows, []string{string(rule.ID), rule.What})
	}
	p.table(rows)
}

// Rule prints the page of a cause, with the scenarios that reproduce it.
func (p *Printer) Rule(rule *diagnose.Rule, scenarios []string) {
	p.Line(p.bold("%s"), rule.ID)
	p.Line("")
	p.labelled("What", rule.What)
	p.labelled("Signs", rule.Signs)
	p.labelled("Remedy", rule.Remedy)
	if rule.Example != "" {
		p.labelled("Example", rule.Example)
	}
	commands := make([]string, len(scenarios))
	for i, name := range scenarios {
		commands[i] = "repro run " + name
	}
	p.labelled("See it", commands...)
}

// Findings prints what 'repro doctor' found.
func (p *Printer) Findings(findings []host.Finding) {
	for _, finding := range findings {
		p.Line(p.mark(finding.OK)+" %-11s %s", finding.Name, finding.Detail)
	}
}

// Leftovers prints what 'repro clean' did.
func (p *Printer) Leftovers(leftovers []cluster.Leftover) {
	if len(leftovers) == 0 {
		p.Line("There is nothing to clean.")
	}
	reasons := map[cluster.Fate]string{cluster.Kept: " on request; name it, or pass --kept, to delete it", cluster.InUse: " by a run"}
	for _, leftover := range leftovers {
		p.Line("%s: %s%s", leftover.Name, leftover.Fate, reasons[leftover.Fate])
	}
}

func (p *Printer) table(rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // A Builder takes everything.
	}
	_ = columns.Flush()
	p.Block("", text.String())
}
