package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/assert"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func (r *run) round(ctx context.Context, index int) error {
	fault := r.scenario.Faults[index]
	reproduce := func(ctx context.Context) error { return r.reproduce(ctx, fault) }
	if err := r.phase(ctx, "reproduce", "the symptom, from raw cluster state", reproduce); err != nil {
		return err
	}
	findCause := func(ctx context.Context) error { return r.diagnose(ctx, index) }
	if err := r.phase(ctx, "diagnose", "from a snapshot alone", findCause); err != nil {
		return err
	}
	if index == 0 && r.scenario.Installer != nil {
		if err := r.phase(ctx, "gate", "what the installer says, and what 'repro wait' says", r.compareWithInstaller); err != nil {
			return err
		}
	}
	if r.Observe != nil {
		if err := r.Observe(ctx, r.cluster.Kubeconfig(), cause.ID(fault.Cause)); err != nil {
			return err
		}
	}
	if r.Keep {
		return nil
	}
	doing := "the fix that follows from " + fault.Cause
	if len(fault.Repair) > 0 {
		doing = "the scenario's own repair"
	}
	return r.phase(ctx, "remediate", doing, func(ctx context.Context) error {
		if err := r.checkStillBroken(ctx); err != nil {
			return err
		}
		derived := func() error { return r.remediate(ctx, fault, &r.result.Rounds[index]) }
		if r.Repair != nil {
			return r.Repair(ctx, r.cluster.Kubeconfig(), derived)
		}
		return derived()
	})
}

func (r *run) reproduce(ctx context.Context, fault scenario.Fault) error {
	seen, err := r.await(ctx, "the symptom", fault.Symptom)
	for _, line := range seen {
		r.Progress.Note(line)
	}
	return err
}

// checkStillBroken makes sure that recovery fails before the fix, so that a later pass is due to the fix.
func (r *run) checkStillBroken(ctx context.Context) error {
	_, err := r.recovery.Check(ctx)
	if lacks, broken := errors.AsType[assert.NotRecovered](err); broken {
		r.Progress.Note("before the fix, recovery fails: " + lacks[0])
		return nil
	}
	return cmp.Or(err, errors.New("the cluster counts as recovered before any fix, so this scenario would prove nothing"))
}

// snapshotAndDiagnose gives the rules nothing but a snapshot, which is read as from any cluster.
func (r *run) snapshotAndDiagnose(ctx context.Context) (*snapshot.Snapshot, cause.Verdict, error) {
	s, err := snapshot.Live{Client: r.cluster.Typed, Suspects: workloads.Suspects()}.Read(ctx)
	if err != nil {
		return nil, cause.Verdict{}, err
	}
	return s, diagnose.Run(s), nil
}

// awaitStatus returns the first snapshot whose verdict has a status. After an error it returns the last one.
func (r *run) awaitStatus(ctx context.Context, what string, status cause.Status) (*snapshot.Snapshot, cause.Verdict, error) {
	var s *snapshot.Snapshot
	var verdict cause.Verdict
	err := kube.Await(ctx, what, func(ctx context.Context) (err error) {
		s, verdict, err = r.snapshotAndDiagnose(ctx)
		if err != nil {
			return err
		}
		if verdict.Status != status {
			return fmt.Errorf("%s: %s", verdict.Status, verdict.Summary)
		}
		return nil
	})
	return s, verdict, err
}

func (r *run) awaitBroken(ctx context.Context) (*snapshot.Snapshot, cause.Verdict, error) {
	return r.awaitStatus(ctx, "the detector to find a cause", cause.Broken)
}

// addRound records a cause that was found.
func (r *run) addRound(found cause.Cause) {
	r.result.Causes = append(r.result.Causes, found.ID)
	r.result.Rounds = append(r.result.Rounds, Round{Cause: found})
}

