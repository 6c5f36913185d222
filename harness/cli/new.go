package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/scaffold"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

type newCommand struct {
	from      string
	manifests trialFlags
	images    []string
}

// newResult is the folder that was written.
type newResult struct {
	scaffold.Result
	// Removed says which of the user's values the folder does not have.
	Removed []string `json:"removed,omitempty"`
}

func newNew() *cobra.Command {
	c := &newCommand{}
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write the folder of a scenario that already runs",
		Long: `Write the folder of a scenario that already runs, with comments on what to change and a schema for your editor.
NAME is the folder's path. Nothing is overwritten.

With --manifests it is the scenario that 'repro run --manifests' would run with the same options, in a form to commit.
Your Secrets' values are left out, and no image is copied.`,
		Example: `  repro new my-scenario
  repro new --from dns-deadlock test/scenarios/dns
  repro new test/bootstrap --manifests deploy/ --image hetznercloud/hcloud-cloud-controller-manager=ccm.tar --cloud hetzner`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one folder to write, as in 'repro new my-scenario'")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := c.write(cmd, args[0])
			if err != nil {
				return err
			}
			return writeBasic(cmd, result, result.print)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.from, "from", "", "built-in scenario to start from a copy of")
	c.manifests.add(flags, "for the scenario to install")
	flags.StringArrayVar(&c.images, "image", nil, "with --manifests: NAME=SOURCE, a real image and where your build of it is")
	flags.Var(&c.manifests.kubernetes, "kubernetes", "with --manifests: Kubernetes version to render and adapt them for")
	return cmd
}

func (r newResult) print(p *report.Printer) {
	p.Line("Wrote %s: %s", r.Folder, strings.Join(r.Files, ", "))
	for _, removed := range r.Removed {
		p.Line("Left out: %s", removed)
	}
	for _, next := range r.Next {
		p.Line("Next: %s", next)
	}
}

func (c *newCommand) write(cmd *cobra.Command, folder string) (newResult, error) {
	if len(c.manifests.source.Paths) > 0 {
		return c.writeFromManifests(cmd, folder)
	}
	for _, flag := range slices.Concat(onlyWithManifests, []string{"image", "kubernetes"}) {
		if cmd.Flags().Changed(flag) {
			return newResult{}, fmt.Errorf("--%s goes with --manifests", flag)
		}
	}
	written, err := scaffold.Write(folder, c.from)
	return newResult{Result: written}, err
}

func (c *newCommand) writeFromManifests(cmd *cobra.Command, folder string) (newResult, error) {
	if c.from != "" {
		return newResult{}, errors.New("give either --from or --manifests")
	}
	own, err := build.ParseOwnImages(c.images)
	if err != nil {
		return newResult{}, err
	}
	objects, options, err := c.manifests.prepare(cmd, own)
	if err != nil {
		return newResult{}, err
	}
	isPublished := func(image string) bool {
		given, _ := build.Replacing(own, image)
		return given.HasSourceNamed(image)
	}
	exported, err := frommanifests.Export(objects, options, isPublished)
	if err != nil {
		return newResult{}, err
	}
	if err := checkImagesAreUsed(own, exported.Scenario); err != nil {
		return newResult{}, err
	}
	written, err := scaffold.WriteFiles(folder, exported.Files)
	if err != nil {
		return newResult{}, err
	}
	for _, image := range c.images {
		written.Next[0] += " --image " + shellescape.Quote(image)
	}
	if cmd.Flags().Changed("kubernetes") {
		written.Next[0] += " --kubernetes " + c.manifests.kubernetes.String()
	}
	return newResult{Result: written, Removed: exported.Removed}, nil
}
