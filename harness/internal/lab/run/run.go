// Package run takes one scenario through boot, reproduce, diagnose, remediate, verify and clean up.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/assert"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// DefaultTimeout is how long a symptom, a cause or a recovery may take to show.
const DefaultTimeout = 3 * time.Minute

// Options adjust a run. The zero value is a plain one.
type Options struct {
	Progress Progress
	// NodeImage is build.Official, build.Offline or an image's name.
	NodeImage  string
	Kubernetes build.Kubernetes
	// Replay is passed on to the result, if the scenario was derived from a cluster.
	Replay *Replay
	// Own images run in place of the scenario's, whatever their source.
	Own           []build.OwnImage
	APIServerPort uint16
	Timeout       time.Duration
	// RecoveryTimeout replaces Timeout for recovery alone.
	RecoveryTimeout time.Duration
	// Fresh boots a new cluster with kubeadm, and reuses nothing.
	Fresh bool
	// Keep stops at the reproduced failure, and leaves the cluster running.
	Keep bool
	// Fix picks a fix other than the best one, in each round that offers it.
	Fix cause.FixID
	// Artifacts is the folder under which a failed run saves its evidence.
	Artifacts string
	// Record is a folder for the snapshot behind each verdict.
	Record string

	// Observe runs while the cluster is broken, or while a sound one converges.
	Observe func(ctx context.Context, kubeconfig string, expected cause.ID) error
	// Repair runs in place of the derived fix, and may call it.
	Repair func(ctx context.Context, kubeconfig string, derived func() error) error
}

// Progress is told of each phase of a run as it starts and ends.
type Progress interface {
	Start(phase, doing string)
	Note(text string)
	End(phase string, took time.Duration, err error)
}

type run struct {
	Options
	scenario  *scenario.Scenario
	result    Result
	inSession bool

	pool     *Pool // nil unless clusters are reused
	spec     cluster.Spec
	cluster  *cluster.Cluster
	checker  assert.Checker
	recovery *assert.Recovery
	// secrets redacts the error of a failed run, which may quote the cluster's credentials.
	secrets redact.Redactor
}

// What the phases do.
const (
	verifying     = "nodes are initialised, the controller stays up, and the victims are Ready"
	bootstrapping = "nodes are initialised, the controller stays up, and cluster DNS is Ready"
)

func newRun(s *scenario.Scenario, options Options) *run {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	// A scenario that names a pod range needs a cluster from kubeadm, where the first node gets the first range.
	options.Fresh = options.Fresh || s.NamesPodRange()
	result := NewResult(s.Name)
	result.Hypothesis = s.Hypothesis
	result.Replay = options.Replay
	if s.UserManifests != nil {
		result.Manifests = &Manifests{Placeholders: s.UserManifests.Placeholders, Adjusted: s.UserManifests.Adjusted}
	}
	return &run{Options: options, scenario: s, result: result}
}

// allowsReuse reports whether a run with these options may take a used cluster, and hand its own on.
func (o Options) allowsReuse() bool { return !o.Fresh && !o.Keep && o.APIServerPort == 0 }

// Scenario runs a scenario on a cluster of its own. A scenario that fails is a Result; an error means that it could not be run.
func Scenario(ctx context.Context, s *scenario.Scenario, options Options) (Result, error) {
	return newRun(s, options).execute(ctx)
}

// execute tells two kinds of error apart. A failure is the scenario's own, and an abort means that it could not be run.
func (r *run) execute(ctx context.Context) (Result, error) {
	if err := r.phase(ctx, "prepare", r.describePreparing(), r.prepare); err != nil {
		return r.finish(nil, r.explainAbort(ctx, err))
	}
	failure, abort := r.bootAndTest(ctx)
	passed := failure == nil && abort == nil
	if !passed && ctx.Err() == nil {
		r.saveArtifacts(ctx, errors.Join(abort, failure))
	}
	if r.Keep && abort == nil {
		return r.finish(failure, r.keep())
	}
	if passed && r.pool.reserve(r.scenario) {
		err := r.phase(ctx, "clean up", "resetting the cluster for a later scenario", r.reset)
		return r.finish(nil, err)
	}
	err := r.phase(ctx, "clean up", "deleting the cluster", r.cluster.Delete)
	return r.finish(failure, errors.Join(abort, err))
}

