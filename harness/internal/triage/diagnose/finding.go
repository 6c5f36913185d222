package diagnose

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// A finding is what a rule reports. toCause adds what follows from it.
type finding struct {
	rule *Rule
	// workload is the one at fault. Without one, object is what is at fault.
	workload *workload
	object   object.Ref
	// clue is the line that shows the fault, and facts are what the objects show. Both become evidence.
	clue  *clue
	facts []cause.Evidence

	summary string
	// effect is the first link of the chain. Without it, the rule's stage gives one.
	effect string
	fixes  []cause.Fix
	detail cause.Detail
	// likely means that the evidence points to the cause, and does not prove it.
	likely bool
	// Where the evidence knows better than the rule, permanent overrules a CanHeal that is true, and mayHeal one that is false.
	permanent, mayHeal bool
	// mayEditSpec means that one of the manual steps, other than an editStep, offers a change to the pods' spec.
	mayEditSpec bool

	// warning means that the fault holds nothing up now or, in manifests, that it depends on something that they do not show.
	warning bool

	// The rest is for manifests. A note is left to the installer.
	note bool
	// patch is for a manual fix that can be written down all the same.
	patch json.RawMessage
}

func fact(source, format string, args ...any) []cause.Evidence {
	return []cause.Evidence{{Source: source, Text: fmt.Sprintf(format, args...)}}
}

// apply runs a rule's finder, and records what it finds.
func (v *view) apply(rule *Rule, find finder) {
	v.running = rule
	for _, f := range find(v) {
		f.rule = rule
		v.findings = append(v.findings, f)
	}
}

// hasFindingOn reports whether an earlier rule has found a fault of the workload.
func (v *view) hasFindingOn(w *workload) bool {
	return slices.ContainsFunc(v.findings, func(f *finding) bool { return f.workload == w })
}

// hasFound reports whether an earlier rule has found a cause, on any object.
func (v *view) hasFound(id cause.ID) bool {
	return slices.ContainsFunc(v.findings, func(f *finding) bool { return f.rule.ID == id })
}

// hasReasonInLog reports whether an earlier rule has found, in a workload's own words, what may be behind its failure on a node.
func (v *view) hasReasonInLog(failure *clue) bool {
	return slices.ContainsFunc(v.findings, func(f *finding) bool {
		return f.workload == failure.workload && f.clue != nil && f.clue.origin != fromKubernetes && !v.isBeside(f, failure)
	})
}

// isReported is false for a finding that a better one replaces, or that may yet pass. Its line is then only quoted.
func (v *view) isReported(f *finding) bool {
	return !v.precededKnownCrash(f) && !v.hasClearerRival(f) && !v.mayPassAsNodeJoins(f)
}

// precededKnownCrash reports whether a finding rests on a line that the program survived, while another explains the crash after it.
func (v *view) precededKnownCrash(f *finding) bool {
	return slices.ContainsFunc(v.findings, func(other *finding) bool {
		return other.workload == f.workload && v.wasSurvivedUntil(f.clue, other.clue)
	})
}

// hasClearerRival reports whether a finding rests on a wording with several meanings, while the same log has one with a single meaning.
func (v *view) hasClearerRival(f *finding) bool {
	if f.clue == nil || f.clue.fatal || !f.clue.known.Likely || f.clue.known.Origin != signatures.Log {
		return false
	}
	return slices.ContainsFunc(v.findings, func(other *finding) bool {
		isOfSameLog := other.workload == f.workload && other.clue != nil && other.clue.known.Origin == signatures.Log
		return isOfSameLog && !other.likely && !v.isSideIssue(other)
	})
}

// wasSurvivedUntil reports whether a program logged one clue, and went on until it ended with the other. Either may be nil.
func (v *view) wasSurvivedUntil(survived, fatal *clue) bool {
	if survived == nil || fatal == nil || survived.fatal || !fatal.fatal {
		return false
	}
	if survived.fromCrash {
		return true
	}
	clues := v.clues[survived.workload]
	isSameLog := survived.source == fatal.source && survived.known.Origin != signatures.Event
	return isSameLog && slices.Index(clues, survived) < slices.Index(clues, fatal)
}

