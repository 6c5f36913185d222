package wait

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const ConfirmFor = confirmFor

// Stepped is a waiter that polls only when told to, and whose past a test can set.
type Stepped struct{ waiter }

func NewStepped(t *testing.T, client *kube.Client) *Stepped {
	var watches sync.WaitGroup
	t.Cleanup(watches.Wait)
	cache := watchCluster(t.Context(), client, nil, &watches)
	return &Stepped{waiter{Options: Options{Nodes: true}, client: client, started: time.Now(), cache: cache}}
}

func (w *Stepped) Poll(ctx context.Context) (verdict *cause.Verdict, note string) {
	verdict = w.poll(ctx)
	return verdict, w.lastNote
}

func (w *Stepped) VerdictAtTimeout(ctx context.Context) (cause.Verdict, error) {
	return w.verdictAtTimeout(ctx)
}

// SetStableFor sets how long success has to hold.
func (w *Stepped) SetStableFor(stableFor time.Duration) {
	w.StableFor = stableFor
	w.steady.For = stableFor
}

// SetHeldFor sets how long the cluster has worked as it does now.
func (w *Stepped) SetHeldFor(t *testing.T, held time.Duration) {
	s, err := w.cachedSnapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	w.steady.Reset()
	w.steady.Holds(time.Now().Add(-held), w.progressOf(s).pods)
}

// Backdate sets how long ago each known cause was first seen, and the last diagnosis was made.
func (w *Stepped) Backdate(seen, diagnosed time.Duration) {
	now := time.Now()
	for key := range w.firstSeen {
		w.firstSeen[key] = now.Add(-seen)
	}
	w.lastDiagnosis = now.Add(-diagnosed)
}

// ConfirmationIsDue takes how long ago the last diagnosis was made, and each cause was first seen.
func ConfirmationIsDue(diagnosed time.Duration, seen ...time.Duration) bool {
	w := waiter{lastDiagnosis: time.Now().Add(-diagnosed), firstSeen: map[string]time.Time{}}
	for _, ago := range seen {
		w.firstSeen[ago.String()] = time.Now().Add(-ago)
	}
	return w.confirmationIsDue()
}
