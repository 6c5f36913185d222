package frommanifests

import (
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
)

// The controller has a file of its own, so that a repair can be an edited copy of it.
const (
	othersFile     = "manifests.yaml"
	controllerFile = "controller.yaml"
)

// Exported is a scenario in a form to commit.
type Exported struct {
	Scenario *scenario.Scenario
	// Files are those of its folder, by name.
	Files map[string][]byte
	// Removed says which of the user's values they do not have.
	Removed []string
}

// Export is Derive for a scenario that will be committed. It holds none of the Secrets' values, and no path of this machine.
// A real image is the published one if isPublished says so, and else an archive that the user supplies. It edits the objects.
func Export(objects []manifest.Object, options Options, isPublished func(image string) bool) (Exported, error) {
	s, installed, removed, err := deriveWithoutSecrets(objects, options)
	if err != nil {
		return Exported{}, err
	}
	s.APIVersion = scenario.APIVersion
	s.Recovery.Summary = "The controller initialises every node."
	if len(options.NodeFiles) == 0 {
		clear(s.Files)
	}
	controller := lists.Find(objects, func(o manifest.Object) bool { return o.Ref == s.Recovery.Controller.Ref }).Typed
	others := lists.Filter(installed, func(o runtime.Object) bool { return o != controller })
	if err := addManifest(s, othersFile, others...); err != nil {
		return Exported{}, err
	}
	if err := addManifest(s, controllerFile, controller); err != nil {
		return Exported{}, err
	}
	// This comes before the archives, which only a scenario on disk may have.
	if err := checkLoads(s); err != nil {
		return Exported{}, fmt.Errorf("these manifests give a scenario that would not load: %w", err)
	}
	archives := useRealImages(s, options.IsReal, isPublished)

	files := maps.Clone(s.Files)
	files["scenario.yaml"], err = renderScenario(s, archives, removed)
	if err != nil {
		return Exported{}, err
	}
	if len(archives) > 0 {
		files[".gitignore"] = []byte("# Images are too large to commit.\n*.tar\n")
	}
	return Exported{Scenario: s, Files: files, Removed: removed}, nil
}

// deriveWithoutSecrets cleans the built-in kinds first, so that no value reaches the cloud's settings or the list of changes.
func deriveWithoutSecrets(objects []manifest.Object, options Options) (
	s *scenario.Scenario, installed []runtime.Object, removed []string, err error,
) {
	remover := newSecretRemover(objects)
	for _, o := range objects {
		if o.Typed == nil {
			continue
		}
		if err := remover.cleanTyped(o.Ref, o.Typed); err != nil {
			return nil, nil, nil, err
		}
	}
	s, installed, err = derive(objects, options)
	if err != nil {
		return nil, nil, nil, err
	}
	for _, o := range installed {
		custom, isCustom := o.(*unstructured.Unstructured)
		if !isCustom {
			continue
		}
		if err := remover.cleanCustom(custom); err != nil {
			return nil, nil, nil, err
		}
	}
	return s, installed, remover.removed, nil
}

func addManifest(s *scenario.Scenario, file string, objects ...runtime.Object) error {
	if len(objects) == 0 {
		return nil
	}
	encoded, err := Encode(objects)
	if err != nil {
		return err
	}
	s.Files[file] = encoded
	s.Install = append(s.Install, scenario.Step{Apply: file})
	return nil
}

func checkLoads(s *scenario.Scenario) error {
	files, err := scenario.Write(s)
	if err != nil {
		return err
	}
	_, err = scenario.Read(".", files)
	return err
}

// useRealImages puts each real image's source in place of its stand-in, and lists the archives.
func useRealImages(s *scenario.Scenario, isReal, isPublished func(image string) bool) (archives []string) {
	asFileName := strings.NewReplacer("/", "-", ":", "-")
	for i, image := range s.Images {
		switch {
		case !isReal(image.Name):
			continue
		case isPublished(image.Name):
			s.Images[i] = scenario.Image{Name: image.Name, Published: true}
		default:
			archive := asFileName.Replace(image.Path()) + ".tar"
			s.Images[i] = scenario.Image{Name: image.Name, Archive: archive}
			archives = append(archives, archive)
		}
	}
	return archives
}
