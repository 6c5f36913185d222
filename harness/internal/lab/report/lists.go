package report

import (
	"cmp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// Listed is a scenario as 'repro list' shows it.
type Listed struct {
	Name       string   `json:"name"`
	Causes     []string `json:"causes"`
	Summary    string   `json:"summary"`
	Source     string   `json:"source,omitempty"`
	Hypothesis bool     `json:"hypothesis"`
	Nodes      int      `json:"nodes"`
	// RealImages hold real programs. Every other image is a stand-in.
	RealImages []string `json:"realImages,omitempty"`
	// ImagesWithReal are the real images of a run with --real, if the scenario has a real section.
	ImagesWithReal []string `json:"imagesWithReal,omitempty"`
}

// List picks what 'repro list' shows of each scenario.
func List(scenarios []*scenario.Scenario) []Listed {
	listed := make([]Listed, len(scenarios))
	for i, s := range scenarios {
		listed[i] = Listed{
			Name:           s.Name,
			Causes:         s.Causes(),
			Summary:        s.Summary,
			Source:         s.Source,
			Hypothesis:     s.Hypothesis,
			Nodes:          len(s.Cluster.Nodes),
			RealImages:     s.RealImages(),
			ImagesWithReal: s.ImagesWithReal(),
		}
	}
	return listed
}

// Scenarios prints a table of scenarios.
func Scenarios(p *triage.Printer, listed []Listed) {
	rows := [][]string{{"NAME", "CAUSES", "SOURCE", "OFFERS"}}
	for _, s := range listed {
		causes := cmp.Or(strings.Join(s.Causes, ", "), "none") + hypothesisTag(s.Hypothesis)
		if len(s.RealImages) > 0 {
			causes += " (real program)"
		}
		offers := ""
		if len(s.ImagesWithReal) > 0 {
			offers = "--real"
		}
		rows = append(rows, []string{s.Name, causes, strings.TrimPrefix(s.Source, "https://"), offers})
	}
	p.Table(rows)
}

// Findings prints what 'repro doctor' found.
func Findings(p *triage.Printer, findings []host.Finding) {
	for _, finding := range findings {
		p.Line(p.Mark(finding.OK)+" %-11s %s", finding.Name, finding.Detail)
	}
}

// Leftovers prints what 'repro clean' did.
func Leftovers(p *triage.Printer, leftovers []cluster.Leftover) {
	if len(leftovers) == 0 {
		p.Line("There is nothing to clean.")
	}
	reasons := map[cluster.CleanResult]string{
		cluster.Kept:  " on request; name it, or pass --kept, to delete it",
		cluster.InUse: " by a run",
	}
	for _, leftover := range leftovers {
		p.Line("%s: %s%s", leftover.Name, leftover.Result, reasons[leftover.Result])
	}
}
