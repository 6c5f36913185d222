package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ccm-repro/ccm-repro/harness/internal/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/scenario"
)

func addNodeImageFlag(flags *pflag.FlagSet, value *string) {
	flags.StringVar(value, "node-image", "", "'official', 'offline', or an image's name (default: official, or offline on the private engine)")
}

func newRun(out *format) *cobra.Command {
	var options run.Options
	var all bool
	cmd := &cobra.Command{
		Use:   "run SCENARIO...",
		Short: "Reproduce a failure on kind, diagnose it, repair it and verify the recovery",
		Long: `Reproduce a failure on a kind cluster of its own, diagnose it, repair it and verify the recovery.
A scenario is a name from 'repro list', or a folder. Your kubeconfig is neither read nor written.`,
		Example:   "  repro run harvester-cloud-config\n  repro run --keep ./my-scenario\n  repro run --all -o json",
		ValidArgs: scenario.Names(),
		Args:      cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Timeout <= 0 {
				return errors.New("--timeout has to be more than 0")
			}
			scenarios, err := openScenarios(args, all)
			if err := errors.Join(err, remedy.CheckFixID(options.Fix)); err != nil {
				return err
			}
			return runScenarios(cmd, out, scenarios, options)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "run every built-in scenario")
	flags.BoolVar(&options.Keep, "keep", false, "stop at the reproduced failure, and leave the cluster running")
	flags.StringVar((*string)(&options.Fix), "fix", "", "id of a fix to apply in place of the best one")
	flags.DurationVar(&options.Timeout, "timeout", run.DefaultTimeout, "how long a symptom, a cause or a recovery may take to show")
	flags.StringVar(&options.Artifacts, "artifacts", "artifacts", "folder for the evidence of a failed run")
	flags.StringVar(&options.Record, "record", "", "folder for the snapshot behind each verdict")
	flags.Uint16Var(&options.APIServerPort, "api-server-port", 0, "local port of the API server (default: a free one)")
	flags.Var(&options.Kubernetes, "kubernetes", "Kubernetes version of the clusters")
	addNodeImageFlag(flags, &options.NodeImage)
	return cmd
}

// Every scenario is loaded before the first boots, so a mistake in the last costs no time.
func openScenarios(names []string, all bool) ([]*scenario.Scenario, error) {
	switch {
	case all && len(names) > 0:
		return nil, errors.New("give either scenarios or --all")
	case all:
		return scenario.All()
	case len(names) == 0:
		return nil, errors.New("name a scenario from 'repro list', or pass --all")
	}
	scenarios := make([]*scenario.Scenario, len(names))
	problems := make([]error, len(names))
	for i, name := range names {
		scenarios[i], problems[i] = scenario.Open(name)
	}
	return scenarios, errors.Join(problems...)
}

func runScenarios(cmd *cobra.Command, out *format, scenarios []*scenario.Scenario, options run.Options) error {
	var results []run.Result
	var failures []string
	var trouble error
	for _, s := range scenarios {
		options.Progress = report.NewProgress(cmd.ErrOrStderr(), s)
		var result run.Result
		result, trouble = run.Scenario(cmd.Context(), s, options)
		if results = append(results, result); trouble != nil {
			break
		}
		if out.isText() {
			report.New(cmd.OutOrStdout()).Result(result)
		}
		if !result.Passed {
			failures = append(failures, result.Name)
		}
	}
	err := out.print(cmd, map[string]any{"results": results}, func(p *report.Printer) {
		if len(scenarios) > 1 && trouble == nil {
			p.Line("\n%d passed, %d failed %s", len(results)-len(failures), len(failures), strings.Join(failures, " "))
		}
	})
	if err = cmp.Or(trouble, err); err == nil && len(failures) > 0 {
		return failed
	}
	return err
}
