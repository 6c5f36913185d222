package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
	labreport "github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func newClean() *cobra.Command {
	var kept bool
	cmd := &cobra.Command{
		Use:   "clean [CLUSTER...]",
		Short: "Delete the clusters that earlier runs left",
		Long: `Delete the clusters that killed runs left. A cluster from 'run --keep' goes only when it is named,
or with --kept. Clusters of live runs, and clusters that repro did not create, are never touched.`,
		Example: "  repro clean\n  repro clean --kept",
		RunE: func(cmd *cobra.Command, names []string) error {
			e, err := engine.Detect(cmd.Context())
			if err != nil {
				return err
			}
			recorded, err := cluster.Recorded(e)
			if err != nil {
				return err
			}
			for _, name := range names {
				if !slices.Contains(recorded, name) {
					return fmt.Errorf("repro has no cluster named %q on this engine, and deletes no others; "+
						"'repro clean' lists its own", name)
				}
			}
			if len(names) > 0 {
				recorded = names
				kept = true
			}
			leftovers := []cluster.Leftover{}
			var problems []error
			for _, name := range recorded {
				leftover, err := cluster.Clean(cmd.Context(), e, name, kept)
				if err != nil {
					problems = append(problems, err)
					continue
				}
				leftovers = append(leftovers, leftover)
			}
			text := func(p *report.Printer) { labreport.Leftovers(p, leftovers) }
			err = writeBasic(cmd, map[string]any{"clusters": leftovers}, text)
			return errors.Join(append(problems, err)...)
		},
	}
	cmd.Flags().BoolVar(&kept, "kept", false, "also delete the clusters that 'run --keep' left")
	return cmd
}
