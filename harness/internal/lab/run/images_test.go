//go:build unix

package run

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// notes is a Progress that keeps what Note is given. No phase may be run with it.
type notes struct {
	Progress
	texts []string
}

func (n *notes) Note(text string) { n.texts = append(n.texts, text) }

// prepareImages uses an engine that holds only held:v1, and can pull only pulled:v1.
func prepareImages(t *testing.T, own []build.OwnImage, images ...scenario.Image) (result Result, noted []string, err error) {
	t.Helper()
	const script = `#!/bin/sh
case "$*" in
"image inspect -- held:v1" | "pull --quiet -- pulled:v1") ;;
*) echo "no such image" >&2; exit 1 ;;
esac`
	client := filepath.Join(t.TempDir(), "engine")
	if err := os.WriteFile(client, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	progress := &notes{}
	r := newRun(&scenario.Scenario{Images: images}, Options{Own: own, Progress: progress})
	r.spec.Engine.Name = client
	err = r.prepareRealImages(t.Context(), r.scenario)
	return r.result, progress.texts, err
}

func TestOnlyAnImageThatTheEngineLacksIsPulled(t *testing.T) {
	result, noted, err := prepareImages(t, nil,
		scenario.Image{Name: "held:v1", Published: true},
		scenario.Image{Name: "stand-in:v1", Program: "ccm"},
		scenario.Image{Name: "pulled:v1", Published: true},
	)
	if err != nil || !slices.Equal(noted, []string{"pulling pulled:v1"}) {
		t.Errorf("got %q and %v", noted, err)
	}
	if !slices.Equal(result.RealImages, []string{"held:v1", "pulled:v1"}) {
		t.Errorf("the real images are %q", result.RealImages)
	}
}

func TestAnImageThatCannotBeHadStopsTheRunUnlessItIsReplaced(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for want, image := range map[string]scenario.Image{
		"no such image; load it into":     {Published: true},
		"no such file or directory":       {Archive: "absent.tar", ArchivePath: filepath.Join(t.TempDir(), "absent.tar")},
		"no module images/providers/zork": {Module: &scenario.Module{Folder: "images/providers/zork", Package: "."}},
	} {
		image.Name = "ccm:v1"
		_, _, err := prepareImages(t, nil, image)
		isOfImage := errors.As(err, new(imageError))
		if !isOfImage || !strings.HasPrefix(err.Error(), "the image ccm:v1: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		result, noted, err := prepareImages(t, []build.OwnImage{{Name: "ccm", Source: "ccm:dev"}}, image)
		origins := map[string]Origin{"ccm:v1": {Source: Given, From: "ccm:dev"}}
		if err != nil || len(noted) > 0 || !maps.Equal(result.Origins, origins) {
			t.Errorf("with --image, got %v, %q and %v", result.Origins, noted, err)
		}
	}
}
