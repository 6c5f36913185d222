package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// reportToGitHub annotates the job and adds to its summary, if there is one. Annotations go to standard
// error, which the runner reads too, so that standard output stays what -o asked for.
func reportToGitHub[T any](cmd *cobra.Command, result T, annotate func(io.Writer, T), summarise func(io.Writer, T) error) {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return
	}
	annotate(cmd.ErrOrStderr(), result)
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return
	}
	summary, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		err = errors.Join(summarise(summary, result), summary.Close())
	}
	if err != nil { // The command has still done its job.
		report.New(cmd.ErrOrStderr()).Line("repro: cannot write the job summary: %s", err.Error())
	}
}
