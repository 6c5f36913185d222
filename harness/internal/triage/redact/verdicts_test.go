package redact_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func eachInput(t *testing.T, test func(*testing.T, *snapshot.Snapshot)) {
	for _, name := range fixtures.Names(t, "*") {
		t.Run(name, func(t *testing.T) { test(t, fixtures.Load(t, name)) })
	}
	pasted, err := txtar.ParseFile("../input/testdata/pasted.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, paste := range pasted.Files {
		t.Run(paste.Name, func(t *testing.T) {
			s, err := input.Read(t.Context(), []string{"-"}, bytes.NewReader(paste.Data), workloads.Suspects())
			if err != nil {
				t.Fatal(err)
			}
			test(t, s)
		})
	}
}

func summarizeVerdict(s *snapshot.Snapshot) string {
	verdict := diagnose.Run(s)
	text := string(verdict.Status)
	for _, c := range verdict.Causes {
		text += fmt.Sprintf(", %s %s %s", c.Confidence, c.Severity, c.ID)
	}
	return text
}

func asJSON(t *testing.T, value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func TestNoVerdictChanges(t *testing.T) {
	eachInput(t, func(t *testing.T, s *snapshot.Snapshot) {
		want := summarizeVerdict(s)
		whole := asJSON(t, diagnose.Run(s))
		if strings.Contains(whole, redact.Marker) {
			t.Errorf("the input has no credential, but the verdict is %s", whole)
		}
		redact.Snapshot(s)
		if got := asJSON(t, diagnose.Run(s)); got != whole {
			t.Errorf("redacted: got %s, want %s", got, whole)
		}
		once := asJSON(t, s)
		tally := redact.Snapshot(s)
		if len(tally) > 0 || asJSON(t, s) != once {
			t.Errorf("a second redaction changed it: %v", tally)
		}
		redact.Anonymize(s)
		if got := summarizeVerdict(s); got != want {
			t.Errorf("anonymized: got %q, want %q", got, want)
		}
		for _, node := range s.Nodes {
			if !strings.HasPrefix(node.Name, "anon-node-") {
				t.Errorf("node %s has its name", node.Name)
			}
		}
		for _, pod := range s.Pods {
			if faults := validation.IsDNS1123Subdomain(pod.Name); len(faults) > 0 {
				t.Errorf("%s: %v", pod.Name, faults)
			}
		}
	})
}

// A Secret often holds a provider's name, a namespace or a plain word.
func TestOrdinaryWordsInSecretsChangeNoVerdict(t *testing.T) {
	word := regexp.MustCompile(`\b[a-z]+(-[a-z]+)*\b`)
	eachInput(t, func(t *testing.T, s *snapshot.Snapshot) {
		want := summarizeVerdict(s)
		for _, c := range diagnose.Run(s).Causes {
			const commonValues = " admin true kube-system password external unauthorized timeout"
			for _, text := range word.FindAllString(c.Object.String()+commonValues, -1) {
				s.Values = append(s.Values, snapshot.Value{Kind: object.Secret, Key: "password", Text: text})
			}
		}
		names := func() (all []string) {
			for _, pod := range s.Pods {
				all = append(all, pod.Namespace, pod.Name)
			}
			return all
		}
		before := asJSON(t, names())
		redact.Snapshot(s)
		if got := summarizeVerdict(s); got != want || asJSON(t, names()) != before {
			t.Errorf("got %q of %v, want %q of %s", got, names(), want, before)
		}
	})
}
