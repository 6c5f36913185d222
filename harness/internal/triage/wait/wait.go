// Package wait waits until a cluster or its workloads really work, and gives up early on a cause
// that cannot heal.
package wait

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

const (
	// confirmFor is how long a permanent cause has to last before it ends the wait.
	// It gives an installer that applies one object after another the time to supply what is missing.
	confirmFor = 4 * time.Second
	// tickPeriod is the time between polls when no object changes. Time alone can change the outcome, and so can a log line.
	tickPeriod = 500 * time.Millisecond
	// diagnosePeriod is the least time between two diagnoses, unless a confirmation is due.
	diagnosePeriod = 1500 * time.Millisecond
	// debouncePeriod gathers a burst of changes into one poll.
	debouncePeriod = 100 * time.Millisecond
	// requestTimeout keeps a kubelet or an API server that does not answer from delaying a poll for long.
	requestTimeout = 4 * time.Second
	// finalReadTimeout bounds the read of the cluster, and then that of its logs, after the time-out.
	finalReadTimeout = 8 * time.Second
)

// Options say what to wait for.
type Options struct {
	// Nodes waits for at least one node that a CCM should initialise, and for each such to be untainted and have a providerID.
	// If the cluster runs a CCM, that has to work too.
	Nodes     bool
	Targets   []object.Ref
	Timeout   time.Duration
	StableFor time.Duration
	// Namespaces are watched one by one where watching all is forbidden.
	Namespaces []string
	Signatures signatures.Set
	// Until may end the wait on a verdict that is not permanent. It may be nil.
	Until func(cause.Verdict) bool
	// Note is told what is being waited for, whenever that changes.
	Note func(string)
}

// Result is a verdict on what was waited for. Causes that do not hold that up are warnings.
type Result struct {
	cause.Verdict
	TimedOut bool    `json:"timedOut"`
	Seconds  float64 `json:"seconds"`
}

// A waiter is the state of one call of Wait.
type waiter struct {
	Options
	client *kube.Client
	cache  *clusterCache
	steady ready.Steady

	started time.Time
	// clockOffset is how far the API server's clock is ahead of ours. It is nil until it is measured.
	clockOffset   *time.Duration
	lastDiagnosis time.Time
	// firstSeen is when each permanent cause appeared, by its id and object.
	firstSeen map[string]time.Time
	lastNote  string
}

// Wait blocks until what is waited for works, a permanent cause is confirmed, or the time-out passes.
// It returns an error only if it was interrupted, or could not see the cluster at the time-out.
func Wait(ctx context.Context, client *kube.Client, options Options) (Result, error) {
	start := time.Now()
	var watches sync.WaitGroup
	defer watches.Wait()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	w := &waiter{Options: options, client: client, started: start, steady: ready.Steady{For: options.StableFor}}
	w.cache = watchCluster(watching, client, options.Namespaces, &watches)

	waiting, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	tick := time.Tick(tickPeriod)
	debounce := time.Tick(debouncePeriod)
	for waiting.Err() == nil {
		if verdict := w.poll(waiting); verdict != nil {
			return Result{Verdict: *verdict, Seconds: time.Since(start).Seconds()}, nil
		}
		select {
		case <-w.cache.changed:
		case <-tick:
		case <-waiting.Done():
		}
		<-debounce
	}
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	verdict, err := w.verdictAtTimeout(ctx)
	return Result{Verdict: verdict, TimedOut: verdict.Status != cause.Healthy, Seconds: time.Since(start).Seconds()}, err
}

// poll checks the cluster once. It returns nil unless there is a final verdict.
func (w *waiter) poll(ctx context.Context) *cause.Verdict {
	s, err := w.cachedSnapshot(ctx)
	if err != nil {
		w.steady.Reset()
		w.firstSeen = nil
		watchesAreStarting := errors.Is(err, errNoAnswer) && time.Since(w.started) <= diagnosePeriod
		if !watchesAreStarting {
			w.noteOutage(err)
		}
		return nil
	}
	p := w.progressOf(s)
	if p.isComplete() {
		return w.confirmSuccess(ctx, p)
	}
	w.steady.Reset()
	return w.checkForFailure(ctx, s, p)
}

