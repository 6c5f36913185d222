package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/evidence"
)

func newDiagnose(out *format) *cobra.Command {
	var cluster connection
	cmd := &cobra.Command{
		Use:   "diagnose [INPUT...]",
		Short: "Find why a cluster is stuck",
		Long: `Find why a cluster is stuck. Without an input it reads the current cluster, and changes nothing.

An input is a 'kubectl cluster-info dump' (folder, tar.gz, zip or stream), YAML or JSON objects, or
text as people paste it: tables, describe output, events and logs. "-" is standard input. Several
inputs are merged.`,
		Example:     "  repro diagnose\n  kubectl cluster-info dump -A | repro diagnose -\n  repro diagnose issue.md ccm.log",
		Annotations: alsoWrites(markdown),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			if len(inputs) > 0 {
				s, err := evidence.Read(cmd.Context(), inputs, cmd.InOrStdin(), diagnose.Suspects())
				if err != nil {
					return err
				}
				verdict := diagnose.Run(s)
				return out.conclude(cmd, verdict, verdict)
			}
			t, err := cluster.open()
			if err != nil {
				return fmt.Errorf("%w; or name a saved input, or - for standard input", err)
			}
			verdict, err := t.diagnose(cmd.Context())
			if err != nil {
				return err
			}
			return out.conclude(cmd, verdict, verdict)
		},
	}
	cluster.addFlags(cmd.Flags())
	return cmd
}