func (v *view) toCause(f *finding) cause.Cause {
	traits := f.rule.Traits
	c := cause.Cause{
		ID:         f.rule.ID,
		Severity:   cause.Error,
		Confidence: v.confidenceIn(f),
		Object:     f.object,
		Summary:    plain.Text(f.summary),
		Evidence:   f.evidence(),
		Chain:      []string{},
		Blocked:    []cause.Victim{},
		Fixes:      v.fixesOf(f),
		Permanent:  f.isPermanent(),
		Patch:      f.patch,
		Detail:     f.detail,
		Traits:     traits,
	}
	c.QuotesError = f.clue != nil
	if f.workload != nil {
		c.Object = f.workload.Ref
	}
	if f.clue != nil && c.Detail.Container == "" {
		c.Detail.Container = f.clue.container
	}
	c.Detail.Doubt = v.doubtAbout(f.workload)
	if c.Detail.Doubt != "" {
		c.Evidence = append(c.Evidence, fact("workloads", "it may not be this cluster's CCM: %s", plain.Text(c.Detail.Doubt))...)
	}
	if v.isOnlyWarning(f) {
		c.Severity = cause.Warning
	}
	v.offerRollback(f, &c)
	if c.Severity == cause.Warning {
		c.Fixes = v.onRequestOnly(c.Fixes)
		return c
	}
	c.Chain, c.Blocked = v.consequences(f)
	c.Awaited = v.blocksAwaited(f, c.Blocked)
	c.TaintsNodes = len(v.TaintedNodes) > 0 && traits.Stage != cause.AfterTaint && !f.blocksNoNode()
	return c
}

func (f *finding) isPermanent() bool {
	if f.rule.Traits.CanHeal {
		return f.permanent
	}
	return !f.mayHeal
}

func (f *finding) evidence() []cause.Evidence {
	evidence := []cause.Evidence{}
	if f.clue != nil {
		evidence = append(evidence, f.clue.evidence())
	}
	evidence = append(evidence, f.facts...)
	for i := range evidence {
		evidence[i].Text = plain.Text(evidence[i].Text)
	}
	return evidence
}

// blocksNoNode reports whether the fault is that of a workload for which no node waits.
func (f *finding) blocksNoNode() bool { return f.workload != nil && !f.workload.BlocksNodes() }

func (v *view) confidenceIn(f *finding) cause.Confidence {
	// Without the nodes or the pods, a line about a fault that is long mended looks like a new one.
	if f.likely || v.Hides(object.Node, "") {
		return cause.Likely
	}
	if f.clue != nil && (f.clue.isInDoubt || f.clue.hasGuessedZone) {
		return cause.Likely
	}
	w := f.workload
	if w != nil && (v.HidesPodsOf(w) || w == v.hintedCCM) {
		return cause.Likely
	}
	return cause.Confirmed
}

// isOnlyWarning reports whether nothing waits on a fault, because another pod or controller does the work.
func (v *view) isOnlyWarning(f *finding) bool {
	w := f.workload
	switch {
	case v.isPrediction():
		return f.warning || f.note || v.isOptional(w)
	case f.clue != nil && f.clue.isStanding:
		return len(v.TaintedNodes) == 0
	case w == nil || f.rule.Traits.Stage == cause.AfterTaint:
		return f.warning
	case v.awaited[w] || v.awaitsService || w.Role == workloads.PodNetwork:
		return false
	case f.warning || v.IsSecondaryController(w) || v.isSideIssue(f):
		return true
	case v.areNodesServed() && v.hasWorkingStandIn(w):
		return true
	case v.Bootstrapped:
		return v.IsLeftover(w) || slices.ContainsFunc(v.Replicas(w), v.Works)
	}
	return v.IsGrowing && v.isOfStandby(f)
}

// blocksAwaited reports whether a fault holds up an object that the caller asked about.
func (v *view) blocksAwaited(f *finding, victims []cause.Victim) bool {
	switch {
	case v.awaited[f.workload]:
		return true
	case f.blocksNoNode():
		return false
	case v.awaitsService:
		return true
	case v.awaitsAbsent && len(v.TaintedNodes) > 0:
		return true
	}
	return slices.ContainsFunc(victims, func(victim cause.Victim) bool { return v.awaited[v.Workload(victim.Ref)] })
}
