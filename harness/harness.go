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
	// Waits has what 'repro wait' has to do in each round. A sound scenario has one, which passes.
	Waits []Wait
	// Nodes is the size of its cluster. A Pool hands a cluster on among scenarios of one size.
	Nodes int
	// FollowsReport means that it has the provider and workloads of a public report, and is not a minimal example.
	FollowsReport bool
	// RealImages hold real programs, which a run may have to build or pull. Every other image is a stand-in.
	RealImages []string
	// ImagesWithReal are the real images of a run with Options.Real. It is empty if the scenario has no real section.
	ImagesWithReal []string
}

// Wait is what a scenario expects of 'repro wait' in one round.
type Wait struct {
	// Args name what to wait for. Without them it waits for nodes.
	Args []string
	// Passes means that it succeeds. Otherwise it names the round's cause.
	Passes bool
	// FailsEarly means that it names the cause long before its time-out.
	FailsEarly bool
}

// Scenarios lists the built-in scenarios.
func Scenarios() ([]Scenario, error) {
	all, err := scenario.All()
	listed := make([]Scenario, len(all))
	for i, s := range all {
		listed[i] = describe(s)
	}
	return listed, err
}

func describe(s *scenario.Scenario) Scenario {
	described := Scenario{
		Name:           s.Name,
		Causes:         s.Causes(),
		WaitArgs:       waitArgs(s.InstallerAwaits()),
		Nodes:          len(s.Cluster.Nodes),
		FollowsReport:  s.FollowsReport,
		RealImages:     s.RealImages(),
		ImagesWithReal: s.ImagesWithReal(),
	}
	for _, wait := range s.Waits() {
		described.Waits = append(described.Waits, Wait{
			Args:       waitArgs(wait.For),
			Passes:     wait.Expect == scenario.Passes,
			FailsEarly: wait.Expect == scenario.FailsEarly,
		})
	}
	return described
}

func waitArgs(target scenario.Ref) []string {
	if target.Kind == "" {
		return nil
	}
	return target.KubectlArgs()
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
	// Real runs the scenario's real programs, as 'repro run --real' does. A scenario with only stand-ins is then an error.
	Real bool
	// Observe runs in each round, once the cause is found and before it is fixed. In a scenario
	// without a fault it runs once, with an empty cause, while the cluster comes up.
	Observe func(ctx context.Context, kubeconfig, cause string) error
	// Repair runs in place of each round's fix. Calling derived applies that fix.
	Repair func(ctx context.Context, kubeconfig string, derived func() error) error
}

// Result is what happened to a scenario.
type Result struct {
	Passed bool
	// Causes has the first error that the diagnosis found in each round, and Fixes the id of each fix applied.
	Causes, Fixes []string
	// Failure starts with the phase that failed, and has the last state seen.
	Failure string
	// Artifacts is the folder of a failed run's evidence.
	Artifacts string
	// Reused means that its cluster had served an earlier scenario of a Pool.
	Reused bool
	// RealImages held real programs. Every other image was a stand-in.
	RealImages []string
	// UnknownCalls are those that the simulated cloud could not answer.
	UnknownCalls []string
}

// Run takes a scenario, by name or folder, through the whole loop on a cluster of its own. A scenario
// that fails is a Result; an error means that it could not be run.
func Run(ctx context.Context, nameOrFolder string, options Options) (Result, error) {
	return runWith(ctx, run.Scenario, nameOrFolder, options)
}

type runFunc func(context.Context, *scenario.Scenario, run.Options) (run.Result, error)

func runWith(ctx context.Context, runScenario runFunc, nameOrFolder string, options Options) (Result, error) {
	s, err := scenario.Open(nameOrFolder)
	if err == nil && options.Real {
		s, err = s.WithRealPrograms()
	}
	if err != nil {
		return Result{}, err
	}
	output := cmp.Or(options.Output, io.Discard)
	inner := run.Options{
		Progress:        report.NewProgress(output, s),
		Artifacts:       options.Artifacts,
		RecoveryTimeout: options.RecoveryTimeout,
		Fix:             cause.FixID(options.Fix),
		Repair:          options.Repair,
	}
	if options.Observe != nil {
		inner.Observe = func(ctx context.Context, kubeconfig string, id cause.ID) error {
			return options.Observe(ctx, kubeconfig, string(id))
		}
	}
	outcome, err := runScenario(ctx, s, inner)
	report.Result(triage.New(output), outcome)

	result := Result{
		Passed:       outcome.Passed,
		Failure:      outcome.Error,
		Artifacts:    outcome.Artifacts,
		Reused:       outcome.Reused,
		RealImages:   outcome.RealImages,
		UnknownCalls: outcome.UnknownCalls,
	}
	for _, round := range outcome.Rounds {
		result.Causes = append(result.Causes, string(round.Cause.ID))
		if round.Applied != nil {
			result.Fixes = append(result.Fixes, string(round.Applied.ID))
		}
	}
	return result, err
}
