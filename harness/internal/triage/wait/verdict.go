package wait

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// judge diagnoses a cluster as far as it concerns what is waited for.
func (g *gate) judge(ctx context.Context, s *snapshot.Snapshot, p progress) cause.Verdict {
	verdict := diagnose.Run(s, p.unmet...)
	for i, c := range verdict.Causes {
		holdsNodesUp := p.nodesUnmet && !c.Traits.SparesNodes
		if (!c.Awaited && !holdsNodesUp) || g.suppliedSince(ctx, c) {
			verdict.Causes[i].Severity = cause.Warning
		}
	}
	slices.SortStableFunc(verdict.Causes, func(a, b cause.Cause) int { return cmp.Compare(a.Severity, b.Severity) })

	first, broken := verdict.FirstError()
	switch {
	case broken:
		verdict.Status, verdict.Summary = cause.Broken, first.Summary
	case len(p.lacks) == 0:
		verdict.Status, verdict.Summary = cause.Healthy, g.describeSuccess(len(s.Nodes))
		verdict.Candidates, verdict.Next = nil, []string{}
	case p.has(ready.ErrJobFailed):
		verdict.Status, verdict.Summary = cause.Broken, p.String()
		verdict.Candidates, verdict.Next = nil, describeCommands(p.unmet)
	case verdict.Status == cause.Converging && len(p.unmet) == 0:
		verdict.Next = []string{"repro diagnose"}
	case verdict.Status == cause.Converging || (verdict.Status == cause.Inconclusive && (p.nodesUnmet || slices.ContainsFunc(s.Nodes, ready.IsTainted))):
		verdict.Summary = p.String() + "; " + verdict.Summary
		verdict.Next = append(describeCommands(p.unmet), slices.DeleteFunc(verdict.Next, func(next string) bool { return next == "repro wait" })...)
	case p.has(ready.ErrDeadlineExceeded):
		verdict.Status, verdict.Summary = cause.Broken, p.String()
		verdict.Candidates, verdict.Next = nil, describeCommands(p.unmet)
	case p.has(ready.ErrOnDelete):
		verdict.Status, verdict.Summary = cause.Inconclusive, p.String()
		verdict.Candidates, verdict.Next = nil, append(oldPodCommands(s, p.unmet), describeCommands(p.unmet)...)
	default:
		verdict.Status, verdict.Summary = cause.Converging, p.String()+"; no fault in the cluster's bootstrap explains that"
		verdict.Candidates, verdict.Next = nil, describeCommands(p.unmet)
	}
	// What is lacking may quote an object's status.
	verdict.Summary = new(redact.Redactor).Text(verdict.Summary)
	return verdict
}

// suppliedSince spots a Secret or ConfigMap that has arrived while the kubelet backs off.
func (g *gate) suppliedSince(ctx context.Context, c cause.Cause) bool {
	if c.Detail.Config.Kind == "" {
		return false
	}
	config, err := g.client.Get(ctx, c.Detail.Config)
	if err != nil {
		return false
	}
	_, has := kube.Data(config)[c.Detail.Key]
	return has || c.Detail.Key == ""
}

func (g *gate) describeSuccess(nodes int) string {
	var met []string
	if g.Nodes {
		met = append(met, fmt.Sprintf("%d of %[1]d nodes are initialised", nodes))
	}
	for _, ref := range g.Targets {
		met = append(met, ref.String()+" works")
	}
	return strings.Join(met, "; ")
}
