package cli

import (
	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func newExplain() *cobra.Command {
	return &cobra.Command{
		Use:       "explain [CAUSE]",
		Short:     "Describe a cause, or list them all",
		Example:   "  repro explain dns-deadlock",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: diagnose.IDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			rules := diagnose.Rules()
			if len(args) == 0 {
				return writeBasic(cmd, rules, func(p *report.Printer) { p.Rules(rules) })
			}
			id, err := diagnose.ParseID(args[0])
			if err != nil {
				return err
			}
			scenarios, err := scenario.All()
			if err != nil {
				return err
			}
			reproducing := scenario.Reproducing(scenarios, diagnose.RuleFor(id).ID)
			return writeBasic(cmd, diagnose.RuleFor(id), func(p *report.Printer) { p.Rule(diagnose.RuleFor(id), reproducing) })
		},
	}
}
