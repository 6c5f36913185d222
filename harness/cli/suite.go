package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
	labreport "github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// suite runs scenarios on kind, and reports on them.
type suite struct {
	options  run.Options
	parallel int
	junit    string

	results []run.Result
}

func addNodeImageFlag(flags *pflag.FlagSet, value *string) {
	flags.StringVar(value, "node-image", "",
		"'official', 'offline', or an image's name (default: official, or offline on the private engine)")
}

func (s *suite) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&s.options.Keep, "keep", false, "stop at the reproduced failure, and leave the cluster running")
	flags.BoolVar(&s.options.Fresh, "fresh", false, "boot a new cluster with kubeadm for each scenario, and reuse nothing")
	flags.StringVar((*string)(&s.options.Fix), "fix", "", "id of a fix to apply in place of the best one")
	flags.DurationVar(&s.options.Timeout, "timeout", run.DefaultTimeout, "how long a symptom, a cause or a recovery may take to show")
	flags.StringVar(&s.options.Artifacts, "artifacts", "artifacts", "folder for the evidence of a failed run")
	flags.Uint16Var(&s.options.APIServerPort, "api-server-port", 0, "local port of the API server (default: a free one)")
	flags.Var(&s.options.Kubernetes, "kubernetes", "Kubernetes version of the clusters")
	flags.StringVar(&s.junit, "junit", "", "file to write the results to, as JUnit XML")
	addNodeImageFlag(flags, &s.options.NodeImage)
}

func (s *suite) checkFlags(cmd *cobra.Command) error {
	switch {
	case s.options.Timeout <= 0:
		return errors.New("--timeout has to be more than 0")
	case s.parallel < 1 && cmd.Flags().Changed("parallel"):
		return errors.New("--parallel has to be 1 or more")
	case s.parallel > 1 && s.options.APIServerPort != 0:
		return errors.New("clusters side by side cannot share an --api-server-port; leave it out")
	}
	// An empty report is written now, so that a bad path is found before any scenario has run.
	return s.writeJUnit(nil)
}

func (s *suite) run(cmd *cobra.Command, scenarios []*scenario.Scenario) error {
	if err := s.checkFlags(cmd); err != nil {
		return err
	}
	maxNodes := 0
	if s.parallel == 0 && len(scenarios) > 1 && s.options.APIServerPort == 0 {
		e, _ := engine.Detect(cmd.Context()) // The first scenario reports an engine that fails.
		capacity := host.CapacityOf(e, host.InotifyOf(e))
		s.parallel = capacity.Clusters
		maxNodes = capacity.Nodes
	}
	var passes int
	var failures []string
	runner := run.Suite{
		Scenarios: scenarios,
		Parallel:  s.parallel,
		MostNodes: maxNodes,
		Shuffled:  cmd.Flags().Changed("shuffle"),
		Announce: func(next *scenario.Scenario) run.Progress {
			progress := labreport.NewProgress(cmd.ErrOrStderr(), next)
			if s.parallel > 1 {
				progress.SetPrefix(next.Name)
			}
			return progress
		},
		Finished: func(result run.Result) {
			if isText(cmd) {
				labreport.Result(report.New(cmd.OutOrStdout()), result)
			}
			if result.Passed {
				passes++
			} else {
				failures = append(failures, result.Name)
			}
		},
	}
	results, runErr := runner.Run(cmd.Context(), s.options)

	finished := passes + len(failures)
	if isText(cmd) && len(scenarios) != 1 && (runErr == nil || finished > 0) {
		p := report.New(cmd.OutOrStdout())
		p.Line("\n%d passed, %d failed %s", passes, len(failures), strings.Join(failures, " "))
		if finished < len(scenarios) {
			p.Line("%d could not be run", len(scenarios)-finished)
		}
	}
	writeErr := s.write(cmd, results)
	if err := cmp.Or(runErr, writeErr); err != nil {
		return err
	}
	if len(failures) > 0 {
		return exitFailed
	}
	return nil
}

// write sends the results to standard output, to GitHub and to the JUnit file.
func (s *suite) write(cmd *cobra.Command, results []run.Result) error {
	s.results = results
	reportToGitHub(cmd, results, labreport.AnnotateResults, labreport.ResultsMarkdown)
	outputErr := runsOutput.write(cmd, results)
	junitErr := s.writeJUnit(results)
	return cmp.Or(outputErr, junitErr)
}

func (s *suite) writeJUnit(results []run.Result) error {
	if s.junit == "" {
		return nil
	}
	var xml strings.Builder
	err := errors.Join(
		labreport.JUnit(&xml, results),
		os.MkdirAll(filepath.Dir(s.junit), 0o750),
		os.WriteFile(s.junit, []byte(xml.String()), 0o644),
	)
	if err != nil {
		return fmt.Errorf("cannot write --junit: %w", err)
	}
	return nil
}
