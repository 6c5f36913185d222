package report

import (
	"io"
	"sync"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

const maxNoteLength = 200

// Progress prints each phase of a run as it starts and ends.
type Progress struct {
	mu      sync.Mutex
	printer *triage.Printer
	prefix  string
}

// NewProgress announces a scenario.
func NewProgress(out io.Writer, s *scenario.Scenario) *Progress {
	p := triage.New(out)
	p.Line(p.Bold("%s")+"%s: %s", s.Name, hypothesisTag(s.Hypothesis), s.Summary)
	return &Progress{printer: p}
}

// SetPrefix starts each line with a name, for a run that shares the screen with others.
func (p *Progress) SetPrefix(name string) { p.prefix = name }

// Start implements run.Progress.
func (p *Progress) Start(phase, doing string) { p.line("  → %-10s %s", phase, doing) }

// Note implements run.Progress.
func (p *Progress) Note(text string) {
	text = redactor.Text(text) // This comes before the cut, because half a credential would not be recognised.
	if runes := []rune(text); len(runes) > maxNoteLength {
		text = string(runes[:maxNoteLength/2]) + " … " + string(runes[len(runes)-maxNoteLength/2:])
	}
	p.line("    %-10s %s", "", text)
}

// End implements run.Progress.
func (p *Progress) End(phase string, took time.Duration, err error) {
	p.line("  "+p.printer.Mark(err == nil)+" %-10s %.1fs", phase, took.Seconds())
}

func (p *Progress) line(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.printer.Line("%s"+format, append([]any{p.prefix}, args...)...)
}
