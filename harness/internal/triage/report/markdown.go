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
	_, err := io.WriteString(out, verdictBlocks(v).String())
	return err
}

// VerdictComment returns a verdict as the answer to an issue. It says that a program wrote it, and is short enough for GitHub.
func VerdictComment(v cause.Verdict) string {
	// GitHub refuses a comment of more than 65,536 characters. This leaves room for the closing lines, and for a workflow's own.
	const maxBytes = 60_000
	comment, isWhole := verdictBlocks(v).firstBlocks(maxBytes)
	if !isWhole {
		comment += "The rest is too long for a comment. `repro diagnose` prints all of it.\n\n"
	}
	return comment + "This is an automatic answer from `repro diagnose`, which saw only the reported text and may be wrong.\n"
}

func verdictBlocks(v cause.Verdict) *Markdown {
	page := &Markdown{}
	if _, broken := v.FirstError(); !broken {
		mark := map[cause.Status]string{cause.Healthy: "✓ ", cause.Broken: "✗ "}[v.Status]
		page.Paragraph("## " + mark + Prose(string(v.Status)))
		page.Paragraph(Prose(v.Summary))
	}
	for i, c := range v.Causes {
		switch {
		case c.Severity != cause.Error:
			page.Cause("### Warning: ", c)
		case i > 0:
			page.Cause("### Then: ", c)
		default:
			page.Cause("## ✗ ", c)
		}
		page.Paragraph(whereToFix(v, c))
		page.Fixes(c, isFixedByCommand(v, i))
	}

	page.quotes("Errors", v.Errors)

	var notes, ignored, unseen []string
	for _, n := range v.Notes {
		notes = append(notes, findingItem(n.ID, n.Object, n.Position, n.Summary))
	}
	for _, c := range v.Ignored {
		ignored = append(ignored, findingItem(c.ID, c.Object, c.Position, c.Summary))
	}
	for _, text := range v.Unseen {
		unseen = append(unseen, Prose(text))
	}
	page.List("Notes", notes)
	page.List("Ignored", ignored)
	if len(v.Candidates) > 0 {
		page.Paragraph("**Could be:** " + CodeIDs(v.Candidates))
	}
	page.List("Not seen", unseen)
	if len(v.Next) > 0 {
		page.Paragraph("**Next**")
		page.Fenced("sh", strings.Join(v.Next, "\n"))
	}
	if v.Profile != "" {
		page.Paragraph("Checked on the fresh nodes of the " + Code(v.Profile) + " profile.")
	}
	return page
}

// Cause adds a cause without its fixes. The heading is what stands before its id, such as "### ".
func (m *Markdown) Cause(heading string, c cause.Cause) {
	heading += Code(string(c.ID))
	if c.Confidence == cause.Likely {
		heading += " (likely)"
	}
	m.Paragraph(heading)
	m.Paragraph(codePlace(c.Object, c.Position))
	m.Paragraph(Prose(c.Summary))
	m.chainAndEvidence(c)
}

func (m *Markdown) chainAndEvidence(c cause.Cause) {
	chain := make([]string, len(c.Chain))
	for depth, link := range c.Chain {
		chain[depth] = strings.Repeat("  ", depth) + "- " + Prose(link)
	}
	m.Paragraph(strings.Join(chain, "\n"))
	m.quotes("Evidence", c.Evidence)
}

func (m *Markdown) quotes(title string, evidence []cause.Evidence) {
	if len(evidence) == 0 {
		return
	}
	m.Paragraph("**" + title + "**")
	m.Fenced("text", strings.Join(quoteAll(evidence), "\n"))
}

// Fixes adds the fixes that a cause proposes, with or without their 'repro fix' commands.
func (m *Markdown) Fixes(c cause.Cause, withCommands bool) {
	for i, fix := range c.Fixes {
		m.Fix(fixLabel(i), fix)
		m.Fenced("diff", fix.Diff)
		if withCommands && fix.ID != cause.Manual {
			m.Fenced("sh", fixCommand(fix, i == 0))
		}
	}
	if len(c.Patch) > 0 {
		m.Paragraph("**Patch**")
		m.Fenced("yaml", asYAML(c.Patch))
	}
}

// Fix adds one fix's summary and steps.
func (m *Markdown) Fix(label string, fix cause.Fix) {
	if fix.ID == cause.Manual {
		label += " (manual)"
	}
	m.Paragraph(fmt.Sprintf("**%s:** %s", label, Prose(fix.Summary)))
	if fix.Risk != "" {
		m.Paragraph(Prose(describeRisk(fix)))
	}
	// Steps hold commands, which have to survive copying.
	m.Fenced("text", strings.Join(fix.Steps, "\n"))
}

func findingItem(id cause.ID, ref object.Ref, at cause.Position, summary string) string {
	return strings.TrimSuffix(Code(string(id))+", "+codePlace(ref, at), ", ") + ": " + Prose(summary)
}

func codePlace(ref object.Ref, at cause.Position) string {
	name := Code(ref.String())
	file := Code(at.String())
	if name == "" || file == "" {
		return name + file
	}
	return name + " at " + file
}

// CodeIDs lists ids as code spans.
func CodeIDs(ids []cause.ID) string {
	spans := make([]string, len(ids))
	for i, id := range ids {
		spans[i] = Code(string(id))
	}
	return strings.Join(spans, ", ")
}