// diagnose judges the first verdict that has an error. It does not wait for a better one.
func (r *run) diagnose(ctx context.Context, index int) error {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	s, verdict, err := r.awaitBroken(ctx)
	if err != nil {
		return err
	}
	if r.Keep { // The report then prints the commands for the user to run.
		remedy.Vet(ctx, s, verdict.Causes)
	}
	first := verdict.Causes[0]
	r.addRound(first)
	r.Progress.Note(fmt.Sprintf("%s: %s", first.ID, first.Summary))

	expected := r.scenario.Causes()[index:]
	if string(first.ID) != expected[0] {
		return fmt.Errorf("the detector names %s, and the scenario expects %s", first.ID, expected[0])
	}
	r.result.Reproduced = true
	if index == 0 {
		r.result.compareErrors(first)
	}
	for _, other := range verdict.Causes {
		if other.Severity == cause.Error && !slices.Contains(expected, string(other.ID)) {
			return fmt.Errorf("the detector also names %s, which the scenario does not have: %s", other.ID, other.Summary)
		}
	}
	return r.record(ctx, s, strconv.Itoa(index+1))
}

func (r *run) runOwnRepair(ctx context.Context, steps []scenario.Step, round *Round) error {
	if err := r.steps(ctx, steps); err != nil {
		return err
	}
	round.Applied = &cause.Fix{ID: cause.Manual, Summary: "The steps under 'repair', in place of repro's plan"}
	return nil
}

func (r *run) remediate(ctx context.Context, fault scenario.Fault, round *Round) error {
	if len(fault.Repair) > 0 {
		return r.runOwnRepair(ctx, fault.Repair, round)
	}
	inputs := remedy.Inputs{
		CloudConfig: r.scenario.Files[fault.Inputs.CloudConfig],
		ClusterCIDR: fault.Inputs.ClusterCIDR,
		Setting:     fault.Inputs.Setting,
		HostPath:    fault.Inputs.HostPath,
		Image:       fault.Inputs.Image,
		Provider:    fault.Inputs.Provider,
		// Even a plan that is only offered must not ask a real registry.
		RegistryMirror: remedy.NoRegistry,
	}
	if fault.Inputs.RegistryMirror {
		inputs.RegistryMirror = "http://" + r.cluster.Registry()
	}
	if file := fault.Inputs.Manifests; file != "" {
		objects, err := manifest.Parse(file, r.scenario.Files[file], "")
		if err != nil {
			return err
		}
		inputs.Manifests = check.ForInstall(objects)
	}
	plan, err := remedy.Make(ctx, r.cluster.Client, round.Cause, inputs)
	if err != nil {
		return err
	}
	round.Offered = plan.Options
	wanted := fault.Fix
	if slices.ContainsFunc(plan.Options, func(option remedy.Option) bool { return option.ID == r.Fix }) {
		wanted = r.Fix
	}
	option, err := plan.Choose(wanted)
	// A scenario with manual steps expects this round to repair the fault, and has no later round for what is revealed.
	if wanted == "" && option.OnlyReveals && len(fault.Manual) > 0 {
		option, err = plan.Choose(cause.Manual)
	}
	if err != nil {
		return err
	}
	risky := slices.IndexFunc(plan.Options, func(option remedy.Option) bool { return option.WaitsForID() })
	switch {
	case option.ID != cause.Manual:
		r.Progress.Note(option.Summary)
		err = remedy.Applier{Client: r.cluster.Client}.Apply(ctx, option)
	case len(fault.Manual) == 0 && risky >= 0:
		return fmt.Errorf("the scenario has no manual steps, and does not ask for the fix that has a risk: add 'fix: %s' to its fault",
			plan.Options[risky].ID)
	case len(fault.Manual) == 0:
		return fmt.Errorf("the only fix of %s that these inputs allow is manual, and the scenario has no manual steps", round.Cause.ID)
	default:
		r.Progress.Note("manual, acted out by the scenario: " + option.Summary)
		err = r.steps(ctx, fault.Manual)
	}
	if err == nil {
		round.Applied = &option.Fix
	}
	return err
}
