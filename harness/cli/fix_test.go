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
			env := newFixEnv(t)
			env.api.Edit(fixedPod, func(o client.Object) { object.PodSpec(o).TerminationGracePeriodSeconds = new(int64(0)) })
			p := env.fixCommand("--apply", "--provider", "zork")
			p.Stdin = strings.NewReader(input)
			env.check(p.Start())
			p.expectExit(2, "add --yes")
			if writes := env.api.Writes(); len(writes) > 0 {
				t.Errorf("it wrote %q", writes)
			}
			if files := env.files("*"); len(files) > 0 {
				t.Errorf("it left %q", files)
			}
		})
	}
}

func TestAScriptUndoesWithoutYes(t *testing.T) {
	env := newFixEnv(t)
	env.api.Edit(fixedPod, func(o client.Object) { object.PodSpec(o).TerminationGracePeriodSeconds = new(int64(0)) })
	env.start(applyFixWithUndoFile...).wait("to revert: repro fix --undo undo.json --kubeconfig")
	env.start("--undo", "undo.json").expectExit(0, "restored "+fixedPod.String())
	env.expectPod("bad")
}

func TestASignalDoesNotStopARecreation(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			env := newFixEnv(t)
			for _, step := range []struct {
				args     []string
				provider string
			}{{applyFixWithUndoFile, "zork"}, {undoFix, "bad"}} {
				p := env.start(step.args...)
				env.waitForDeletion()
				env.check(p.Process.Signal(signal))
				env.waitFor("its answer to the signal", func() bool { return strings.Contains(p.stderr.String(), "is finished first") })
				env.check(p.Process.Signal(signal))
				env.api.Remove(fixedPod)
				p.wait("the change is complete")
				env.expectPod(step.provider)
			}
		})
	}
}

func TestTheNextFixOffersToFinishAKilledOne(t *testing.T) {
	for name, move := range map[string]func(*fixEnv){
		"in the same folder":        func(*fixEnv) {},
		"in another folder":         func(env *fixEnv) { env.folder = env.t.TempDir() },
		"after the cache is erased": func(env *fixEnv) { env.check(os.RemoveAll(env.home)) },
	} {
		t.Run(name, func(t *testing.T) {
			env := newFixEnv(t)
			env.killHalfway(applyFix...)
			undoFile := env.files("repro-undo-*.json")[0]
			first := env
			move(&env)

			env.start().expectExit(1, "an earlier fix is unfinished", fixedPod.String(),
				"repro fix --apply --yes --kubeconfig="+env.kubeconfig)
			offer := env.start("-o", "json")
			offer.expectExit(1)
			var printed struct {
				Status     string
				Unfinished []struct {
					Object   object.Ref
					UndoFile string
				}
			}
			env.check(json.Unmarshal([]byte(offer.stdout.String()), &printed))
			if printed.Status != "broken" || len(printed.Unfinished) != 1 || printed.Unfinished[0].Object != fixedPod {
				t.Fatalf("it printed %s", &offer.stdout)
			}
			got := printed.Unfinished[0].UndoFile
			if filepath.Base(got) != filepath.Base(undoFile) || env.api.Get(fixedPod) != nil {
				t.Errorf("it names %s, and wrote %q", got, env.api.Writes())
			}

			env.start("--apply", "--yes", "-o", "json").wait(`"applied": true`)
			env.expectPod("zork")
			if left := first.files("*.unfinished"); len(left) > 0 {
				t.Errorf("it left %q", left)
			}
			env.startAndLetPodStop("--undo", printed.Unfinished[0].UndoFile, "--yes").expectExit(0)
			env.expectPod("bad")
		})
	}
}

func TestAKilledFixIsFoundByItsUndoFileElsewhere(t *testing.T) {
	env := newFixEnv(t)
	args := append([]string{"--undo-file", filepath.Join(t.TempDir(), "undo.json")}, applyFix...)
	env.killHalfway(args...)
	env.start().expectExit(1, "an earlier fix is unfinished")
	env.check(os.RemoveAll(env.home))
	env.start(args...).wait("an earlier fix is unfinished")
	env.expectPod("zork")
}

func TestAKilledFixIsNotFinishedOnAnotherCluster(t *testing.T) {
	env := newFixEnv(t)
	env.killHalfway(applyFix...)

	other := env.withNewCluster()
	other.api.Remove(fixedPod)
	other.start(applyFix...).expectExit(0, "on another cluster")
	// A cluster that is built again at the same address is another one too.
	env.api.Add(apiServerService())
	env.start(applyFix...).expectExit(0, "on another cluster")
	if env.api.Get(fixedPod) != nil || other.api.Get(fixedPod) != nil {
		t.Error("the pod was created")
	}
}

func TestARecordThatOthersCouldHaveWrittenIsNotActedOn(t *testing.T) {
	env := newFixEnv(t)
	env.killHalfway(applyFix...)
	records := env.files("*.unfinished")
	if len(records) != 1 {
		t.Fatalf("the records are %q", records)
	}
	env.check(os.RemoveAll(env.home))
	env.check(os.Chmod(records[0], 0o666))
	env.start(applyFix...).expectExit(0, "nothing is changed")

	env.check(os.Chmod(records[0], 0o600))
	env.check(os.Truncate(records[0], 40))
	env.start(applyFix...).expectExit(0, "it is damaged")
}

func TestAKilledFixCanBeUndone(t *testing.T) {
	env := newFixEnv(t)
	env.killHalfway(applyFixWithUndoFile...)
	env.start(undoFix...).expectExit(0, "restored "+fixedPod.String())
	env.expectPod("bad")
	if left := env.files("*.unfinished"); len(left) > 0 {
		t.Errorf("it left %q", left)
	}
}

func TestAKilledUndoIsFinishedWithItsLabels(t *testing.T) {
	for name, args := range map[string][]string{"by --undo": undoFix, "by --apply": applyFix} {
		t.Run(name, func(t *testing.T) {
			env := newFixEnv(t)
			env.startAndLetPodStop(applyFixWithUndoFile...).wait()
			env.api.Edit(fixedPod, func(o client.Object) { o.SetLabels(map[string]string{"team": "cloud"}) })
			env.killHalfway(undoFix...)
			env.start().expectExit(1, "an earlier undo is unfinished")
			env.start(args...).expectExit(0)
			if labels := env.expectPod("bad").GetLabels(); labels["team"] != "cloud" {
				t.Errorf("its labels are %v", labels)
			}
		})
	}
}

func TestASecondFixLeavesARunningOneAlone(t *testing.T) {
	env := newFixEnv(t)
	first := env.start(applyFixWithUndoFile...)
	env.waitForDeletion()
	env.start(applyFix...).expectExit(2, "another 'repro fix' is recreating "+fixedPod.String())
	env.start(undoFix...).expectExit(2, "another 'repro fix' is recreating")
	env.api.Remove(fixedPod)
	first.wait()
	env.expectPod("zork")
}

func TestAFixThatLosesARaceLeavesNoUndoFile(t *testing.T) {
	env := newFixEnv(t)
	env.api.BeforeWrite = func(string, object.Ref) {
		env.api.Edit(fixedPod, func(o client.Object) {
			o.SetDeletionTimestamp(&metav1.Time{Time: time.Now().Add(time.Hour)})
		})
	}
	p := env.start(applyFix...)
	p.expectExit(2, "nothing was changed", "someone else is deleting it")
	files := env.files("*")
	if len(files) > 0 || strings.Contains(p.stderr.String(), "to revert") {
		t.Errorf("it left %q, and said %s", files, &p.stderr)
	}
}
