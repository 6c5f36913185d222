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

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/style.css
	stylesheet string
)

var pages = sync.OnceValue(func() *template.Template {
	// A browser hashes the stylesheet without the carriage returns that a checkout may have added.
	style := strings.ReplaceAll(stylesheet, "\r", "")
	hash := sha256.Sum256([]byte(style))
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":     func() template.CSS { return template.CSS(style) },
		"styleHash": func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		// The template escapes markup, but would let control codes and the marks that reorder text through.
		"text":    func(value any) string { return plain.Text(fmt.Sprint(value)) },
		"heading": func(level int, text string) heading { return heading{level, text} },
		"titled":  func(level int, title string, items []string) titled { return titled{heading{level, title}, items} },
		"yaml":    asYAML,
	}).ParseFS(templates, "page/*.html"))
})

// A tone is the class that colours a part of the page.
type tone string

const (
	good   tone = "good"
	bad    tone = "bad"
	unsure tone = "unsure"
)

// A badge says in words and a mark what its colour says.
type badge struct {
	Tone       tone
	Mark, Text string
}

// A heading's level depends on what else is on the page.
type heading struct {
	Level int
	Text  string
}

// Below is the level of the headings under this one.
func (h heading) Below() int { return h.Level + 1 }

type titled struct {
	Heading heading
	Items   []string
}

type verdictPage struct {
	cause.Verdict
	Title string
	// Badge is nil when a cause heads the page.
	Badge    *badge
	Findings []causeView
}

// VerdictHTML writes a verdict as a page that needs no other file, with the cause to fix first at the top.
func VerdictHTML(out io.Writer, v cause.Verdict) error {
	page := verdictPage{Verdict: v, Title: string(v.Status)}
	first, broken := v.FirstError()
	switch {
	case broken:
		page.Title = string(first.ID)
	case v.Status == cause.Healthy:
		page.Badge = &badge{good, "✓", "no error"}
	case v.Status == cause.Broken && len(v.Causes) == 0:
		page.Badge = &badge{bad, "✗", "broken"}
	case v.Status == cause.Broken:
		page.Badge = &badge{bad, "✗", "fails on warnings"}
	default:
		page.Badge = &badge{unsure, "?", "no verdict"}
	}
	for i, c := range v.Causes {
		level, label := 2, "then"
		leads := broken && i == 0
		if leads {
			level, label = 1, "broken"
		}
		view := viewCause(c, level, label)
		// 'repro fix' works on a cluster, and on its first error.
		view.Fixes = proposedFixes(c, leads && v.Profile == "")
		view.WhereToFix = whereToFix(v, c)
		page.Findings = append(page.Findings, view)
	}
	return pages().ExecuteTemplate(out, "verdict", page)
}

type resultsPage struct {
	Title string
	Badge badge
	Runs  []runView
}

// ResultsHTML writes results as a page that needs no other file. Several get a table, and those that did not pass come first.
func ResultsHTML(out io.Writer, results []run.Result) error {
	results, passed := failuresFirst(results)
	page := resultsPage{Title: fmt.Sprintf("%d of %d passed", passed, len(results)), Badge: badge{good, "✓", "passed"}}
	if passed < len(results) {
		page.Badge = badge{bad, "✗", "failed"}
	}
	level := 2
	if len(results) == 1 {
		level, page.Title = 1, results[0].Name+" "+outcomeOf(results[0])
	}
	for _, r := range results {
		page.Runs = append(page.Runs, viewRun(r, level))
	}
	return pages().ExecuteTemplate(out, "results", page)
}
