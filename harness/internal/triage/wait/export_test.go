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

// Stepped is a gate that looks only when told to, and whose past a test can set.
type Stepped struct{ gate }

func NewStepped(t *testing.T, client *kube.Client) *Stepped {
	var watches sync.WaitGroup
	t.Cleanup(watches.Wait)
	mirror := follow(t.Context(), client, nil, &watches)
	return &Stepped{gate{Options: Options{Nodes: true}, client: client, started: time.Now(), mirror: mirror}}
}

func (g *Stepped) Look(ctx context.Context) (verdict *cause.Verdict, note string) {
	verdict = g.look(ctx)
	return verdict, g.lastNote
}

func (g *Stepped) GiveUp(ctx context.Context) (cause.Verdict, error) { return g.giveUp(ctx) }

// Demand sets how long success has to hold.
func (g *Stepped) Demand(stableFor time.Duration) { g.StableFor, g.steady.For = stableFor, stableFor }

// HeldFor sets how long the cluster has worked as it does now.
func (g *Stepped) HeldFor(t *testing.T, held time.Duration) {
	s, err := g.current(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	g.steady.Reset()
	g.steady.Holds(time.Now().Add(-held), g.measure(s).pods)
}

// Backdate sets how long ago each known cause was first seen, and the last diagnosis was made.
func (g *Stepped) Backdate(seen, diagnosed time.Duration) {
	now := time.Now()
	for key := range g.firstSeen {
		g.firstSeen[key] = now.Add(-seen)
	}
	g.diagnosed = now.Add(-diagnosed)
}

// ConfirmationIsDue takes how long ago the last diagnosis was made, and each cause was first seen.
func ConfirmationIsDue(diagnosed time.Duration, seen ...time.Duration) bool {
	g := gate{diagnosed: time.Now().Add(-diagnosed), firstSeen: map[string]time.Time{}}
	for _, ago := range seen {
		g.firstSeen[ago.String()] = time.Now().Add(-ago)
	}
	return g.confirmationIsDue()
}