func (r *run) bootAndTest(ctx context.Context) (failure, abort error) {
	if err := r.phase(ctx, "boot", r.describeCluster(), r.boot); err != nil {
		return nil, r.explainAbort(ctx, err)
	}
	failure = r.cluster.WhileNodeRuns(ctx, r.test)
	failure = r.noteUnknownCalls(ctx, failure)
	if failure == nil {
		return nil, nil
	}
	// An interrupt, a broken machine or a stopped node would fail any scenario.
	abort = cmp.Or(context.Cause(ctx), host.CheckHealth(ctx, r.spec.Engine))
	if errors.Is(failure, cluster.ErrNodeStopped) {
		abort = cmp.Or(abort, failure)
	}
	return failure, abort
}

func (r *run) finish(failure, abort error) (Result, error) {
	if failure != nil && r.Replay != nil && !r.result.Reproduced {
		failure = fmt.Errorf("%s was not reproduced: %w", r.scenario.Faults[0].Cause, failure)
		r.result.Replay = &Replay{Faithful: []string{}, Simulated: r.Replay.Simulated}
	}
	if err := cmp.Or(abort, failure); err != nil {
		r.result.Error = r.secrets.Text(err.Error())
	}
	for i, call := range r.result.UnknownCalls {
		r.result.UnknownCalls[i] = r.secrets.Text(call)
	}
	r.result.Passed = r.result.Error == ""
	r.result.Aborted = abort != nil
	return r.result, abort
}

// explainAbort leads an error with the interrupt or the fault of the machine that is behind it, if there is one.
func (r *run) explainAbort(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if r.cluster != nil {
		err = errors.Join(host.CheckHealth(ctx, r.spec.Engine), err)
	}
	return host.Explain(err)
}

func (r *run) phase(ctx context.Context, name, doing string, do func(context.Context) error) error {
	r.Progress.Start(name, doing)
	start := time.Now()
	err := do(ctx)
	took := time.Since(start)
	r.result.Phases = append(r.result.Phases, Phase{Name: name, Seconds: took.Round(time.Millisecond).Seconds()})
	r.Progress.End(name, took, err)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// test runs the phases between the boot and the clean-up.
func (r *run) test(ctx context.Context) error {
	if err := r.phase(ctx, "install", r.describeInstalling(), r.install); err != nil {
		return err
	}
	for i := range r.scenario.Faults {
		if err := r.round(ctx, i); err != nil {
			return err
		}
		// --keep stops at the first fault that was reproduced.
		if r.Keep {
			return nil
		}
	}
	if r.Fix != "" && !r.result.hasApplied(r.Fix) {
		return fmt.Errorf("no cause in this scenario has the fix %s", r.Fix)
	}
	if len(r.scenario.Faults) == 0 && r.scenario.Recovery.BootstrapOnly {
		return r.phase(ctx, "bootstrap", bootstrapping, r.bootstrap)
	}
	if len(r.scenario.Faults) == 0 {
		return r.phase(ctx, "verify", "the cluster comes up, and no cause is found on the way", r.converge)
	}
	return r.phase(ctx, "verify", verifying, r.verify)
}

func (r *run) keep() error {
	command := []string{"kubectl", "--kubeconfig", r.cluster.Kubeconfig(), "get", "pods", "-A"}
	clean := []string{os.Args[0], "clean", r.cluster.Name()}
	if wrapper := r.spec.Engine.Wrapper; wrapper != "" { // The cluster is reachable only from the engine's network.
		command = slices.Insert(command, 0, wrapper)
		clean = slices.Insert(clean, 0, wrapper)
	}
	r.result.Kept = &Kept{
		Cluster:    r.cluster.Name(),
		Kubeconfig: r.cluster.Kubeconfig(),
		Registry:   r.cluster.Registry(),
		Kubectl:    shellescape.QuoteCommand(command),
		Clean:      shellescape.QuoteCommand(clean),
	}
	return r.cluster.Keep()
}
