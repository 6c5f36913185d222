package cli

import (
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// settingsPatience lets the old pod make way, and a cloud learn of a credential that has just been made.
const settingsPatience = 30 * time.Second

// settingsWatch tells when a fixed workload has refused its settings for so long that waiting will not help.
// 'repro wait' is more patient, because an installer may still correct them.
type settingsWatch struct {
	fixed   object.Ref
	refused ready.Steady
}

func newSettingsWatch(fixed object.Ref) *settingsWatch {
	return &settingsWatch{fixed: fixed, refused: ready.Steady{For: settingsPatience}}
}

// staysRefused takes each diagnosis in turn.
func (w *settingsWatch) staysRefused(now time.Time, verdict cause.Verdict) bool {
	first, broken := verdict.FirstError()
	isCertain := broken && first.Confidence == cause.Confirmed
	if !isCertain || first.Object != w.fixed || !first.Traits.NeedsOtherSettings {
		w.refused.Reset()
		return false
	}
	return w.refused.Holds(now, nil)
}
