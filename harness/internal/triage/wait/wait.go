// Package wait waits until a cluster or its workloads really work, and gives up early on a cause
// that cannot heal.
package wait

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

const (
	// confirmFor lets an installer that applies one thing after another supply what is missing.
	confirmFor = 4 * time.Second
	// Time alone can change the outcome, and a log line arrives without any event.
	tickPeriod     = 500 * time.Millisecond
	diagnosePeriod = 1500 * time.Millisecond
	// settlePeriod gathers a burst of changes into one look.
	settlePeriod = 100 * time.Millisecond
	// A kubelet that does not answer must not hold the gate up for long.
	logPatience = 4 * time.Second
	lastLook    = 8 * time.Second
)

// Options say what to wait for.
type Options struct {
	// Nodes waits for at least one node, and for each to be untainted and have a providerID.
	// If the cluster runs a CCM, that has to work too.
	Nodes     bool
	Targets   []object.Ref
	Timeout   time.Duration
	StableFor time.Duration
	// Namespaces are watched one by one where watching all is forbidden.
	Namespaces []string
	// Note hears what is being waited on, whenever that changes.
	Note func(string)
}

// Result is a verdict on what was waited for. Causes that do not hold that up are warnings.
type Result struct {
	cause.Verdict
	TimedOut bool    `json:"timedOut"`
	Seconds  float64 `json:"seconds"`
}

type gate struct {
	Options
	client *kube.Client
	mirror *mirror
	steady ready.Steady

	started     time.Time
	clockOffset *time.Duration
	diagnosed   time.Time
	firstSeen   map[string]time.Time
	lastNote    string
}

// Wait returns an error only if it was interrupted, or could not see the cluster at the time-out.
func Wait(ctx context.Context, client *kube.Client, options Options) (Result, error) {
	start := time.Now()
	var watches sync.WaitGroup
	defer watches.Wait()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	g := &gate{Options: options, client: client, started: start, steady: ready.Steady{For: options.StableFor}}
	g.mirror = follow(watching, client, options.Namespaces, &watches)

	waiting, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	for tick, settle := time.Tick(tickPeriod), time.Tick(settlePeriod); waiting.Err() == nil; <-settle {
		if verdict := g.look(waiting); verdict != nil {
			return Result{Verdict: *verdict, Seconds: time.Since(start).Seconds()}, nil
		}
		select {
		case <-g.mirror.changed:
		case <-tick:
		case <-waiting.Done():
		}
	}
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	verdict, err := g.giveUp(ctx)
	return Result{Verdict: verdict, TimedOut: verdict.Status != cause.Healthy, Seconds: time.Since(start).Seconds()}, err
}

// look returns a verdict once there is a final one.
func (g *gate) look(ctx context.Context) *cause.Verdict {
	s, err := g.current(ctx)
	if err != nil {
		g.steady.Reset()
		g.firstSeen = nil
		if !errors.Is(err, errNoAnswer) || time.Since(g.started) > diagnosePeriod {
			g.noteOutage(err)
		}
		return nil
	}
	p := g.measure(s)
	if len(p.lacks) == 0 {
		g.note(fmt.Sprintf("it works; making sure that this holds for %s", g.StableFor))
		if !g.steady.Holds(time.Now(), p.pods) {
			return nil
		}
		// A watch that has silently died would show the same, so success is read afresh.
		if s, err = g.read(ctx); err == nil {
			if p = g.measure(s); len(p.lacks) == 0 && g.steady.Holds(time.Now(), p.pods) {
				return new(g.judge(ctx, s, p))
			}
		} else if ctx.Err() != nil {
			return nil // The time-out cut the read short, which says nothing against the cluster.
		}
	}
	g.steady.Reset()
	if err != nil || time.Since(g.diagnosed) < diagnosePeriod && !g.confirmationIsDue() {
		return nil
	}
	if err := g.ping(ctx); err != nil {
		g.diagnosed, g.firstSeen = time.Now(), nil
		g.noteOutage(err)
		return nil
	}
	g.readLogs(ctx, s, p, logPatience)
	verdict := g.judge(ctx, s, p)
	if g.diagnosed = time.Now(); ctx.Err() != nil {
		return nil
	}
	if g.hopeless(verdict, p) {
		return &verdict
	}
	if first, broken := verdict.FirstError(); broken {
		g.note(fmt.Sprintf("waiting: %s; %s: %s", p, first.ID, first.Summary))
	} else if refusal := g.refusal(s, p); refusal != "" {
		g.note("waiting: cannot see " + refusal)
	} else {
		g.note("waiting: " + verdict.Summary)
	}
	return nil
}

func (g *gate) current(ctx context.Context) (*snapshot.Snapshot, error) {
	s, err := g.mirror.snapshot()
	if err != nil {
		return nil, err
	}
	if g.clockOffset == nil {
		g.clockOffset = new(time.Until(snapshot.ServerTime(ctx, g.client.Typed)))
	}
	s.Taken = time.Now().Add(*g.clockOffset)
	return s, nil
}

func (g *gate) read(ctx context.Context) (*snapshot.Snapshot, error) {
	return snapshot.Live{Client: g.client.Typed, Namespaces: g.Namespaces}.Read(ctx)
}

func (g *gate) readLogs(ctx context.Context, s *snapshot.Snapshot, p progress, patience time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	s.ReadLogs(ctx, g.client.Typed, workloads.Suspects(p.unmet...))
}

// confirmationIsDue is true once for each cause, when it has stood for long enough.
func (g *gate) confirmationIsDue() bool {
	for _, since := range g.firstSeen {
		if due := since.Add(confirmFor); g.diagnosed.Before(due) && time.Now().After(due) {
			return true
		}
	}
	return false
}

// hopeless reports whether the first cause has been permanent for long enough.
func (g *gate) hopeless(verdict cause.Verdict, p progress) bool {
	seen := map[string]time.Time{}
	confirmed := p.has(ready.ErrJobFailed)
	for _, c := range verdict.Causes {
		if key := string(c.ID) + c.Object.String(); c.Severity == cause.Error && c.Permanent {
			seen[key] = cmp.Or(g.firstSeen[key], time.Now())
			confirmed = confirmed || time.Since(seen[key]) >= confirmFor
		}
	}
	g.firstSeen = seen
	return confirmed
}

func (g *gate) giveUp(ctx context.Context) (cause.Verdict, error) {
	reading, cancel := context.WithTimeout(ctx, lastLook)
	defer cancel()
	s, err := g.read(reading)
	if err != nil {
		if s, _ = g.current(reading); s == nil {
			return cause.Verdict{}, g.explainOutage(err)
		}
	}
	p := g.measure(s)
	if len(p.lacks) == 0 && (err != nil || !g.steady.Holds(time.Now(), p.pods)) {
		p.lacks = []error{fmt.Errorf("it works now, but has not done so for %s", g.StableFor)}
	}
	if refusal := g.refusal(s, p); refusal != "" {
		return cause.Verdict{}, fmt.Errorf("cannot see %s; see docs/permissions.md for what 'repro wait' needs", refusal)
	}
	g.readLogs(ctx, s, p, lastLook)
	return g.judge(ctx, s, p), nil
}

func (g *gate) note(text string) {
	if text != g.lastNote && g.Note != nil {
		g.Note(text)
	}
	g.lastNote = text
}

// rootOf leaves out the URL, which differs for each resource.
func rootOf(err error) error {
	if failed, isRequest := errors.AsType[*url.Error](err); isRequest {
		return failed.Err
	}
	return err
}