// confirmSuccess returns a verdict once success has lasted for long enough, and a fresh read agrees with the cache.
// A watch that has silently died would keep showing success.
func (w *waiter) confirmSuccess(ctx context.Context, cached progress) *cause.Verdict {
	w.note(fmt.Sprintf("it works; making sure that this holds for %s", w.StableFor))
	if !w.steady.Holds(time.Now(), cached.pods) {
		return nil
	}
	s, err := w.freshSnapshot(ctx)
	if err != nil {
		// A read that the time-out cut short says nothing against the cluster.
		if ctx.Err() == nil {
			w.steady.Reset()
		}
		return nil
	}
	p := w.progressOf(s)
	if p.isComplete() && w.steady.Holds(time.Now(), p.pods) {
		// Only its log shows that a CCM which runs can no longer sign in.
		w.readLogs(ctx, s, p, requestTimeout)
		return new(vetted(ctx, s, w.diagnose(ctx, s, p)))
	}
	w.steady.Reset()
	return w.checkForFailure(ctx, s, p)
}

// checkForFailure diagnoses the cluster if that is due, and returns the verdict if a failure is confirmed.
func (w *waiter) checkForFailure(ctx context.Context, s *snapshot.Snapshot, p progress) *cause.Verdict {
	diagnosisIsDue := time.Since(w.lastDiagnosis) >= diagnosePeriod || w.confirmationIsDue()
	if !diagnosisIsDue {
		return nil
	}
	if err := w.ping(ctx); err != nil {
		w.lastDiagnosis = time.Now()
		w.firstSeen = nil
		w.noteOutage(err)
		return nil
	}
	w.readLogs(ctx, s, p, requestTimeout)
	verdict := w.diagnose(ctx, s, p)
	w.lastDiagnosis = time.Now()
	if ctx.Err() != nil {
		return nil
	}
	isAwaitedVerdict := w.Until != nil && w.Until(verdict)
	if w.confirmFailure(verdict, p) || isAwaitedVerdict {
		return new(vetted(ctx, s, verdict))
	}
	w.note("waiting: " + w.describeWait(s, p, verdict))
	return nil
}

func (w *waiter) describeWait(s *snapshot.Snapshot, p progress, verdict cause.Verdict) string {
	if first, broken := verdict.FirstError(); broken {
		return fmt.Sprintf("%s; %s: %s", p, first.ID, first.Summary)
	}
	if forbidden := w.describeForbidden(s, p); forbidden != "" {
		return "cannot see " + forbidden
	}
	return verdict.Summary
}

func (w *waiter) cachedSnapshot(ctx context.Context) (*snapshot.Snapshot, error) {
	s, err := w.cache.snapshot()
	if err != nil {
		return nil, err
	}
	if w.clockOffset == nil {
		serverTime := snapshot.ServerTime(ctx, w.client.Typed)
		w.clockOffset = new(time.Until(serverTime))
	}
	s.Taken = time.Now().Add(*w.clockOffset)
	return s, nil
}

func (w *waiter) freshSnapshot(ctx context.Context) (*snapshot.Snapshot, error) {
	return snapshot.Live{Client: w.client.Typed, Namespaces: w.Namespaces}.Read(ctx)
}

func (w *waiter) readLogs(ctx context.Context, s *snapshot.Snapshot, p progress, timeout time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	s.ReadLogs(ctx, w.client.Typed, workloads.Suspects(p.unmet...))
}

func (w *waiter) verdictAtTimeout(ctx context.Context) (cause.Verdict, error) {
	reading, cancel := context.WithTimeout(ctx, finalReadTimeout)
	defer cancel()
	s, err := w.freshSnapshot(reading)
	isFresh := err == nil
	if !isFresh {
		s, _ = w.cachedSnapshot(reading)
	}
	if s == nil {
		return cause.Verdict{}, w.explainOutage(err)
	}
	p := w.progressOf(s)
	succeeded := p.isComplete() && isFresh && w.steady.Holds(time.Now(), p.pods)
	if p.isComplete() && !succeeded {
		p.problems = []error{fmt.Errorf("it works now, but has not done so for %s", w.StableFor)}
	}
	if refusal := w.describeForbidden(s, p); refusal != "" {
		return cause.Verdict{}, fmt.Errorf("cannot see %s; see docs/permissions.md for what 'repro wait' needs", refusal)
	}
	w.readLogs(ctx, s, p, finalReadTimeout)
	return vetted(ctx, s, w.diagnose(ctx, s, p)), nil
}

func (w *waiter) note(text string) {
	if text != w.lastNote && w.Note != nil {
		w.Note(text)
	}
	w.lastNote = text
}
