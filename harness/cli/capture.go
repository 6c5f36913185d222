package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/bundle"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// captureResult is what 'repro capture' prints.
type captureResult struct {
	File string `json:"file"`
	*bundle.Bundle
}

func newCapture() *cobra.Command {
	var cluster connection
	var file string
	var anonymize bool
	cmd := &cobra.Command{
		Use:   "capture [INPUT...] --file BUNDLE",
		Short: "Write a small, redacted bundle of a stuck cluster to attach to an issue",
		Long: `Write a small, redacted bundle of a stuck cluster to attach to an issue. Without an input it reads
the current cluster, and changes nothing. An input is anything that 'repro diagnose' reads.

The bundle is a tar.gz of what bears on bootstrap, the verdict, and report.md to paste into the issue.
Secrets appear by name and key only, and of pasted text only the evidence is kept.
It exits 0 once the bundle is written, whatever the verdict.`,
		Example: `  repro capture --file bundle.tar.gz
  repro capture --anonymize --file bundle.tar.gz
  kubectl cluster-info dump -A | repro capture - --file bundle.tar.gz`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			if file == "" || file == "-" {
				return errors.New("name the file to write, as in 'repro capture --file bundle.tar.gz'")
			}
			if err := bundle.CheckTarget(file, inputs, cmd.InOrStdin()); err != nil {
				return err
			}
			s, err := readToCapture(cmd, &cluster, inputs)
			if err != nil {
				return err
			}
			b, err := bundle.Make(cmd.Context(), s, anonymize)
			if err != nil {
				return err
			}
			if err := b.Save(cmd.Context(), file); err != nil {
				return err
			}
			result := captureResult{File: file, Bundle: b}
			return writeBasic(cmd, result, result.describe)
		},
	}
	cmd.Flags().StringVar(&file, "file", "", "path of the bundle to write, such as bundle.tar.gz")
	cmd.Flags().BoolVar(&anonymize, "anonymize", false,
		"also replace node names, addresses, domains, account ids and e-mail addresses with consistent stand-ins")
	cluster.addFlags(cmd.Flags())
	return cmd
}

func readToCapture(cmd *cobra.Command, cluster *connection, inputs []string) (*snapshot.Snapshot, error) {
	if len(inputs) > 0 {
		return readSaved(cmd, inputs)
	}
	t, err := cluster.open()
	if err != nil {
		return nil, fmt.Errorf("%w; or name a saved input, or - for standard input", err)
	}
	s, err := t.read(cmd.Context())
	if err != nil {
		return nil, err
	}
	return s, s.ReadConfigs(cmd.Context(), t.Typed, workloads.Suspects())
}

func (c captureResult) describe(p *report.Printer) {
	const kib = 1024
	row := func(label, text string) { p.Line("  %-10s%s", label, text) }
	p.Line("Wrote %s (%d KiB)", c.File, (c.Bytes+kib-1)/kib)
	p.Line("")
	verdict := string(c.Verdict.Status)
	if first, broken := c.Verdict.FirstError(); broken {
		verdict += ": " + string(first.ID)
	}
	row("Verdict", verdict)
	var kept []string
	for _, count := range c.Kept {
		kept = append(kept, count.String())
	}
	row("Kept", strings.Join(kept, ", "))
	row("Removed", cmp.Or(describeTally(c.Removed), "nothing that looks like a credential was found"))
	if c.Anonymized {
		row("Replaced", cmp.Or(describeTally(c.Replaced), "no node name, address, domain or account was found"))
	}
	for _, note := range c.Verdict.Unseen {
		row("Not seen", note)
	}
	if c.SecretUnread {
		row("Note", "a log may repeat a value of a Secret that could not be read, so look the logs over")
	}
	row("Next", "look it over, attach it to the issue, and paste its report:")
	row("", fmt.Sprintf("  tar -xzOf %s %s/%s", c.File, snapshot.BundleFolder, snapshot.BundleReport))
}

func describeTally(tally redact.Tally) string {
	var parts []string
	for _, what := range slices.Sorted(maps.Keys(tally)) {
		parts = append(parts, fmt.Sprintf("%s: %d", what, tally[what]))
	}
	return strings.Join(parts, ", ")
}
