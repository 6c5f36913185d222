package wait

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// diagnose returns a verdict on what is waited for. Causes that do not block it become warnings.
func (w *waiter) diagnose(ctx context.Context, s *snapshot.Snapshot, p progress) cause.Verdict {
	verdict := diagnose.RunWith(w.Signatures, s, p.unmet...)
	for i, c := range verdict.Causes {
		blocksNodes := p.nodesUnmet && !c.Traits.AllowsNodeInitialisation
		blocksWait := c.Awaited || blocksNodes
		if !blocksWait || w.configExistsNow(ctx, c) {
			verdict.Causes[i].Severity = cause.Warning
		}
	}
	slices.SortStableFunc(verdict.Causes, func(a, b cause.Cause) int { return cmp.Compare(a.Severity, b.Severity) })
	w.setStatus(&verdict, s, p)
	// A problem may quote an object's status.
	verdict.Summary = new(redact.Redactor).Text(verdict.Summary)
	return verdict
}

// vetted leaves a final verdict only the automatic fixes that 'repro fix' would take.
func vetted(ctx context.Context, s *snapshot.Snapshot, verdict cause.Verdict) cause.Verdict {
	if _, broken := verdict.FirstError(); broken {
		remedy.VetFirst(s, verdict.Causes)
	}
	remedy.Vet(ctx, s, verdict.Causes)
	return verdict
}

// setStatus turns the status, summary and next commands of a diagnosis into those of the wait.
func (w *waiter) setStatus(verdict *cause.Verdict, s *snapshot.Snapshot, p progress) {
	replace := func(status cause.Status, summary string, next []string) {
		verdict.Status = status
		verdict.Summary = summary
		verdict.Candidates = nil
		verdict.Next = next
	}
	first, broken := verdict.FirstError()
	converging := verdict.Status == cause.Converging
	nodesPending := p.nodesUnmet || slices.ContainsFunc(s.Nodes, ready.IsTainted)
	nodesUnexplained := verdict.Status == cause.Inconclusive && nodesPending
	describe := describeCommands(p.unmet)

	switch {
	case broken:
		verdict.Status = cause.Broken
		verdict.Summary = first.Summary
	case p.isComplete():
		replace(cause.Healthy, w.describeSuccess(p.cloudNodes), []string{})
	case p.has(ready.ErrJobFailed):
		replace(cause.Broken, p.String(), describe)
	case converging && len(p.unmet) == 0:
		verdict.Next = []string{"repro diagnose"}
	case converging || nodesUnexplained:
		verdict.Summary = p.String() + "; " + verdict.Summary
		others := lists.Filter(verdict.Next, func(command string) bool { return command != "repro wait" })
		describe = append(describe, others...)
		verdict.Next = describe
	case p.has(ready.ErrDeadlineExceeded):
		replace(cause.Broken, p.String(), describe)
	case p.has(ready.ErrOnDelete):
		next := append(oldPodCommands(s, p.unmet), describe...)
		replace(cause.Inconclusive, p.String(), next)
	default:
		replace(cause.Converging, p.String()+"; no fault in the cluster's bootstrap explains that", describe)
	}
}

// configExistsNow reports whether the Secret or ConfigMap that a cause misses has been created while the kubelet backs off.
func (w *waiter) configExistsNow(ctx context.Context, c cause.Cause) bool {
	if c.Detail.Config.Kind == "" {
		return false
	}
	config, err := w.client.Get(ctx, c.Detail.Config)
	if err != nil {
		return false
	}
	_, has := kube.Data(config)[c.Detail.Key]
	return has || c.Detail.Key == ""
}

func (w *waiter) describeSuccess(nodes int) string {
	var met []string
	if w.Nodes {
		met = append(met, fmt.Sprintf("%d of %[1]d nodes are initialised", nodes))
	}
	for _, ref := range w.Targets {
		met = append(met, ref.String()+" works")
	}
	return strings.Join(met, "; ")
}
