package report_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/wait"
)

var (
	ccm      = object.Ref{Kind: "Deployment", Namespace: "kube-system", Name: "ccm"}
	tolerate = cause.Fix{ID: cause.Tolerate, Summary: "Tolerate the taint."}
)

func untolerated(at cause.Position) cause.Cause {
	return cause.Cause{
		ID: cause.MissingToleration, Severity: cause.Error, Object: ccm, Position: at,
		Summary:  "It does not tolerate example.com/taint.",
		Chain:    []string{"2 nodes keep the taint", "coredns is Pending"},
		Evidence: []cause.Evidence{{Source: "spec", Text: "no tolerations"}},
		Fixes:    []cause.Fix{tolerate, {ID: cause.Manual, Summary: "Edit it.", Steps: []string{"kubectl edit"}}},
		Patch:    json.RawMessage(`{"kind":"Deployment","spec":{"replicas":1}}`),
	}
}

func checked() cause.Verdict {
	at := cause.Position{File: "ccm.yaml", Line: 7}
	return cause.Verdict{
		Status: cause.Broken, Profile: "k3s",
		Causes:  []cause.Cause{untolerated(at), {ID: cause.CNIDeadlock, Severity: cause.Warning, Object: ccm, Summary: "It needs a CNI."}},
		Notes:   []cause.Note{{ID: cause.ConfigObjectMissing, Object: ccm, Summary: "A Secret is left out.", Position: at}},
		Ignored: []cause.Cause{{ID: cause.DNSDeadlock, Severity: cause.Error, Object: ccm, Summary: "It needs DNS."}},
	}
}

func undecided() cause.Verdict {
	return cause.Verdict{
		Status: cause.Inconclusive, Summary: "Too little was seen.",
		Candidates: []cause.ID{cause.RBACDenied}, Unseen: []string{"the logs"}, Next: []string{"kubectl logs"},
	}
}

func ran() []run.Result {
	found := []cause.ID{cause.MissingToleration}
	repaired := run.Round{Cause: untolerated(cause.Position{}), Applied: &tolerate, Offered: []remedy.Option{
		{Fix: cause.Fix{ID: cause.UseHostNetwork, Summary: "Use the network."}, Changes: []remedy.Change{{Diff: "+not applied\n"}}, Afterwards: "This is not applied."},
		{Fix: tolerate, Changes: []remedy.Change{{Object: ccm, Action: "patch", Diff: "+tolerations:\n"}}, Afterwards: "Afterwards, pods are deleted."},
	}}
	return []run.Result{
		{Name: "good", Passed: true, Causes: found, Rounds: []run.Round{repaired}, Phases: []run.Phase{{Name: "boot", Seconds: 20}, {Name: "fix", Seconds: 1.25}}},
		{Name: "bad", Error: "it hung\nfor long", Causes: found, Rounds: []run.Round{{Cause: untolerated(cause.Position{File: "ccm.yaml", Line: 7})}}},
		{Name: "unrun", Trouble: true, Error: "no engine"},
	}
}

// saying puts text wherever a cluster, a manifest or a scenario has a say.
func saying(text string) (cause.Verdict, []run.Result) {
	ref, at := object.Ref{Kind: text, Namespace: text, Name: text}, cause.Position{File: text, Line: 1}
	fix := cause.Fix{ID: cause.Tolerate, Summary: text, Needs: text, Steps: []string{text}, Diff: text}
	patch, _ := json.Marshal(map[string]string{"key": text})
	c := cause.Cause{
		ID: cause.UnknownFlag, Severity: cause.Error, Object: ref, Position: at, Summary: text, Chain: []string{text, text},
		Evidence: []cause.Evidence{{Source: text, Text: text}}, Fixes: []cause.Fix{fix}, Patch: patch, Blocked: []cause.Victim{{Ref: ref, Pods: 1}},
	}
	offered := []remedy.Option{{Fix: fix, Changes: []remedy.Change{{Object: ref, Diff: text}}, Afterwards: text}}
	verdict := cause.Verdict{
		Status: cause.Broken, Summary: text, Profile: text, Causes: []cause.Cause{c, c}, Ignored: []cause.Cause{c},
		Notes: []cause.Note{{ID: c.ID, Object: ref, Summary: text, Position: at}}, Unseen: []string{text}, Next: []string{text},
	}
	return verdict, []run.Result{{
		Name: text, Error: text, Artifacts: text, Phases: []run.Phase{{Name: text}},
		Rounds: []run.Round{{Cause: c, Applied: &fix, Offered: offered}, {Cause: c}}, RealImages: []string{text},
		Manifests: &run.Manifests{Placeholders: []string{text}, Adjusted: []string{text}}, Replay: &run.Replay{Faithful: []string{text}, Simulated: []string{text}},
		Installer: &run.Installer{Said: text, WaitCommand: text, Wait: wait.Result{Verdict: cause.Verdict{Summary: text}}}, Kept: &run.Kept{Kubectl: text, Clean: text},
	}}
}

func render[T any](t *testing.T, write func(io.Writer, T) error, value T) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, value); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest, found := text, false
	for _, part := range parts {
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}
