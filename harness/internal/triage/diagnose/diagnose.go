// Package diagnose turns a snapshot into causes. Its rules are pure, and know nothing of scenarios.
package diagnose

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Run judges a cluster's bootstrap. Awaited objects are examined too, whatever they are.
func Run(s *snapshot.Snapshot, awaited ...object.Ref) cause.Verdict {
	verdict := judge(s, awaited)
	publishVerdict(&verdict, s, awaited)
	return verdict
}

// judge gives a verdict that still has the credentials of what it quotes.
func judge(s *snapshot.Snapshot, awaited []object.Ref) cause.Verdict {
	v := newView(s, awaited)
	for _, rule := range rules {
		v.record(rule, rule.find(v))
	}
	verdict := cause.Verdict{Causes: []cause.Cause{}, Next: []string{}, Unseen: s.Unseen}
	for _, f := range v.findings {
		if !v.overshadowed(f) {
			verdict.Causes = append(verdict.Causes, v.explain(f))
		}
	}
	sortCauses(verdict.Causes)
	v.conclude(&verdict)
	return verdict
}

func (v *view) record(rule *Rule, found []*finding) {
	for _, f := range found {
		f.rule = rule
		v.findings = append(v.findings, f)
	}
}

func sortCauses(causes []cause.Cause) {
	slices.SortStableFunc(causes, func(a, b cause.Cause) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), a.ID.Rank()-b.ID.Rank(), cmp.Compare(a.Object.String(), b.Object.String()))
	})
}

// A finding is what a rule reports. The driver adds what follows from it.
type finding struct {
	rule *Rule
	// on is the workload at fault. Without one, object is what is at fault.
	on     *workload
	object object.Ref
	clue   *clue

	summary   string
	facts     []cause.Evidence
	fixes     []cause.Fix
	detail    cause.Detail
	permanent bool
	unsure    bool
	// effect replaces the link of the chain that the rule's stage would give.
	effect string
	// mayEditSpec means that the manual steps offer a change to the pods' spec among other ways, with no editStep.
	mayEditSpec bool

	// In manifests, a warning depends on something that they do not show, and a note is left to the installer.
	warning, note bool
	// patch is for a manual fix that can be written down all the same.
	patch json.RawMessage
}

// overshadowed drops an error that a container survived, when what ended it is known too.
func (v *view) overshadowed(f *finding) bool {
	return f.clue != nil && f.clue.fromCrash && !f.clue.decisive && slices.ContainsFunc(v.findings, func(other *finding) bool {
		return other.on == f.on && other.clue != nil && other.clue.decisive
	})
}

func (v *view) explain(f *finding) cause.Cause {
	c := cause.Cause{
		ID: f.rule.ID, Severity: cause.Error, Confidence: cause.Confirmed, Object: f.object,
		Summary: plain.Text(f.summary), Evidence: []cause.Evidence{}, Chain: []string{}, Blocked: []cause.Victim{},
		Fixes: v.fixesOf(f), Permanent: f.permanent, Detail: f.detail, Patch: f.patch,
	}
	if f.on != nil {
		c.Object = f.on.ref
	}
	if f.clue != nil {
		c.Evidence = append(c.Evidence, f.clue.evidence())
		c.Detail.Container = cmp.Or(c.Detail.Container, f.clue.container)
	}
	c.Evidence = append(c.Evidence, f.facts...)
	for i, e := range c.Evidence {
		c.Evidence[i].Text = plain.Text(e.Text)
	}
	// Without the nodes or the pods, a line about a fault that is long mended looks like a new one.
	partlyRefused := v.Hides(object.Node, "") || (f.on != nil && v.hidesPodsOf(f.on))
	if f.unsure || partlyRefused || (f.on != nil && f.on.anonymous) {
		c.Confidence = cause.Likely
	}
	if v.harmless(f) {
		c.Severity = cause.Warning
		return c
	}
	c.Chain, c.Blocked = v.consequences(f)
	c.Awaited = v.holdsUpAwaited(f, c.Blocked)
	c.TaintsNodes = len(v.tainted) > 0 && f.rule.stage != afterwards && (f.on == nil || f.on.holdsNodesUp())
	return c
}

// harmless reports whether nothing waits on a fault, because another pod or controller does the work.
func (v *view) harmless(f *finding) bool {
	w := f.on
	switch {
	case v.plan != nil:
		return f.warning || f.note || v.isBystanderToPlan(w)
	case w == nil || w.awaited || w.role == podNetwork || f.rule.stage == afterwards:
		return false
	case v.isAuxiliary(w):
		return !v.awaitsService
	}
	return v.bootstrapped && !v.awaitsService && slices.ContainsFunc(slices.Concat(w.pods, w.oldPods), v.works)
}

func (v *view) holdsUpAwaited(f *finding, blocked []cause.Victim) bool {
	if f.on != nil && f.on.awaited {
		return true
	}
	if f.on != nil && !f.on.holdsNodesUp() {
		return false
	}
	return v.awaitsService || (v.awaitsAbsent && len(v.tainted) > 0) ||
		slices.ContainsFunc(blocked, func(victim cause.Victim) bool { return v.byRef[victim.Ref].awaited })
}
