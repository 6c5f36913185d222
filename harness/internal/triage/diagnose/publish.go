package diagnose

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A verdict's evidence is the user's text, and is redacted as it stands. Its summaries and commands are our words with
// the user's put into them, and redacting those could damage ours. So where they may hold a credential, the rules
// write them again from a redacted copy of the input. What a fix goes by, the object and the detail, stays true.

const evidenceLength = 600

// publishVerdict makes a verdict on s fit to paste in public.
func publishVerdict(verdict *cause.Verdict, s *snapshot.Snapshot, awaited []object.Ref) {
	// Without these, a verdict quotes nothing but names.
	if len(verdict.Causes)+len(verdict.Unseen) == 0 {
		return
	}
	r := redact.For(s)
	verdict.Unseen = slices.Clone(verdict.Unseen)
	r.Fields(&verdict.Unseen)
	quoteEvidence(r, verdict.Causes)

	words := append(wordsOf(verdict.Causes), &verdict.Summary, &verdict.Next)
	if !r.Suspects(words) {
		return
	}
	again := judge(r.Copy(s), awaited)
	if !reword(verdict.Causes, again.Causes) {
		r.Fields(words)
		return
	}
	verdict.Summary, verdict.Next = again.Summary, again.Next
}

func (f *Forecast) publish(install Install) {
	if len(f.Causes)+len(f.Notes) == 0 {
		return
	}
	r := redact.ForObjects(install.Objects...)
	quoteEvidence(r, f.Causes)
	quoteEvidence(r, f.Notes)

	words := append(wordsOf(f.Causes), wordsOf(f.Notes)...)
	if !r.Suspects(words) {
		return
	}
	copies := make([]runtime.Object, len(install.Objects))
	for i, o := range install.Objects {
		copies[i] = o.DeepCopyObject()
		r.Object(copies[i])
	}
	install.Objects = copies
	again := foresee(install)
	if !reword(f.Causes, again.Causes) || !reword(f.Notes, again.Notes) {
		r.Fields(words)
	}
}

// wordsOf points to what the rules have written of each cause.
func wordsOf(causes []cause.Cause) []any {
	var words []any
	for i := range causes {
		c := &causes[i]
		words = append(words, &c.Summary, &c.Chain, &c.Blocked, &c.Fixes)
	}
	return words
}

// reword gives causes the words that the rules found for the redacted input. It reports false if that has other causes.
func reword(causes, again []cause.Cause) bool {
	sameFix := func(a, b cause.Fix) bool { return a.ID == b.ID }
	sameCause := func(a, b cause.Cause) bool {
		return a.ID == b.ID && a.Severity == b.Severity && a.Object == b.Object && slices.EqualFunc(a.Fixes, b.Fixes, sameFix)
	}
	if !slices.EqualFunc(causes, again, sameCause) {
		return false
	}
	for i, redacted := range again {
		c := &causes[i]
		c.Summary, c.Chain, c.Blocked, c.Fixes = redacted.Summary, redacted.Chain, redacted.Blocked, redacted.Fixes
	}
	return true
}

func quoteEvidence(r *redact.Redactor, causes []cause.Cause) {
	for _, c := range causes {
		for i, e := range c.Evidence {
			// A line is cut last, since half a credential would not be recognised.
			text := r.Quote(e.Text)
			if e.Source == pastedSource {
				text = logs.WithoutProse(text)
			}
			c.Evidence[i] = cause.Evidence{Source: r.Text(e.Source), Text: shorten(text)}
		}
	}
}

func shorten(text string) string {
	runes := []rune(text)
	if len(runes) <= evidenceLength {
		return text
	}
	return string(runes[:evidenceLength/2]) + " … " + string(runes[len(runes)-evidenceLength/2:])
}
