package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/rewrite"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// checkAndFix is 'repro check --fix'. For standard input it is a filter, and its report goes to standard error.
func checkAndFix(cmd *cobra.Command, manifests *manifestFlags, options check.Options) error {
	isFilter := slices.Contains(manifests.source.Paths, "-")
	if isFilter && len(manifests.source.Paths) > 1 {
		return errors.New("--fix prints the fixed manifest for -, so it takes no other beside it: fix the files in a run of their own")
	}
	chosen, err := manifests.prepare(cmd)
	if err != nil {
		return err
	}
	options.Profile = chosen
	options.Library = manifests.library
	options.Progress = notePrinter(cmd)
	draft, err := rewrite.Open(cmd.Context(), manifests.source)
	if err != nil {
		return err
	}
	result, err := check.Fix(cmd.Context(), draft, options)
	if err != nil {
		return err
	}
	if err := draft.Save(); err != nil {
		return err
	}
	if isFilter {
		if _, err := cmd.OutOrStdout().Write(draft.Stdin()); err != nil {
			return err
		}
		cmd.SetOut(cmd.ErrOrStderr())
	}
	reportToGitHub(cmd, result.Verdict, report.AnnotateVerdict, report.VerdictMarkdown)
	return cmp.Or(writeFixed(cmd, result), statusOf(result.Verdict))
}

// writeFixed sends the diffs to standard error in a format that only has room for the verdict.
func writeFixed(cmd *cobra.Command, result check.Fixed) error {
	if chosenFormat(cmd).basic == nil {
		report.New(cmd.ErrOrStderr()).Fixed(result)
		return checkOutput.write(cmd, result.Verdict)
	}
	return writeBasic(cmd, result, func(p *report.Printer) {
		p.Fixed(result)
		p.Check(result.Verdict)
	})
}
