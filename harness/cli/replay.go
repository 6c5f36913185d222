package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	labreport "github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/emulated"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/fromsnapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/scaffold"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

type replayCommand struct {
	suite
	export string
	dryRun bool
	images []string
	cloud  string
}

func newReplay() *cobra.Command {
	c := &replayCommand{}
	cmd := &cobra.Command{
		Use:   "replay INPUT",
		Short: "Boot a kind cluster that fails as the one in a bundle or dump did, then repair it",
		Long: `Derive a scenario from a bundle or a dump, boot it on kind, require the same first cause, and then repair
and verify as 'repro run' does. Only stand-ins run: never the input's images or scripts.
With --image and --cloud, your own image of the controller runs its entrypoint over an emulation of that cloud.

It exits 3 if the cause cannot be replayed, or did not come about. ` + runsOutput.help() + ".",
		Example: `  repro replay stuck.tar.gz
  repro replay --dry-run stuck.tar.gz
  repro replay --keep stuck.tar.gz
  repro replay --image hetznercloud/hcloud-cloud-controller-manager=ccm.tar --cloud hetzner stuck.tar.gz
  repro replay --export scenarios/issue-123 stuck.tar.gz`,
		Annotations: runsOutput.annotations(),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			if len(inputs) != 1 {
				return errors.New("name one bundle or dump, or - for standard input")
			}
			if c.dryRun && chosenFormat(cmd).basic == nil {
				return errors.New("--dry-run writes " + lists.Join(basicOutput.formatNames(), "or"))
			}
			if err := remedy.CheckFixID(c.options.Fix); err != nil {
				return err
			}
			return c.replay(cmd, inputs[0])
		},
	}
	c.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&c.export, "export", "", "new folder to write the scenario to")
	cmd.Flags().BoolVar(&c.dryRun, "dry-run", false, "derive the scenario and say how close it comes, without booting it")
	cmd.Flags().StringArrayVar(&c.images, "image", nil, "NAME=SOURCE: run the controller's real image, from the engine or a tar file")
	addCloudFlag(cmd.Flags(), &c.cloud, "--image", emulated.ReplayNames())
	return cmd
}

func (c *replayCommand) replay(cmd *cobra.Command, source string) error {
	program, err := c.realProgram()
	if err != nil {
		return err
	}
	s, err := input.ReadUntrusted(cmd.Context(), source, cmd.InOrStdin(), workloads.Suspects())
	if err != nil {
		return err
	}
	name := replayName(source)
	derived, err := fromsnapshot.DeriveFor(s, program)
	if reason, isRefusal := errors.AsType[fromsnapshot.NotReplayableError](err); isRefusal {
		return c.reportNotReplayable(cmd, name, reason)
	}
	if err != nil {
		return err
	}
	if c.export != "" {
		written, err := scaffold.WriteFiles(c.export, derived.Files)
		if err != nil {
			return fmt.Errorf("--export: %w", err)
		}
		notePrinter(cmd)("the scenario is in " + written.Folder + "; run it with: " + c.withImage(written.Next[0]))
	}
	c.options.Replay = &run.Replay{
		Faithful:      derived.Faithful,
		Simulated:     derived.Simulated,
		Advice:        derived.Advice(),
		CompareErrors: derived.CompareErrors,
	}
	if c.dryRun {
		result := map[string]any{"cause": derived.Cause.ID, "replay": c.options.Replay}
		return writeBasic(cmd, result, func(p *report.Printer) {
			p.Line("Nothing was booted. A replay would try to reproduce %s.", derived.Cause.ID)
			labreport.Replay(p, *c.options.Replay)
		})
	}
	loaded, err := scenario.Read(name, derived.Files)
	if err != nil {
		return err
	}
	err = c.run(cmd, []*scenario.Scenario{loaded})
	if errors.Is(err, exitFailed) && !c.results[0].Reproduced {
		return exitNoVerdict
	}
	return err
}

func (c *replayCommand) reportNotReplayable(cmd *cobra.Command, name string, reason error) error {
	if isText(cmd) {
		report.New(cmd.OutOrStdout()).Block("", reason.Error())
	}
	result := run.NewResult(name)
	result.Error = reason.Error()
	if err := c.write(cmd, []run.Result{result}); err != nil {
		return err
	}
	return exitNoVerdict
}

var inputExtension = regexp.MustCompile(`(?i)(\.(tar|tgz|gz|zip|json|ya?ml|txt|log))+$`)

// replayName is the input's own name, without the extensions that say what form it has.
func replayName(input string) string {
	name := inputExtension.ReplaceAllString(filepath.Base(input), "")
	name = strings.Trim(name, "./")
	if name == "" || input == "-" {
		return "replay"
	}
	return name
}
