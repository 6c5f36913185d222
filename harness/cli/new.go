package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/scaffold"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func newNew() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write the folder of a scenario that already runs",
		Long: `Write the folder of a scenario that already runs, with comments on what to change and a schema for your editor.
NAME is the folder's path. Nothing is overwritten.`,
		Example: "  repro new my-scenario\n  repro new --from dns-deadlock test/scenarios/dns",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one folder to write, as in 'repro new my-scenario'")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := scaffold.Write(args[0], from)
			if err != nil {
				return err
			}
			return writeBasic(cmd, result, func(p *report.Printer) {
				p.Line("Wrote %s: %s", result.Folder, strings.Join(result.Files, ", "))
				for _, next := range result.Next {
					p.Line("Next: %s", next)
				}
			})
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "built-in scenario to start from a copy of")
	return cmd
}
