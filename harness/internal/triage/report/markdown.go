package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// VerdictMarkdown writes a verdict for a job summary or an issue, with the cause to fix first at the top.
func VerdictMarkdown(out io.Writer, v cause.Verdict) error {
	var page markdown
	if _, broken := v.FirstError(); !broken {
		mark := map[cause.Status]string{cause.Healthy: "✓ ", cause.Broken: "✗ "}[v.Status]
		page.paragraph("## " + mark + prose(string(v.Status)))
		page.paragraph(prose(v.Summary))
	}
	for i, c := range v.Causes {
		switch {
		case c.Severity != cause.Error:
			page.cause("### Warning: ", c)
		case i > 0:
			page.cause("### Then: ", c)
		default:
			page.cause("## ✗ ", c)
		}
		page.paragraph(whereToFix(v, c))
		// 'repro fix' works on a cluster, and on its first error.
		page.fixes(c, i == 0 && c.Severity == cause.Error && v.Profile == "")
	}

	var notes, ignored, unseen []string
	for _, n := range v.Notes {
		notes = append(notes, findingItem(n.ID, n.Object, n.Position, n.Summary))
	}
	for _, c := range v.Ignored {
		ignored = append(ignored, findingItem(c.ID, c.Object, c.Position, c.Summary))
	}
	for _, text := range v.Unseen {
		unseen = append(unseen, prose(text))
	}
	page.list("Notes", notes)
	page.list("Ignored", ignored)
	if len(v.Candidates) > 0 {
		page.paragraph("**Could be:** " + codeIDs(v.Candidates))
	}
	page.list("Not seen", unseen)
	if len(v.Next) > 0 {
		page.paragraph("**Next**")
		page.fenced("sh", strings.Join(v.Next, "\n"))
	}
	if v.Profile != "" {
		page.paragraph("Checked on the fresh nodes of the " + code(v.Profile) + " profile.")
	}
	_, err := io.WriteString(out, page.String())
	return err
}

func (m *markdown) cause(heading string, c cause.Cause) {
	heading += code(string(c.ID))
	if c.Confidence == cause.Likely {
		heading += " (likely)"
	}
	m.paragraph(heading)
	m.paragraph(codePlace(c.Object, c.Position))
	m.paragraph(prose(c.Summary))
	m.explain(c)
}

func (m *markdown) explain(c cause.Cause) {
	chain := make([]string, len(c.Chain))
	for depth, link := range c.Chain {
		chain[depth] = strings.Repeat("  ", depth) + "- " + prose(link)
	}
	m.paragraph(strings.Join(chain, "\n"))
	if len(c.Evidence) == 0 {
		return
	}
	evidence := make([]string, len(c.Evidence))
	for i, e := range c.Evidence {
		evidence[i] = e.Source + ": " + e.Text
	}
	m.paragraph("**Evidence**")
	m.fenced("text", strings.Join(evidence, "\n"))
}

func (m *markdown) fixes(c cause.Cause, withCommands bool) {
	for i, fix := range c.Fixes {
		m.fix(fixLabel(i), fix)
		m.fenced("diff", fix.Diff)
		if withCommands && fix.ID != cause.Manual {
			m.fenced("sh", fixCommand(fix, i == 0))
		}
	}
	if len(c.Patch) > 0 {
		m.paragraph("**Patch**")
		m.fenced("yaml", asYAML(c.Patch))
	}
}

func (m *markdown) fix(label string, fix cause.Fix) {
	if fix.ID == cause.Manual {
		label += " (manual)"
	}
	m.paragraph(fmt.Sprintf("**%s:** %s", label, prose(fix.Summary)))
	// Steps hold commands, which have to survive copying.
	m.fenced("text", strings.Join(fix.Steps, "\n"))
}

func findingItem(id cause.ID, ref object.Ref, at cause.Position, summary string) string {
	return strings.TrimSuffix(code(string(id))+", "+codePlace(ref, at), ", ") + ": " + prose(summary)
}

func codePlace(ref object.Ref, at cause.Position) string {
	name, file := code(ref.String()), code(at.String())
	if name == "" || file == "" {
		return name + file
	}
	return name + " at " + file
}

func codeIDs(ids []cause.ID) string {
	spans := make([]string, len(ids))
	for i, id := range ids {
		spans[i] = code(string(id))
	}
	return strings.Join(spans, ", ")
}
