package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// release is set by 'make dist'. Any other build has the version that Go recorded.
var release string

// addVersionFlag replaces cobra's own flag, which would ignore --output.
func addVersionFlag(root, version *cobra.Command) {
	asked := root.Flags().Bool("version", false, "print the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*asked {
			return cmd.Help()
		}
		if err := checkFormat(version); err != nil {
			return err
		}
		return version.RunE(cmd, nil)
	}
}

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Example:           "  repro version -o json",
		Args:              noArgs("it prints the version of repro itself"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			version := release
			if info, ok := debug.ReadBuildInfo(); ok {
				version = cmp.Or(version, info.Main.Version)
			}
			about := map[string]string{
				"version":    cmp.Or(version, "(devel)"),
				"go":         runtime.Version(),
				"platform":   runtime.GOOS + "/" + runtime.GOARCH,
				"kubernetes": build.Kubernetes{}.String(),
			}
			return writeBasic(cmd, about, func(p *report.Printer) {
				p.Line("repro %s, %s, %s; its clusters run Kubernetes %s",
					about["version"], about["go"], about["platform"], about["kubernetes"])
			})
		},
	}
}
