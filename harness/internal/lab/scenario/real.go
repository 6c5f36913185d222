package scenario

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
)

// WithRealPrograms returns the scenario that --real runs. That is this one with its real section laid over it,
// or this one itself if it has real images anyway. With only stand-ins it is an error.
func (s *Scenario) WithRealPrograms() (*Scenario, error) {
	switch {
	case s.overlaid != nil:
		return s.overlaid, nil
	case len(s.RealImages()) > 0:
		return s, nil
	}
	return nil, fmt.Errorf("%s has only stand-ins, and no real section to take their place; 'repro list' marks those that have one", s.Name)
}

// ImagesWithReal names the real images of a run with --real. It is empty if the scenario has no real section.
func (s *Scenario) ImagesWithReal() []string {
	if s.overlaid == nil {
		return nil
	}
	return s.overlaid.RealImages()
}

// overlay is what the validator knows of a real section that has been laid over its scenario.
type overlay struct {
	// files maps the clean name of a file to the one that is read in its place.
	files   map[string]string
	patches []*patch
}

// layRealOver turns the scenario into the one that --real runs, and validates that.
func (v validator) layRealOver() {
	section := v.scenario.Real
	v.scenario.Real = nil
	v.replaceSections(section)
	v.replaceImages(section.Images)
	v.overlay.files = map[string]string{}
	for file, replacement := range section.Files {
		v.overlay.files[path.Clean(file)] = replacement
	}
	v.overlay.patches = v.readPatches("real.patches", section.Patches)
	if v.err() != nil {
		return
	}
	v.validate()
	if v.err() != nil {
		return
	}
	v.checkFilesAreUsed(section.Files)
	v.checkPatchesAreUsed()
}

func (v validator) replaceSections(section *Real) {
	s := v.scenario
	if section.Differences != nil {
		s.Differences = section.Differences
	}
	if section.Cloud != nil {
		s.Cloud = *section.Cloud
		v.moved["cloud"] = "real.cloud"
	}
	if section.Install != nil {
		s.Install = section.Install
		v.moved["install"] = "real.install"
	}
	if section.Faults != nil {
		s.Faults = section.Faults
		v.moved["faults"] = "real.faults"
	}
	if section.Recovery != nil {
		s.Recovery = *section.Recovery
		v.moved["recovery"] = "real.recovery"
	}
}

// replaceImages leaves out every tag that the scenario has of these images, so that no fix can end on a stand-in for one.
func (v validator) replaceImages(replacements []Image) {
	var images []Image
	add := func(image Image, writtenAt string) {
		v.moved[fmt.Sprintf("images[%d]", len(images))] = writtenAt
		images = append(images, image)
	}
	replacesStandIn := false
	for i, own := range v.scenario.Images {
		if slices.ContainsFunc(replacements, own.hasRepositoryOf) {
			replacesStandIn = replacesStandIn || !own.IsReal()
		} else {
			add(own, fmt.Sprintf("images[%d]", i))
		}
	}
	for i, image := range replacements {
		at := fmt.Sprintf("real.images[%d]", i)
		if image.Program != "" {
			v.addProblem(at+".program", "that is a stand-in; give published, archive or module")
		}
		add(image, at)
	}
	if !replacesStandIn {
		v.addProblem("real.images", "none of these has the name of a stand-in in images, so --real would still run the stand-ins")
	}
	v.scenario.Images = images
}

// hasRepositoryOf ignores hosts, as the run's registry does.
func (i Image) hasRepositoryOf(other Image) bool {
	own, ownErr := name.NewTag(i.Name)
	others, othersErr := name.NewTag(other.Name)
	return ownErr == nil && othersErr == nil && own.RepositoryStr() == others.RepositoryStr()
}

func (v validator) checkFilesAreUsed(replaced map[string]string) {
	var used []string
	for _, file := range slices.Sorted(maps.Keys(v.scenario.Files)) {
		used = append(used, path.Clean(file))
	}
	for _, file := range slices.Sorted(maps.Keys(replaced)) {
		if !slices.Contains(used, path.Clean(file)) {
			v.addProblem("real.files."+file, "nothing uses a file of that name; the scenario has: %s", strings.Join(used, ", "))
		}
	}
}
