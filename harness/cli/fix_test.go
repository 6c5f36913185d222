package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

func TestWithoutATerminalFixNeedsYes(t *testing.T) {
	for _, input := range []string{"n\n", "y\n", ""} {
		t.Run("given "+strings.TrimSpace(input), func(t *testing.T) {
			lab := newFixLab(t)
			lab.api.Edit(fixedPod, func(o client.Object) { object.PodSpec(o).TerminationGracePeriodSeconds = new(int64(0)) })
			p := lab.command("--apply", "--provider", "zork")
			p.Stdin = strings.NewReader(input)
			lab.check(p.Start())
			p.exits(2, "add --yes")
			if writes := lab.api.Writes(); len(writes) > 0 {
				t.Errorf("it wrote %q", writes)
			}
			if files := lab.files("*"); len(files) > 0 {
				t.Errorf("it left %q", files)
			}
		})
	}
}

func TestAScriptUndoesWithoutYes(t *testing.T) {
	lab := newFixLab(t)
	lab.api.Edit(fixedPod, func(o client.Object) { object.PodSpec(o).TerminationGracePeriodSeconds = new(int64(0)) })
	lab.start(applyFixSaving...).ends("to revert: repro fix --undo undo.json --kubeconfig")
	lab.start("--undo", "undo.json").exits(0, "restored "+fixedPod.String())
	lab.expectPod("bad")
}

func TestASignalDoesNotStopARecreation(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			lab := newFixLab(t)
			for _, step := range []struct {
				args     []string
				provider string
			}{{applyFixSaving, "zork"}, {undoFix, "bad"}} {
				p := lab.start(step.args...)
				lab.awaitDeletion()
				lab.check(p.Process.Signal(signal))
				lab.await("its answer to the signal", func() bool { return strings.Contains(p.stderr.String(), "is finished first") })
				lab.check(p.Process.Signal(signal))
				lab.api.Remove(fixedPod)
				p.ends("the change is complete")
				lab.expectPod(step.provider)
			}
		})
	}
}

func TestTheNextFixOffersToFinishAKilledOne(t *testing.T) {
	for name, move := range map[string]func(*fixLab){
		"in the same folder":        func(*fixLab) {},
		"in another folder":         func(lab *fixLab) { lab.folder = lab.t.TempDir() },
		"after the cache is erased": func(lab *fixLab) { lab.check(os.RemoveAll(lab.home)) },
	} {
		t.Run(name, func(t *testing.T) {
			lab := newFixLab(t)
			lab.killHalfway(applyFix...)
			undoFile, first := lab.files("repro-undo-*.json")[0], lab
			move(&lab)

			lab.start().exits(1, "an earlier fix is unfinished", fixedPod.String(), "repro fix --apply --yes --kubeconfig="+lab.kubeconfig)
			offer := lab.start("-o", "json")
			offer.exits(1)
			var printed struct {
				Status     string
				Unfinished []struct {
					Object   object.Ref
					UndoFile string
				}
			}
			lab.check(json.Unmarshal([]byte(offer.stdout.String()), &printed))
			if printed.Status != "broken" || len(printed.Unfinished) != 1 || printed.Unfinished[0].Object != fixedPod {
				t.Fatalf("it printed %s", &offer.stdout)
			}
			if got := printed.Unfinished[0].UndoFile; filepath.Base(got) != filepath.Base(undoFile) || lab.api.Get(fixedPod) != nil {
				t.Errorf("it names %s, and wrote %q", got, lab.api.Writes())
			}

			lab.start("--apply", "--yes", "-o", "json").ends(`"applied": true`)
			lab.expectPod("zork")
			if left := first.files("*.unfinished"); len(left) > 0 {
				t.Errorf("it left %q", left)
			}
			lab.complete("--undo", printed.Unfinished[0].UndoFile, "--yes").exits(0)
			lab.expectPod("bad")
		})
	}
}

