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

// waiterWithPermanentCause returns a waiter that has seen a permanent cause once. The watches alone show that cause.
func waiterWithPermanentCause(t *testing.T) (*apiServer, *wait.Stepped) {
	s := fixtures.Load(t, "harvester-cloud-config.1")
	mountFailures(3)(s)
	api, client := serve(t, s)
	w := wait.NewStepped(t, client)
	pollUntil(t, w, string(diagnose.HostFileMissing))
	return api, w
}

func pollUntil(t *testing.T, w *wait.Stepped, wantedNote string) {
	ctx, cancel := context.WithTimeout(t.Context(), longTimeout)
	defer cancel()
	err := kube.Await(ctx, wantedNote, func(ctx context.Context) error {
		if _, note := w.Poll(ctx); !strings.Contains(note, wantedNote) {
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
	api, w := waiterWithPermanentCause(t)
	api.answerWith(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	w.Backdate(time.Hour, time.Minute)
	if verdict, note := w.Poll(t.Context()); verdict != nil || !strings.HasPrefix(note, "waiting for the API server") {
		t.Fatalf("during the outage: got %v and the note %q", verdict, note)
	}

	api.answerWith(nil)
	w.Backdate(time.Hour, time.Minute)
	if verdict, note := w.Poll(t.Context()); verdict != nil || !strings.Contains(note, string(diagnose.HostFileMissing)) {
		t.Fatalf("the cause has to stand anew after the outage: got %v and the note %q", verdict, note)
	}
	w.Backdate(time.Hour, time.Minute)
	if verdict, note := w.Poll(t.Context()); verdict == nil || verdict.Status != cause.Broken {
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
			api, w := waiterWithPermanentCause(t)
			api.answerWith(answer)
			w.Backdate(time.Hour, time.Minute)
			if verdict, note := w.Poll(t.Context()); verdict == nil || verdict.Status != cause.Broken {
				t.Errorf("got %v and the note %q", verdict, note)
			}
		})
	}
}

func TestADueConfirmationDoesNotWaitForTheNextDiagnosis(t *testing.T) {
	t.Parallel()
	_, w := waiterWithPermanentCause(t)
	w.Backdate(wait.ConfirmFor+time.Millisecond, 2*time.Millisecond)
	if verdict, note := w.Poll(t.Context()); verdict == nil || verdict.Status != cause.Broken {
		t.Errorf("got %v and the note %q", verdict, note)
	}
}

func TestAConfirmationIsDueOnceForEachCause(t *testing.T) {
	const (
		young = wait.ConfirmFor - time.Millisecond
		due   = wait.ConfirmFor + time.Millisecond
		old   = time.Hour
	)
	for name, test := range map[string]struct {
		diagnosed time.Duration
		seen      []time.Duration
		want      bool
	}{
		"no cause":                    {time.Second, nil, false},
		"a young cause":               {time.Second, []time.Duration{young}, false},
		"a cause that has just stood": {time.Second, []time.Duration{due}, true},
		"one diagnosed since then":    {0, []time.Duration{due}, false},
		"one among others":            {time.Second, []time.Duration{old, young, due}, true},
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
	w := wait.NewStepped(t, client)
	w.SetStableFor(time.Hour)
	pollUntil(t, w, "making sure that this holds")
	w.SetHeldFor(t, time.Hour)

	waiting, timeOut := context.WithCancel(t.Context())
	defer timeOut()
	api.answerWith(func(_ http.ResponseWriter, r *http.Request) {
		timeOut()
		<-r.Context().Done()
	})
	if verdict, _ := w.Poll(waiting); verdict != nil {
		t.Fatalf("without a fresh read: got %v", verdict)
	}
	api.answerWith(nil)
	if verdict, err := w.VerdictAtTimeout(t.Context()); err != nil || verdict.Status != cause.Healthy {
		t.Errorf("got %q and %v", verdict.Summary, err)
	}
}
