package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func newExplain() *cobra.Command {
	return &cobra.Command{
		Use:       "explain [CAUSE]",
		Short:     "Describe a cause, or list them all",
		Example:   "  repro explain dns-deadlock",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: cause.IDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			rules := diagnose.Rules()
			if len(args) == 0 {
				return writeBasic(cmd, rules, func(p *report.Printer) { p.Rules(rules) })
			}
			i := slices.IndexFunc(rules, func(rule *diagnose.Rule) bool { return string(rule.ID) == args[0] })
			if i < 0 {
				return fmt.Errorf("no cause is named %q; %s", args[0], suggest.Hint(args[0], cause.IDs()))
			}
			scenarios, err := scenario.All()
			if err != nil {
				return err
			}
			reproducing := scenario.Reproducing(scenarios, rules[i].ID)
			return writeBasic(cmd, rules[i], func(p *report.Printer) { p.Rule(rules[i], reproducing) })
		},
	}
}
