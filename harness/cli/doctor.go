package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host"
	labreport "github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func newDoctor() *cobra.Command {
	var nodeImage string
	cmd := &cobra.Command{
		Use:               "doctor",
		Short:             "Say what this machine lacks to run scenarios",
		Example:           "  repro doctor",
		Args:              noArgs("it examines this machine, and 'repro diagnose' examines a cluster or a file"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := host.CheckAll(cmd.Context(), nodeImage)
			ok := !slices.ContainsFunc(findings, func(finding host.Finding) bool { return !finding.OK })
			text := func(p *report.Printer) { labreport.Findings(p, findings) }
			err := writeBasic(cmd, map[string]any{"ok": ok, "checks": findings}, text)
			if err == nil && !ok {
				return exitError
			}
			return err
		},
	}
	addNodeImageFlag(cmd.Flags(), &nodeImage)
	return cmd
}
