package cli

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

var linuxPlatform = regexp.MustCompile(`^(?:linux/)?([a-z0-9]+)(?:/v\d+)?$`)

func newCheck() *cobra.Command {
	var manifests manifestFlags
	var options check.Options
	var platforms []string
	var fixes bool
	cmd := &cobra.Command{
		Use:   "check MANIFEST...",
		Short: "Find bootstrap defects in manifests, with no cluster",
		Long: `Find bootstrap defects in manifests, with no cluster. A manifest is a file, a folder, a kustomization,
a Helm chart, or "-" for standard input. They are placed on the fresh, tainted nodes of a profile.

An error means that they cannot bootstrap there, and a warning that it depends on something else.
--fix repairs plain files and kustomizations in place, prints values for a chart, and prints the repaired text for "-".
The annotation ` + check.IgnoreAnnotation + ` lists causes to ignore for one workload. ` + checkOutput.help() + ".",
		Example: `  repro check deploy/
  repro check --fix deploy/
  repro check --profile k3s --set replicas=2 charts/ccm
  repro check --cloud-provider-version v0.34 --check-images -o sarif ccm.yaml`,
		Annotations: checkOutput.annotations(),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name a manifest, a folder or a chart, or - for standard input")
			}
			for _, platform := range platforms {
				parts := linuxPlatform.FindStringSubmatch(platform)
				if parts == nil {
					return fmt.Errorf("--platform %q: write it like linux/arm64", platform)
				}
				options.Architectures = append(options.Architectures, parts[1])
			}
			manifests.source.Paths = paths
			if fixes {
				return checkAndFix(cmd, &manifests, options)
			}
			objects, chosen, err := manifests.read(cmd)
			if err != nil {
				return err
			}
			options.Profile = chosen
			options.Library = manifests.library
			verdict, err := check.Check(cmd.Context(), objects, options)
			if err != nil {
				return err
			}
			reportToGitHub(cmd, verdict, report.AnnotateVerdict, report.VerdictMarkdown)
			return cmp.Or(checkOutput.write(cmd, verdict), statusOf(verdict))
		},
	}
	flags := cmd.Flags()
	manifests.add(flags)
	flags.Var(&manifests.kubernetes, "kubernetes", "Kubernetes version that a Helm chart is rendered for")
	flags.BoolVar(&fixes, "fix", false, "write the patches for what fails the check into the files, and show the diff")
	flags.BoolVar(&options.Strict, "strict", false, "fail on warnings too")
	flags.StringSliceVar(&options.Ignore, "ignore", nil, "id of a cause to ignore")
	flags.BoolVar(&options.CheckImages, "check-images", false, "ask the registries for each image, with your usual credentials")
	flags.StringSliceVar(&platforms, "platform", nil,
		"platform that every image has to have (default: linux/amd64, with a warning for linux/arm64)")
	return cmd
}
