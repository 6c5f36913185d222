package remedy_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

func TestTheFieldsOfAnUndoFileOfVersion1(t *testing.T) {
	undo := must(remedy.ParseUndo(must(os.ReadFile("testdata/undo-v1.json"))))
	step := undo.Steps[0]
	patch := strings.Join(strings.Fields(string(step.Data)), "")
	got := fmt.Sprintln(undo.Server, undo.Fix, len(undo.Steps), step.Object, step.Action, patch, step.Before[:13], step.After[:13])
	want := "https://cluster.test use-node-dns 1 Deployment kube-system/ccm patch " +
		`{"spec":{"template":{"spec":{"dnsPolicy":"ClusterFirst"}}}} sha256:cc0b86 sha256:b51f93` + "\n"
	if got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestAnUndoFileOfVersion1OpensWhole(t *testing.T) {
	for _, file := range []string{"testdata/undo-v1.json", "testdata/undo-v1-recreate.json"} {
		stored := must(os.ReadFile(file))
		fixtures.WantWhole(t, stored, must(json.Marshal(must(remedy.ParseUndo(stored)))))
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

func TestNothingChangesWithoutAnUndoFile(t *testing.T) {
	c := clusterWith(deployment("containers: [{name: c}]"))
	option := dnsFix(t, c, ccm)
	err := applySaving(t, c, option, func(remedy.Undo) error { return os.ErrPermission })
	if !errors.Is(err, os.ErrPermission) || getCCM(t, c).Spec.Template.Spec.DNSPolicy != "" {
		t.Errorf("got %v, and the policy %q", err, getCCM(t, c).Spec.Template.Spec.DNSPolicy)
	}
}

func TestUndoRefusesAnotherClusterAndALaterChange(t *testing.T) {
	c := clusterWith(deployment("containers: [{name: c}]"))
	undo := apply(t, c, dnsFix(t, c, ccm))
	later := apply(t, c, must(plan(t, c, ccm, cause.SetImage, cause.Detail{}, remedy.Inputs{Image: "later"}).Choose("")))
	expectError(t, tryRevert(t, c, undo), "has changed since the fix")
	other := &kube.Client{Objects: c.Objects, Server: "https://other.test"}
	expectError(t, tryRevert(t, other, later), "made on https://cluster.test")
	revert(t, c, later)
	revert(t, c, undo)
	if got := getCCM(t, c).Spec.Template.Spec; got.DNSPolicy != "" || got.Containers[0].Image != "" {
		t.Errorf("got %+v", got)
	}
}

// This is a file as users have stored it. It has to keep working, digests included.
func TestAnUndoFileOfVersion1(t *testing.T) {
	c := clusterWith(deployment("containers: [{name: c}]\ndnsPolicy: Default"))
	revert(t, c, must(remedy.ParseUndo(must(os.ReadFile("testdata/undo-v1.json")))))
	if got := getCCM(t, c).Spec.Template.Spec.DNSPolicy; got != corev1.DNSClusterFirst {
		t.Errorf("the policy is %q", got)
	}
}
