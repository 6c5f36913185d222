package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// Facts are what a maintainer asks for first.
type Facts struct {
	Versions, Systems, Images []string
	// Tainted counts those of Nodes that have the taint. OtherNodes counts further nodes, whose taints are not known.
	Nodes, Tainted, OtherNodes int
	Anonymized                 bool
}

// BundleMarkdown writes a bundle's report, to be pasted into an issue.
func BundleMarkdown(out io.Writer, v cause.Verdict, facts Facts) error {
	v.Saved = true
	if err := VerdictMarkdown(out, v); err != nil {
		return err
	}
	nodes := "not shown"
	all := facts.Nodes + facts.OtherNodes
	if all > 0 {
		nodes = fmt.Sprintf("%d, of which %d with the cloud provider's taint", all, facts.Tainted)
	}
	if facts.OtherNodes > 0 {
		nodes += fmt.Sprintf(" and %d not shown in full", facts.OtherNodes)
	}
	var page Markdown
	page.List("The cluster", []string{
		"Kubernetes, as the kubelets report it: " + codeList(facts.Versions),
		"Nodes: " + nodes,
		"Platforms: " + codeList(facts.Systems),
		"Image of the cloud controller manager: " + codeList(facts.Images),
	})
	removed := "Credentials were removed."
	if facts.Anonymized {
		removed = "Credentials were removed, and node names, addresses and domains are stand-ins."
	}
	page.Paragraph("This is from a bundle that `repro capture` wrote. " + removed +
		" To examine it, and to get the same failure on kind:")
	page.Fenced("sh", "repro diagnose BUNDLE\nrepro replay BUNDLE")
	_, err := io.WriteString(out, page.String())
	return err
}

func codeList(items []string) string {
	const shown = 5
	var spans []string
	for _, item := range items[:min(shown, len(items))] {
		spans = append(spans, Code(item))
	}
	switch {
	case len(items) == 0:
		return "not shown"
	case len(items) > shown:
		spans = append(spans, fmt.Sprintf("and %d more", len(items)-shown))
	}
	return strings.Join(spans, ", ")
}
