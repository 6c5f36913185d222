package remedy_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

func TestTheFieldsOfAnUndoFileOfVersion1(t *testing.T) {
	undo := must(remedy.ParseUndo(must(os.ReadFile("testdata/undo-v1.json"))))
	step := undo.Steps[0]
	got := fmt.Sprintln(undo.Server, undo.Fix, len(undo.Steps), step.Object, step.Action, strings.Join(strings.Fields(string(step.Data)), ""), step.Before[:13], step.After[:13])
	want := `https://cluster.test use-node-dns 1 Deployment kube-system/ccm patch {"spec":{"template":{"spec":{"dnsPolicy":"ClusterFirst"}}}} sha256:cc0b86 sha256:b51f93` + "\n"
	if got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestANewerUndoFileSaysToUpgrade(t *testing.T) {
	sameShape := strings.Replace(string(must(os.ReadFile("testdata/undo-v1.json"))), "undo/v1", "undo/v2", 1)
	for _, content := range []string{sameShape, `{"steps": {"of": "another shape"}, "apiVersion": "ccm-repro/undo/v2"}`} {
		if _, err := remedy.ParseUndo([]byte(content)); err == nil || !strings.Contains(err.Error(), "upgrade repro") {
			t.Errorf("got %v from %s", err, content)
		}
	}
}
