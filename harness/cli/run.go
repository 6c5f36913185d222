package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func addShardFlag(flags *pflag.FlagSet, shard *run.Shard) {
	flags.Var(shard, "shard", "take only part I of N equal parts of the scenarios")
}

// runCommand holds the flags that choose what to run.
type runCommand struct {
	suite
	manifests     trialFlags
	all, withReal bool
	shard         run.Shard
	repeat        int
	shuffle       string
	images        []string
}

func newRun() *cobra.Command {
	c := &runCommand{}
	cmd := &cobra.Command{
		Use:   "run SCENARIO...",
		Short: "Reproduce a failure on kind, diagnose it, repair it and verify the recovery",
		Long: `Reproduce a failure on a kind cluster, diagnose it, repair it and verify the recovery.
A scenario is a name from 'repro list', or a folder. Your kubeconfig is neither read nor written.

With --real it runs the providers' published images in place of stand-ins, over an emulation of their clouds.
Your engine pulls those that it does not hold. 'repro list' marks the scenarios that offer this.

With --manifests it installs your own on tainted nodes, with stand-ins behind their images, and passes
if the cluster bootstraps. ` + runsOutput.help() + ".",
		Example: `  repro run harvester-cloud-config
  repro run --real hetzner-feature-gate
  repro run --keep ./my-scenario
  repro run --all --shard 1/4 --parallel 2 --junit junit.xml
  repro run --manifests deploy/ --profile k3s
  repro run --manifests deploy/ --image hetznercloud/hcloud-cloud-controller-manager=ccm.tar --cloud hetzner`,
		ValidArgsFunction: completeScenario,
		Args:              cobra.ArbitraryArgs,
		Annotations:       runsOutput.annotations(),
		RunE: func(cmd *cobra.Command, names []string) error {
			scenarios, err := c.loadScenarios(cmd, names)
			if errors.Is(err, frommanifests.ErrNoController) {
				report.New(cmd.ErrOrStderr()).Line("repro: %s", err.Error())
				return exitNoVerdict
			}
			if err != nil {
				return err
			}
			order, err := c.order(cmd)
			if err != nil {
				return err
			}
			return c.run(cmd, order.Of(c.shard.Of(scenarios)))
		},
	}
	flags := cmd.Flags()
	c.addFlags(flags)
	c.manifests.add(flags, "to install, in place of a scenario")
	addShardFlag(flags, &c.shard)
	flags.BoolVar(&c.all, "all", false, "run every built-in scenario")
	flags.BoolVar(&c.withReal, "real", false, "run the real programs that a scenario names, in place of its stand-ins")
	flags.IntVar(&c.repeat, "repeat", 1, "how many times to run each scenario")
	flags.StringVar(&c.shuffle, "shuffle", "", "run in a random order; --shuffle=SEED repeats one")
	flags.Lookup("shuffle").NoOptDefVal = anySeed
	flags.IntVar(&c.parallel, "parallel", 0, "how many clusters to run side by side (default: up to 4, by the engine's cores and memory)")
	flags.StringVar(&c.options.Record, "record", "", "folder for the snapshot behind each verdict")
	flags.StringArrayVar(&c.images, "image", nil, "NAME=SOURCE: run a real image, from the engine or a tar file, in place of NAME")
	return cmd
}

const anySeed = "random"

func (c *runCommand) order(cmd *cobra.Command) (run.Order, error) {
	const maxRepeats = 10_000
	order := run.Order{Repeat: c.repeat}
	if c.repeat < 1 || c.repeat > maxRepeats {
		return order, fmt.Errorf("--repeat has to be from 1 to %d", maxRepeats)
	}
	if c.shuffle == "" {
		return order, nil
	}
	seed, err := strconv.ParseUint(c.shuffle, 10, 64)
	if c.shuffle == anySeed {
		seed = uint64(rand.Uint32())
	} else if err != nil {
		return order, fmt.Errorf("--shuffle=%s: a seed is a whole number", c.shuffle)
	}
	notePrinter(cmd)(fmt.Sprintf("shuffled with the seed %d; --shuffle=%[1]d gives this order again", seed))
	order.Seed = &seed
	return order, nil
}

// loadScenarios loads everything before the first cluster boots, so a mistake in the last scenario costs no time.
func (c *runCommand) loadScenarios(cmd *cobra.Command, names []string) ([]*scenario.Scenario, error) {
	own, err := build.ParseOwnImages(c.images)
	if err != nil {
		return nil, err
	}
	c.options.Own = own
	var scenarios []*scenario.Scenario
	if len(c.manifests.source.Paths) > 0 {
		scenarios, err = c.openManifests(cmd, names)
	} else {
		scenarios, err = openScenarios(cmd, names, c.all)
	}
	if err := errors.Join(err, remedy.CheckFixID(c.options.Fix)); err != nil {
		return nil, err
	}
	if c.withReal {
		scenarios, err = c.chooseRealPrograms(cmd, scenarios)
		if err != nil {
			return nil, err
		}
	}
	return scenarios, checkImagesAreUsed(own, scenarios...)
}

// chooseRealPrograms never lets a scenario with only stand-ins run. It refuses one that was named, and --all leaves it out.
func (c *runCommand) chooseRealPrograms(cmd *cobra.Command, scenarios []*scenario.Scenario) ([]*scenario.Scenario, error) {
	var chosen []*scenario.Scenario
	var problems []error
	for _, s := range scenarios {
		withReal, err := s.WithRealPrograms()
		if err != nil {
			problems = append(problems, fmt.Errorf("--real: %w", err))
			continue
		}
		chosen = append(chosen, withReal)
	}
	if !c.all {
		return chosen, errors.Join(problems...)
	}
	notePrinter(cmd)(fmt.Sprintf("--real leaves out the %d scenarios that have only stand-ins", len(scenarios)-len(chosen)))
	return chosen, nil
}

func (c *runCommand) openManifests(cmd *cobra.Command, names []string) ([]*scenario.Scenario, error) {
	if len(names) > 0 || c.all || c.options.Fix != "" {
		return nil, errors.New("--manifests takes no scenario, --all or --fix; give it once for each path")
	}
	if c.withReal {
		return nil, errors.New("--real goes with a scenario; with --manifests, name your real image with --image")
	}
	c.manifests.kubernetes = c.options.Kubernetes
	objects, options, err := c.manifests.prepare(cmd, c.options.Own)
	if err != nil {
		return nil, err
	}
	s, err := frommanifests.Derive(objects, options)
	return []*scenario.Scenario{s}, err
}

func openScenarios(cmd *cobra.Command, names []string, all bool) ([]*scenario.Scenario, error) {
	for _, flag := range onlyWithManifests {
		if cmd.Flags().Changed(flag) {
			return nil, fmt.Errorf("--%s goes with --manifests; a scenario says that for itself", flag)
		}
	}
	switch {
	case all && len(names) > 0:
		return nil, errors.New("give either scenarios or --all")
	case all:
		return scenario.All()
	case len(names) == 0:
		return nil, errors.New("name a scenario from 'repro list', or pass --all or --manifests")
	}
	scenarios := make([]*scenario.Scenario, len(names))
	problems := make([]error, len(names))
	for i, name := range names {
		scenarios[i], problems[i] = scenario.Open(name)
	}
	return scenarios, errors.Join(problems...)
}
