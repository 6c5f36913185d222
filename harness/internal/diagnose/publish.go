package diagnose

import (
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/redact"
)

const evidenceLength = 600

// publish makes a verdict fit to paste in public. What a fix goes by, the object and the detail, stays true.
func (v *view) publish(verdict *cause.Verdict) {
	// Without these, a verdict quotes nothing but names.
	if len(verdict.Causes)+len(verdict.Unseen) == 0 {
		return
	}
	r, causes := redact.For(v.Snapshot), verdict.Causes
	verdict.Causes, verdict.Unseen = nil, slices.Clone(verdict.Unseen)
	r.Fields(verdict)
	verdict.Causes = causes
	publishCauses(r, causes)
}

func publishCauses(r *redact.Redactor, causes []cause.Cause) {
	for i := range causes {
		c, at := &causes[i], causes[i].Object
		r.Fields(c)
		c.Object = at
		// A line is cut last, since half a credential would not be recognised.
		for j, e := range c.Evidence {
			if runes := []rune(e.Text); len(runes) > evidenceLength {
				c.Evidence[j].Text = string(runes[:evidenceLength/2]) + " … " + string(runes[len(runes)-evidenceLength/2:])
			}
		}
	}
}

func (f *Forecast) publish(install Install) {
	if len(f.Causes)+len(f.Notes) > 0 {
		r := redact.ForObjects(install.Objects...)
		publishCauses(r, f.Causes)
		publishCauses(r, f.Notes)
	}
}
