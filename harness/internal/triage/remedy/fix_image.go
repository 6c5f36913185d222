package remedy

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"golang.org/x/mod/semver"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var versionInTag = regexp.MustCompile(`\d+\.\d+(\.\d+)?`)

func setImage(_ context.Context, e *edit) error {
	if e.inputs.Image == "" {
		return missingInput("--image IMAGE")
	}
	if _, err := name.ParseReference(e.inputs.Image); err != nil {
		return fmt.Errorf("--image: %w", err)
	}
	e.container().Image = e.inputs.Image
	e.summary = "Use the image " + e.inputs.Image
	return nil
}

// useListedTag keeps the minor version, because a CCM's minor version follows that of Kubernetes.
func useListedTag(ctx context.Context, e *edit) error {
	return e.useNewestTag(ctx, "of the same minor version", func(listed, current string) bool {
		return semver.MajorMinor(listed) == semver.MajorMinor(current)
	})
}

func pinOlderVersion(ctx context.Context, e *edit) error {
	// What a release accepts changes between minor versions, not within one.
	return e.useNewestTag(ctx, "of an earlier minor version", func(listed, current string) bool {
		return semver.Compare(semver.MajorMinor(listed), semver.MajorMinor(current)) < 0
	})
}

// useNewestTag moves the container to the newest release that the registry lists and that fits.
func (e *edit) useNewestTag(ctx context.Context, wanted string, fits func(listed, current string) bool) error {
	container := e.container()
	tag, err := e.versionedTag()
	if err != nil {
		return err
	}
	tags, err := e.listTags(ctx, tag.Repository)
	if err != nil {
		return fmt.Errorf("cannot list the tags of %s: %w; try --registry-mirror%s", tag.Repository, err, e.imageHint())
	}
	currentVersion := asVersion(versionInTag.FindString(tag.TagStr()))
	tags = lists.Filter(tags, func(listed string) bool {
		version := asVersion(listed)
		return listed != tag.TagStr() && isRelease(version) && fits(version, currentVersion)
	})
	if len(tags) == 0 {
		return fmt.Errorf("the registry lists no release %s as %s%s", wanted, tag.TagStr(), e.imageHint())
	}
	newest := slices.MaxFunc(tags, func(a, b string) int { return semver.Compare(asVersion(a), asVersion(b)) })
	container.Image = strings.TrimSuffix(container.Image, tag.TagStr()) + newest
	e.summary = fmt.Sprintf("Use %s, the newest release %s that the registry lists", newest, wanted)
	return nil
}

func (e *edit) versionedTag() (name.Tag, error) {
	image := e.container().Image
	tag, err := name.NewTag(image)
	if err != nil || !versionInTag.MatchString(tag.TagStr()) {
		return tag, fmt.Errorf("%s has no version in its tag to go by%s", image, e.imageHint())
	}
	return tag, nil
}

// previewTag puts a placeholder where the tag is.
func (e *edit) previewTag(placeholder string) error {
	tag, err := e.versionedTag()
	if err != nil {
		return err
	}
	e.container().Image = strings.TrimSuffix(e.container().Image, tag.TagStr()) + placeholder
	return nil
}

// imageHint is empty for a cause that has no fix which takes --image.
func (e *edit) imageHint() string {
	if slices.ContainsFunc(e.cause.Fixes, func(fix cause.Fix) bool { return fix.ID == cause.SetImage }) {
		return "; name an image with --image"
	}
	return ""
}

// asVersion gives a tag the leading "v" that the package semver requires.
func asVersion(tag string) string { return "v" + strings.TrimPrefix(tag, "v") }

func isRelease(version string) bool {
	return semver.Canonical(version) == version && semver.Prerelease(version) == ""
}
