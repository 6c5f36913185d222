// Package diagnose turns a snapshot into causes. Each cause has a file, rule_*.go, that describes it and finds it.
// The rules are pure, and know nothing of scenarios.
package diagnose

import (
	"cmp"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Run judges a cluster's bootstrap. Awaited objects are examined too, whatever they are.
func Run(s *snapshot.Snapshot, awaited ...object.Ref) cause.Verdict {
	verdict := runRules(s, awaited)
	redactVerdict(&verdict, s, awaited)
	return verdict
}

// RunRedacted is Run for a snapshot that is redacted already. It is quicker, for a caller that tries out what the verdict needs.
func RunRedacted(s *snapshot.Snapshot) cause.Verdict { return runRules(s, nil) }

// runRules gives a verdict that still has the credentials of what it quotes.
func runRules(s *snapshot.Snapshot, awaited []object.Ref) cause.Verdict {
	v := newView(s, awaited)
	for _, rule := range runOrder() {
		v.record(rule, rule.find(v))
	}

	verdict := cause.Verdict{Causes: []cause.Cause{}, Next: []string{}, Unseen: s.Unseen}
	for _, f := range v.findings {
		if !v.precededKnownCrash(f) {
			verdict.Causes = append(verdict.Causes, v.toCause(f))
		}
	}
	sortCauses(verdict.Causes)
	v.setStatus(&verdict)
	return verdict
}

// sortCauses puts errors before warnings, and what blocks sooner first.
func sortCauses(causes []cause.Cause) {
	slices.SortStableFunc(causes, func(a, b cause.Cause) int {
		return cmp.Or(
			cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Traits.Rank, b.Traits.Rank),
			cmp.Compare(a.Object.String(), b.Object.String()),
		)
	})
}
