package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func newDiagnose() *cobra.Command {
	var cluster connection
	var files signatureFiles
	cmd := &cobra.Command{
		Use:   "diagnose [INPUT...]",
		Short: "Find why a cluster is stuck",
		Long: `Find why a cluster is stuck. Without an input it reads the current cluster, and changes nothing.

An input is a 'kubectl cluster-info dump' (folder, tar.gz, zip or stream), another tool's support
bundle, a kubelet's journal, YAML or JSON objects, or text as people paste it: tables, describe
output, events and logs. "-" is standard input. Several inputs are merged.
` + diagnosisOutput.help() + ", which show the fix as a diff.",
		Example: `  repro diagnose
  kubectl cluster-info dump -A | repro diagnose -
  repro diagnose issue.md ccm.log
  repro diagnose -o html > report.html`,
		Annotations: diagnosisOutput.annotations(),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			set, err := files.read()
			if err != nil {
				return err
			}
			var verdict cause.Verdict
			if len(inputs) > 0 {
				verdict, err = diagnoseSaved(cmd, set, inputs)
			} else {
				verdict, err = cluster.diagnoseLive(cmd, set)
			}
			if err != nil {
				return err
			}
			return cmp.Or(diagnosisOutput.write(cmd, verdict), statusOf(verdict))
		},
	}
	cluster.addFlags(cmd.Flags())
	files.addFlag(cmd.Flags())
	return cmd
}

func diagnoseSaved(cmd *cobra.Command, set signatures.Set, inputs []string) (cause.Verdict, error) {
	signatures.Preload()
	s, err := readSaved(cmd, inputs)
	if err != nil {
		return cause.Verdict{}, err
	}
	verdict := diagnoseWithDiffs(cmd, set, s)
	verdict.Saved = true
	return verdict, nil
}

func (c *connection) diagnoseLive(cmd *cobra.Command, set signatures.Set) (cause.Verdict, error) {
	t, err := c.open()
	if err != nil {
		return cause.Verdict{}, fmt.Errorf("%w; or name a saved input, or - for standard input", err)
	}
	s, err := t.read(cmd.Context())
	if err != nil {
		return cause.Verdict{}, err
	}
	verdict := diagnoseWithDiffs(cmd, set, s)
	toFix, _ := remedy.CauseToFix(verdict, "")
	if toFix.Severity == cause.Warning && !cmd.Flags().Changed("signatures") { // A warning is printed without its fixes.
		verdict.Next = append(verdict.Next, "repro fix")
	}
	t.flags.addTo(&verdict)
	return t.adjustForUnfinishedFix(cmd.Context(), verdict, notePrinter(cmd)), nil
}

// diagnoseWithDiffs runs the rules, and adds each fix's diff if the output format shows diffs.
func diagnoseWithDiffs(cmd *cobra.Command, set signatures.Set, s *snapshot.Snapshot) cause.Verdict {
	verdict := diagnose.RunWith(set, s)
	if _, broken := verdict.FirstError(); broken && cmd.Flags().Changed("signatures") {
		remedy.VetFirst(s, verdict.Causes)
	}
	remedy.Vet(cmd.Context(), s, verdict.Causes)
	if chosenFormat(cmd).showsDiffs && len(verdict.Causes) > 0 {
		redact.Snapshot(s) // A diff quotes the lines around its change.
		remedy.Preview(cmd.Context(), s, verdict.Causes)
	}
	return verdict
}

func readSaved(cmd *cobra.Command, inputs []string) (*snapshot.Snapshot, error) {
	ignored := givenFlags(cmd.Flags(), connectionFlags...)
	if len(ignored) > 0 {
		notePrinter(cmd)("ignored, since a saved input is read and no cluster: " + strings.Join(ignored, ", "))
	}
	return input.Read(cmd.Context(), inputs, cmd.InOrStdin(), workloads.Suspects())
}