func TestAKilledFixIsFoundByItsUndoFileElsewhere(t *testing.T) {
	lab := newFixLab(t)
	args := append([]string{"--undo-file", filepath.Join(t.TempDir(), "undo.json")}, applyFix...)
	lab.killHalfway(args...)
	lab.start().exits(1, "an earlier fix is unfinished")
	lab.check(os.RemoveAll(lab.home))
	lab.start(args...).ends("an earlier fix is unfinished")
	lab.expectPod("zork")
}

func TestAKilledFixIsNotFinishedOnAnotherCluster(t *testing.T) {
	lab := newFixLab(t)
	lab.killHalfway(applyFix...)

	other := lab.withNewCluster()
	other.api.Remove(fixedPod)
	other.start(applyFix...).exits(0, "on another cluster")
	// A cluster that is built again at the same address is another one too.
	lab.api.Add(apiServerService())
	lab.start(applyFix...).exits(0, "on another cluster")
	if lab.api.Get(fixedPod) != nil || other.api.Get(fixedPod) != nil {
		t.Error("the pod was created")
	}
}

func TestARecordThatOthersCouldHaveWrittenIsNotActedOn(t *testing.T) {
	lab := newFixLab(t)
	lab.killHalfway(applyFix...)
	records := lab.files("*.unfinished")
	if len(records) != 1 {
		t.Fatalf("the records are %q", records)
	}
	lab.check(os.RemoveAll(lab.home))
	lab.check(os.Chmod(records[0], 0o666))
	lab.start(applyFix...).exits(0, "nothing is changed")

	lab.check(os.Chmod(records[0], 0o600))
	lab.check(os.Truncate(records[0], 40))
	lab.start(applyFix...).exits(0, "it is damaged")
}

func TestAKilledFixCanBeUndone(t *testing.T) {
	lab := newFixLab(t)
	lab.killHalfway(applyFixSaving...)
	lab.start(undoFix...).exits(0, "restored "+fixedPod.String())
	lab.expectPod("bad")
	if left := lab.files("*.unfinished"); len(left) > 0 {
		t.Errorf("it left %q", left)
	}
}

func TestAKilledUndoIsFinishedWithItsLabels(t *testing.T) {
	for name, args := range map[string][]string{"by --undo": undoFix, "by --apply": applyFix} {
		t.Run(name, func(t *testing.T) {
			lab := newFixLab(t)
			lab.complete(applyFixSaving...).ends()
			lab.api.Edit(fixedPod, func(o client.Object) { o.SetLabels(map[string]string{"team": "cloud"}) })
			lab.killHalfway(undoFix...)
			lab.start().exits(1, "an earlier undo is unfinished")
			lab.start(args...).exits(0)
			if labels := lab.expectPod("bad").GetLabels(); labels["team"] != "cloud" {
				t.Errorf("its labels are %v", labels)
			}
		})
	}
}

func TestASecondFixLeavesARunningOneAlone(t *testing.T) {
	lab := newFixLab(t)
	first := lab.start(applyFixSaving...)
	lab.awaitDeletion()
	lab.start(applyFix...).exits(2, "another 'repro fix' is recreating "+fixedPod.String())
	lab.start(undoFix...).exits(2, "another 'repro fix' is recreating")
	lab.api.Remove(fixedPod)
	first.ends()
	lab.expectPod("zork")
}

func TestAFixThatLosesARaceLeavesNoUndoFile(t *testing.T) {
	lab := newFixLab(t)
	lab.api.BeforeWrite = func(string, object.Ref) {
		lab.api.Edit(fixedPod, func(o client.Object) {
			o.SetDeletionTimestamp(&metav1.Time{Time: time.Now().Add(time.Hour)})
		})
	}
	p := lab.start(applyFix...)
	p.exits(2, "nothing was changed", "someone else is deleting it")
	if files := lab.files("*"); len(files) > 0 || strings.Contains(p.stderr.String(), "to revert") {
		t.Errorf("it left %q, and said %s", files, &p.stderr)
	}
}
