package remedy_test

import (
	"encoding/json"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

func applySaving(t *testing.T, c *kube.Client, option remedy.Option, save func(remedy.Undo) error) error {
	return remedy.Applier{Client: c, SaveUndo: save}.Apply(t.Context(), option)
}

func tryApply(t *testing.T, c *kube.Client, option remedy.Option) error {
	return applySaving(t, c, option, func(remedy.Undo) error { return nil })
}

// apply returns the undo file as it would be read back.
func apply(t *testing.T, c *kube.Client, option remedy.Option) (undo remedy.Undo) {
	t.Helper()
	err := applySaving(t, c, option, func(u remedy.Undo) (err error) {
		undo, err = remedy.ParseUndo(must(json.Marshal(u)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return undo
}

// planUndo does what comes before the prompt of --undo, and returns what comes after it.
func planUndo(t *testing.T, c *kube.Client, undo remedy.Undo) (steps []remedy.UndoStep, run func() error, err error) {
	reversal, err := undo.Plan(t.Context(), c)
	run = func() error {
		_, err := remedy.Applier{Client: c}.Revert(t.Context(), reversal)
		return err
	}
	return reversal.Steps(), run, err
}

func tryRevert(t *testing.T, c *kube.Client, undo remedy.Undo) error {
	_, run, err := planUndo(t, c, undo)
	if err != nil {
		return err
	}
	return run()
}

func revert(t *testing.T, c *kube.Client, undo remedy.Undo) {
	t.Helper()
	if err := tryRevert(t, c, undo); err != nil {
		t.Fatal(err)
	}
}
