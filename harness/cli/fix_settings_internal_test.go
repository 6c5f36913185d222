package cli

import (
	"testing"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

func TestFixStopsWaitingOnlyForSettingsThatStayRefused(t *testing.T) {
	fixed := object.Ref{Kind: object.Deployment, Namespace: "kube-system", Name: "ccm"}
	refused := cause.Cause{
		Severity:   cause.Error,
		Confidence: cause.Confirmed,
		Object:     fixed,
		Traits:     cause.Traits{CanHeal: true, NeedsOtherSettings: true},
	}
	likely, elsewhere, passing := refused, refused, refused
	likely.Confidence = cause.Likely
	elsewhere.Object.Name = "other"
	passing.Traits.NeedsOtherSettings = false

	for name, test := range map[string]struct {
		every15s []cause.Cause
		want     bool
	}{
		"refused for 30 s":       {[]cause.Cause{refused, refused, refused}, true},
		"refused for 15 s":       {[]cause.Cause{passing, refused, refused}, false},
		"refused with a break":   {[]cause.Cause{refused, passing, refused}, false},
		"only likely":            {[]cause.Cause{likely, likely, likely}, false},
		"of another workload":    {[]cause.Cause{elsewhere, elsewhere, elsewhere}, false},
		"a cause that may clear": {[]cause.Cause{passing, passing, passing}, false},
	} {
		t.Run(name, func(t *testing.T) {
			watch := newSettingsWatch(fixed)
			now := time.Now()
			var got bool
			for _, c := range test.every15s {
				got = watch.staysRefused(now, cause.Verdict{Causes: []cause.Cause{c}})
				now = now.Add(15 * time.Second)
			}
			if got != test.want {
				t.Errorf("stops waiting: %v, want %v", got, test.want)
			}
		})
	}
}
