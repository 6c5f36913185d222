// Package reporttest holds the samples and the checks that the tests of triage/report and lab/report share.
package reporttest

import (
	"encoding/json"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	// CCM is the object of the sample causes.
	CCM = object.Ref{Kind: "Deployment", Namespace: "kube-system", Name: "ccm"}
	// Tolerate is the first fix of MissingToleration.
	Tolerate = cause.Fix{ID: cause.Tolerate, Summary: "Tolerate the taint."}
)

// MissingToleration returns an error with a chain, evidence, two fixes and a patch.
func MissingToleration(at cause.Position) cause.Cause {
	return cause.Cause{
		ID: diagnose.MissingToleration, Severity: cause.Error, Object: CCM, Position: at,
		Summary:  "It does not tolerate example.com/taint.",
		Chain:    []string{"2 nodes keep the taint", "coredns is Pending"},
		Evidence: []cause.Evidence{{Source: "spec", Text: "no tolerations"}},
		Fixes:    []cause.Fix{Tolerate, {ID: cause.Manual, Summary: "Edit it.", Steps: []string{"kubectl edit"}}},
		Patch:    json.RawMessage(`{"kind":"Deployment","spec":{"replicas":1}}`),
	}
}

// CauseFilledWith returns a cause that has text in every field that a cluster or a manifest can influence.
func CauseFilledWith(text string) cause.Cause {
	ref := object.Ref{Kind: text, Namespace: text, Name: text}
	patch, _ := json.Marshal(map[string]string{"key": text}) // A map of strings always encodes.
	return cause.Cause{
		ID:       diagnose.UnknownFlag,
		Severity: cause.Error,
		Object:   ref,
		Position: cause.Position{File: text, Line: 1},
		Summary:  text,
		Chain:    []string{text, text},
		Evidence: []cause.Evidence{{Source: text, Text: text}},
		Fixes:    []cause.Fix{{ID: cause.Tolerate, Summary: text, Needs: text, Steps: []string{text}, Diff: text}},
		Patch:    patch,
		Blocked:  []cause.Victim{{Ref: ref, Pods: 1}},
	}
}
