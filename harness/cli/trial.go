package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/emulated"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
)

// trialFlags say how to try a user's manifests on kind. 'repro run' and 'repro new' share them.
type trialFlags struct {
	manifestFlags
	cloud     string
	nodeFiles []string
}

// onlyWithManifests are those of the flags that mean nothing without --manifests.
var onlyWithManifests = []string{"profile", "values", "set", "namespace", "cloud-provider-version", "node-file", "cloud"}

func (t *trialFlags) add(flags *pflag.FlagSet, purpose string) {
	t.manifestFlags.add(flags)
	flags.StringArrayVar(&t.source.Paths, "manifests", nil, "file, folder, kustomization or chart "+purpose)
	addCloudFlag(flags, &t.cloud, "--manifests and --image", emulated.Names())
	flags.StringArrayVar(&t.nodeFiles, "node-file", nil, "with --manifests: path of a file that your installer writes on the nodes")
}

// prepare reads the manifests, and returns them with the options for a scenario in which some images are real.
func (t *trialFlags) prepare(cmd *cobra.Command, own []build.OwnImage) ([]manifest.Object, frommanifests.Options, error) {
	cloud, err := emulated.Named(t.cloud)
	if err != nil {
		return nil, frommanifests.Options{}, err
	}
	objects, chosen, err := t.read(cmd)
	if err != nil {
		return nil, frommanifests.Options{}, err
	}
	// A CCM's minor version has to follow that of Kubernetes.
	if t.library.IsZero() {
		if err := t.library.Set(t.kubernetes.String()); err != nil {
			return nil, frommanifests.Options{}, err
		}
	}
	return objects, frommanifests.Options{
		Name:      manifestsName(t.source.Paths[0]),
		Profile:   chosen,
		Library:   t.library,
		NodeFiles: t.nodeFiles,
		Cloud:     cloud,
		IsReal: func(image string) bool {
			_, isReplaced := build.Replacing(own, image)
			return isReplaced
		},
	}, nil
}

// manifestsName names a run of manifests after the first path.
func manifestsName(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil || path == "-" {
		return "manifests"
	}
	return filepath.Base(absolute)
}

func checkImagesAreUsed(images []build.OwnImage, scenarios ...*scenario.Scenario) error {
	isUsed := map[build.OwnImage]bool{}
	for _, s := range scenarios {
		for _, image := range s.Images {
			taken, _ := build.Replacing(images, image.Name)
			isUsed[taken] = true
		}
	}
	for _, own := range images {
		if !isUsed[own] {
			return fmt.Errorf("--image: nothing here uses %s; give the image's name as the manifests have it", own.Name)
		}
	}
	return nil
}
