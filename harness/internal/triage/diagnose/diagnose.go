// Package diagnose turns a snapshot into causes. Each cause has a file, rule_*.go, that describes it and finds it.
// The rules are pure, and know nothing of scenarios.
package diagnose

import (
	"cmp"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Run judges a cluster's bootstrap. Awaited objects are examined too, whatever they are.
func Run(s *snapshot.Snapshot, awaited ...object.Ref) cause.Verdict {
	return RunWith(signatures.Set{}, s, awaited...)
}

// RunWith is Run with a user's own signatures.
func RunWith(set signatures.Set, s *snapshot.Snapshot, awaited ...object.Ref) cause.Verdict {
	run := func(s *snapshot.Snapshot) cause.Verdict { return runRules(set, s, awaited) }
	verdict := run(s)
	redactVerdict(&verdict, s, run)
	return verdict
}

// RunRedacted is Run for a snapshot that is redacted already. It is quicker, for a caller that tries out what the verdict needs.
func RunRedacted(s *snapshot.Snapshot) cause.Verdict { return runRules(signatures.Set{}, s, nil) }

// runRules gives a verdict that still has the credentials of what it quotes.
func runRules(set signatures.Set, s *snapshot.Snapshot, awaited []object.Ref) cause.Verdict {
	v := newView(s, set, awaited)
	for _, rule := range runOrder() {
		v.apply(rule, rule.find)
	}
	reported := lists.Filter(v.findings, v.isReported)
	v.restoreQuotes()

	verdict := cause.Verdict{
		Causes: []cause.Cause{},
		Errors: v.otherErrors(reported),
		Next:   []string{},
		Unseen: slices.Concat(s.Unseen, v.unattributedErrors(reported)),
	}
	for _, f := range reported {
		verdict.Causes = append(verdict.Causes, v.toCause(f))
	}
	sortCauses(verdict.Causes)
	v.setStatus(&verdict)
	verdict.Unseen = append(verdict.Unseen, v.unreadHistories(verdict.Causes)...)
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
