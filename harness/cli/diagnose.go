package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/evidence"
	"github.com/ccm-repro/ccm-repro/harness/internal/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/snapshot"
)

func newDiagnose(out *format) *cobra.Command {
	var cluster connection
	cmd := &cobra.Command{
		Use:   "diagnose [INPUT...]",
		Short: "Find why a cluster is stuck",
		Long: `Find why a cluster is stuck. Without an input it reads the current cluster, and changes nothing.

An input is a 'kubectl cluster-info dump' (folder, tar.gz, zip or stream), YAML or JSON objects, or
text as people paste it: tables, describe output, events and logs. "-" is standard input. Several
inputs are merged. -o also takes markdown and html, which show the fix as a diff.`,
		Example:     "  repro diagnose\n  kubectl cluster-info dump -A | repro diagnose -\n  repro diagnose issue.md ccm.log\n  repro diagnose -o html > report.html",
		Annotations: alsoWrites(markdown, html),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			s, err := cluster.readEvidence(cmd, inputs)
			if err != nil {
				return err
			}
			verdict := diagnose.Run(s)
			verdict.Saved = len(inputs) > 0
			if out.showsDiffs() && len(verdict.Causes) > 0 {
				redact.Snapshot(s) // A diff quotes the lines around its change.
				remedy.Preview(cmd.Context(), s, verdict.Causes)
			}
			if !verdict.Saved {
				repeatFlags(cmd.Flags()).addTo(&verdict)
			}
			return out.conclude(cmd, verdict, verdict)
		},
	}
	cluster.addFlags(cmd.Flags())
	return cmd
}

// readEvidence reads saved inputs, or the cluster if there are none.
func (c *connection) readEvidence(cmd *cobra.Command, inputs []string) (*snapshot.Snapshot, error) {
	if len(inputs) > 0 {
		return readSaved(cmd, inputs)
	}
	t, err := c.open()
	if err != nil {
		return nil, fmt.Errorf("%w; or name a saved input, or - for standard input", err)
	}
	return t.read(cmd.Context())
}

func readSaved(cmd *cobra.Command, inputs []string) (*snapshot.Snapshot, error) {
	ignored := givenFlags(cmd.Flags(), connectionFlags...)
	if len(ignored) > 0 {
		noter(cmd)("ignored, since a saved input is read and no cluster: " + strings.Join(ignored, ", "))
	}
	return evidence.Read(cmd.Context(), inputs, cmd.InOrStdin(), diagnose.Suspects())
}
