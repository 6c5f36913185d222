package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	//go:embed page/*.html
	templateFiles embed.FS
	//go:embed page/style.css
	stylesheet string
)

// NewTemplates returns the HTML templates in the folder page, to which a caller may add its own.
func NewTemplates() *template.Template {
	// A browser hashes the stylesheet without the carriage returns that a checkout may have added.
	style := strings.ReplaceAll(stylesheet, "\r", "")
	hash := sha256.Sum256([]byte(style))
	functions := template.FuncMap{
		"style":     func() template.CSS { return template.CSS(style) },
		"styleHash": func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		// The template escapes markup, but would let control codes and the marks that reorder text through.
		"text":    func(value any) string { return plain.Text(fmt.Sprint(value)) },
		"heading": func(level int, text string) Heading { return Heading{level, text} },
		"titled": func(level int, title string, items []string) titledList {
			return titledList{Heading{level, title}, items}
		},
		"yaml": asYAML,
	}
	return template.Must(template.New("").Funcs(functions).ParseFS(templateFiles, "page/*.html"))
}

var templates = sync.OnceValue(NewTemplates)

// A Badge is a coloured label. Its mark and its text say the same as its colour, for readers who cannot see that.
type Badge struct {
	// Class is the CSS class that gives the colour.
	Class      string
	Mark, Text string
}

// GoodBadge returns a green badge with a tick.
func GoodBadge(text string) Badge { return Badge{"good", "✓", text} }

// BadBadge returns a red badge with a cross.
func BadBadge(text string) Badge { return Badge{"bad", "✗", text} }

// UnsureBadge returns a yellow badge with a question mark.
func UnsureBadge(text string) Badge { return Badge{"unsure", "?", text} }

// A Heading has a level that depends on what else is on the page.
type Heading struct {
	Level int
	Text  string
}

// Below is the level of the headings under this one.
func (h Heading) Below() int { return h.Level + 1 }

type titledList struct {
	Heading Heading
	Items   []string
}

type verdictPage struct {
	cause.Verdict
	Title string
	// Badge is nil when a cause heads the page.
	Badge    *Badge
	Findings []CauseView
}

// VerdictHTML writes a verdict as a page that needs no other file, with the cause to fix first at the top.
func VerdictHTML(out io.Writer, v cause.Verdict) error {
	page := verdictPage{Verdict: v}
	first, broken := v.FirstError()
	if broken {
		page.Title = string(first.ID)
	} else {
		page.Title = string(v.Status)
		page.Badge = new(statusBadge(v))
	}
	for i, c := range v.Causes {
		view := NewCauseView(c, 2, "then")
		if broken && i == 0 {
			view = NewCauseView(c, 1, "broken")
		}
		view.Fixes = ProposedFixes(c, isFixedByCommand(v, i))
		view.WhereToFix = whereToFix(v, c)
		page.Findings = append(page.Findings, view)
	}
	return templates().ExecuteTemplate(out, "verdict", page)
}

// statusBadge is the badge of a verdict that has no error.
func statusBadge(v cause.Verdict) Badge {
	switch {
	case v.Status == cause.Healthy:
		return GoodBadge("no error")
	case v.Status == cause.Broken && len(v.Causes) == 0:
		return BadBadge("broken")
	case v.Status == cause.Broken:
		return BadBadge("fails on warnings")
	default:
		return UnsureBadge("no verdict")
	}
}
