package cli

import (
	"github.com/spf13/cobra"

	labreport "github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func newList() *cobra.Command {
	var shard run.Shard
	cmd := &cobra.Command{
		Use:               "list",
		Short:             "List the scenarios, with their causes and sources",
		Example:           "  repro list -o json",
		Args:              noArgs("it lists every scenario, and 'repro explain CAUSE' names those of one cause"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			scenarios, err := scenario.All()
			if err != nil {
				return err
			}
			listed := labreport.List(shard.Of(scenarios))
			return writeBasic(cmd, listed, func(p *report.Printer) { labreport.Scenarios(p, listed) })
		},
	}
	addShardFlag(cmd.Flags(), &shard)
	return cmd
}
