package report

import "github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"

// Rules prints each cause in a line.
func (p *Printer) Rules(rules []*diagnose.Rule) {
	rows := [][]string{{"CAUSE", "WHAT IS WRONG"}}
	for _, rule := range rules {
		rows = append(rows, []string{string(rule.ID), rule.What})
	}
	p.Table(rows)
}

// Rule prints the page of a cause, with the scenarios that reproduce it.
func (p *Printer) Rule(rule *diagnose.Rule, scenarios []string) {
	p.Line(p.Bold("%s"), rule.ID)
	p.Line("")
	p.Labelled("What", rule.What)
	p.Labelled("Signs", rule.Signs)
	p.Labelled("Remedy", rule.Remedy)
	if rule.Example != "" {
		p.Labelled("Example", rule.Example)
	}
	commands := make([]string, len(scenarios))
	for i, name := range scenarios {
		commands[i] = "repro run " + name
	}
	p.Labelled("See it", commands...)
}
