// Package harness runs scenarios on kind from Go tests. It needs a container engine, as 'repro run' does.
package harness

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// Scenario describes a built-in scenario.
type Scenario struct {
	Name string
	// Causes has the cause id of each round, in order. A sound scenario has none.
	Causes []string
	// WaitArgs make 'repro wait' wait for what the scenario's installer did. Without them it waits for nodes.
	WaitArgs []string
}

// Scenarios lists the built-in scenarios.
func Scenarios() ([]Scenario, error) {
	all, err := scenario.All()
	listed := make([]Scenario, len(all))
	for i, s := range all {
		listed[i] = Scenario{Name: s.Name, Causes: s.Causes()}
		if s.Installer != nil && s.Installer.Awaits.Kind != "" {
			listed[i].WaitArgs = s.Installer.Awaits.KubectlArgs()
		}
	}
	return listed, err
}

// Options adjust a run. The zero value is a quiet, plain one.
type Options struct {
	// Output gets the progress and the verdict, as text.
	Output io.Writer
	// Artifacts is the folder under which a failed run saves its evidence. The default is "artifacts".
	Artifacts string
	// RecoveryTimeout is how long the cluster may take to recover. The default is 3 minutes.
	RecoveryTimeout time.Duration
	// Fix is the id of a fix to apply in place of the best one.
	Fix string
	// Observe runs in each round, once the cause is found and before it is fixed. In a scenario
	// without a fault it runs once, with an empty cause, while the cluster comes up.
	Observe func(ctx context.Context, kubeconfig, cause string) error
	// Repair runs in place of each round's fix. Calling derived applies that fix.
	Repair func(ctx context.Context, kubeconfig string, derived func() error) error
}

// Result is what happened to a scenario.
type Result struct {
	Passed bool
	// Causes has the first error that the detector found in each round, and Fixes the id of each fix applied.
	Causes, Fixes []string
	// Failure starts with the phase that failed, and has the last state seen.
	Failure string
	// Artifacts is the folder of a failed run's evidence.
	Artifacts string
}

// Run takes a scenario, by name or folder, through the whole loop on a cluster of its own. A scenario
// that fails is a Result; an error means that it could not be run.
func Run(ctx context.Context, nameOrFolder string, options Options) (Result, error) {
	s, err := scenario.Open(nameOrFolder)
	if err != nil {
		return Result{}, err
	}
	output := cmp.Or(options.Output, io.Discard)
	inner := run.Options{
		Progress: report.NewProgress(output, s), Artifacts: options.Artifacts, RecoveryTimeout: options.RecoveryTimeout,
		Fix: cause.FixID(options.Fix), Repair: options.Repair,
	}
	if options.Observe != nil {
		inner.Observe = func(ctx context.Context, kubeconfig string, id cause.ID) error {
			return options.Observe(ctx, kubeconfig, string(id))
		}
	}
	outcome, err := run.Scenario(ctx, s, inner)
	report.Result(triage.New(output), outcome)

	result := Result{Passed: outcome.Passed, Failure: outcome.Error, Artifacts: outcome.Artifacts}
	for _, round := range outcome.Rounds {
		result.Causes = append(result.Causes, string(round.Cause.ID))
		if round.Applied != nil {
			result.Fixes = append(result.Fixes, string(round.Applied.ID))
		}
	}
	return result, err
}
