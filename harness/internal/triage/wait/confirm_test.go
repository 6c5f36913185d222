package wait_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/wait"
)

// suspecting returns a gate that has seen a permanent cause once. The watches alone show that cause.
func suspecting(t *testing.T) (*apiServer, *wait.Stepped) {
	s := fixtures.Load(t, "harvester-cloud-config.1")
	mountFailures(3)(s)
	api, client := serve(t, s)
	g := wait.NewStepped(t, client)
	lookUntil(t, g, string(diagnose.HostFileMissing))
	return api, g
}

func lookUntil(t *testing.T, g *wait.Stepped, cue string) {
	ctx, cancel := context.WithTimeout(t.Context(), ample)
	defer cancel()
	err := kube.Await(ctx, cue, func(ctx context.Context) error {
		if _, note := g.Look(ctx); !strings.Contains(note, cue) {
			return errors.New(note)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnOutageBehindOpenWatchesIsReportedAndConfirmsNothing(t *testing.T) {
	t.Parallel()
	api, g := suspecting(t)
	api.answerWith(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	g.Backdate(time.Hour, time.Minute)
	if verdict, note := g.Look(t.Context()); verdict != nil || !strings.HasPrefix(note, "waiting for the API server") {
		t.Fatalf("during the outage: got %v and the note %q", verdict, note)
	}

	api.answerWith(nil)
	g.Backdate(time.Hour, time.Minute)
	if verdict, note := g.Look(t.Context()); verdict != nil || !strings.Contains(note, string(diagnose.HostFileMissing)) {
		t.Fatalf("the cause has to stand anew after the outage: got %v and the note %q", verdict, note)
	}
	g.Backdate(time.Hour, time.Minute)
	if verdict, note := g.Look(t.Context()); verdict == nil || verdict.Status != cause.Broken {
		t.Errorf("once it has: got %v and the note %q", verdict, note)
	}
}

func TestAServerThatRefusesOrIsSlowIsNoOutage(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]http.HandlerFunc{
		"refuses": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"is slow": func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/version" {
				<-r.Context().Done()
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api, g := suspecting(t)
			api.answerWith(answer)
			g.Backdate(time.Hour, time.Minute)
			if verdict, note := g.Look(t.Context()); verdict == nil || verdict.Status != cause.Broken {
				t.Errorf("got %v and the note %q", verdict, note)
			}
		})
	}
}

func TestADueConfirmationDoesNotWaitForTheNextDiagnosis(t *testing.T) {
	t.Parallel()
	_, g := suspecting(t)
	g.Backdate(wait.ConfirmFor+time.Millisecond, 2*time.Millisecond)
	if verdict, note := g.Look(t.Context()); verdict == nil || verdict.Status != cause.Broken {
		t.Errorf("got %v and the note %q", verdict, note)
	}
}

func TestAConfirmationIsDueOnceForEachCause(t *testing.T) {
	const young, ripe, old = wait.ConfirmFor - time.Millisecond, wait.ConfirmFor + time.Millisecond, time.Hour
	for name, test := range map[string]struct {
		diagnosed time.Duration
		seen      []time.Duration
		want      bool
	}{
		"no cause":                    {time.Second, nil, false},
		"a young cause":               {time.Second, []time.Duration{young}, false},
		"a cause that has just stood": {time.Second, []time.Duration{ripe}, true},
		"one diagnosed since then":    {0, []time.Duration{ripe}, false},
		"one among others":            {time.Second, []time.Duration{old, young, ripe}, true},
	} {
		synctest.Test(t, func(t *testing.T) { // Its clock stands still.
			if got := wait.ConfirmationIsDue(test.diagnosed, test.seen...); got != test.want {
				t.Errorf("%s: got %t", name, got)
			}
		})
	}
}

func TestATimeOutDuringTheConfirmingReadLosesNoSuccess(t *testing.T) {
	t.Parallel()
	api, client := serve(t, fixtures.Load(t, "healthy.recovered"))
	g := wait.NewStepped(t, client)
	g.Demand(time.Hour)
	lookUntil(t, g, "making sure that this holds")
	g.HeldFor(t, time.Hour)

	waiting, timeOut := context.WithCancel(t.Context())
	defer timeOut()
	api.answerWith(func(_ http.ResponseWriter, r *http.Request) {
		timeOut()
		<-r.Context().Done()
	})
	if verdict, _ := g.Look(waiting); verdict != nil {
		t.Fatalf("without a fresh read: got %v", verdict)
	}
	api.answerWith(nil)
	if verdict, err := g.GiveUp(t.Context()); err != nil || verdict.Status != cause.Healthy {
		t.Errorf("got %q and %v", verdict.Summary, err)
	}
}
