package diagnose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// refusing returns what a user would read who may not list the named resources.
func refusing(whole *snapshot.Snapshot, names ...string) *snapshot.Snapshot {
	s := *whole
	s.Unseen = slices.Clone(s.Unseen)
	drop := map[string]func(){
		"events":      func() { s.Events = nil },
		"pods":        func() { s.Pods, s.Logs = nil, nil },
		"nodes":       func() { s.Nodes = nil },
		"replicasets": func() { s.ReplicaSets = nil },
		"deployments": func() { s.Deployments = nil },
		"daemonsets":  func() { s.DaemonSets = nil },
	}
	for _, resource := range snapshot.Resources {
		if slices.Contains(names, resource.Name) {
			s.Refused(resource, nil)
			drop[resource.Name]()
		}
	}
	return &s
}

func TestWhatIsRefusedConfirmsNoOtherCause(t *testing.T) {
	subsets := [][]string{nil}
	for _, name := range []string{"events", "pods", "replicasets", "deployments", "daemonsets", "nodes"} {
		for _, subset := range subsets {
			subsets = append(subsets, append(slices.Clone(subset), name))
		}
	}
	for name := range recordings(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := fixtures.Load(t, name)
			truth := diagnose.Run(whole).Causes
			for _, refused := range subsets {
				first, broken := diagnose.Run(refusing(whole, refused...)).FirstError()
				claimed := broken && (first.Confidence == cause.Confirmed || first.ID == diagnose.CCMNotInstalled)
				if claimed && !slices.ContainsFunc(truth, func(c cause.Cause) bool { return c.ID == first.ID }) {
					t.Errorf("without %v: %s, %s", refused, first.ID, first.Confidence)
				}
			}
		})
	}
}

func TestHiddenPodsAreNotCalledMissing(t *testing.T) {
	v := diagnose.Run(refusing(fixtures.Load(t, "controller-crashing.1"), "pods"))
	expect(t, v, "inconclusive")
	if !strings.HasSuffix(v.Summary, "its pods cannot be seen") {
		t.Errorf("got %q", v.Summary)
	}
}

func TestAUserOfKubeSystemAloneLearnsThatThereIsNoCCM(t *testing.T) {
	s := fixtures.Load(t, "ccm-not-installed.1")
	for _, resource := range snapshot.Resources {
		if resource.Namespaced() {
			s.Refused(resource, []string{"kube-system", "default"})
		}
	}
	expect(t, diagnose.Run(s), "broken: ccm-not-installed")
}
