package remedy

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"golang.org/x/mod/semver"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

const registryTimeout = 20 * time.Second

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
	tag, err := name.NewTag(container.Image)
	if err != nil || !versionInTag.MatchString(tag.TagStr()) {
		return fmt.Errorf("%s has no version in its tag to go by; name an image with --image", container.Image)
	}
	tags, err := e.listTags(ctx, tag.Repository)
	if err != nil {
		return fmt.Errorf("cannot list the tags of %s: %w; try --registry-mirror or --image", tag.Repository, err)
	}
	currentVersion := asVersion(versionInTag.FindString(tag.TagStr()))
	tags = lists.Filter(tags, func(listed string) bool {
		version := asVersion(listed)
		return listed != tag.TagStr() && isRelease(version) && fits(version, currentVersion)
	})
	if len(tags) == 0 {
		return fmt.Errorf("the registry lists no release %s as %s; name an image with --image", wanted, tag.TagStr())
	}
	newest := slices.MaxFunc(tags, func(a, b string) int { return semver.Compare(asVersion(a), asVersion(b)) })
	container.Image = strings.TrimSuffix(container.Image, tag.TagStr()) + newest
	e.summary = fmt.Sprintf("Use %s, the newest release %s that the registry lists", newest, wanted)
	return nil
}

// asVersion gives a tag the leading "v" that the package semver requires.
func asVersion(tag string) string { return "v" + strings.TrimPrefix(tag, "v") }

func isRelease(version string) bool {
	return semver.Canonical(version) == version && semver.Prerelease(version) == ""
}

func (e *edit) listTags(ctx context.Context, repository name.Repository) ([]string, error) {
	mirror := e.inputs.RegistryMirror
	if mirror == NoRegistry {
		return nil, errors.New("no registry may be asked")
	}
	var keychain authn.Keychain = authn.DefaultKeychain
	if mirror != "" {
		host := strings.TrimPrefix(mirror, "https://")
		host, isPlainHTTP := strings.CutPrefix(host, "http://")
		var options []name.Option
		if isPlainHTTP {
			options = append(options, name.Insecure)
			keychain = authn.NewMultiKeychain() // It is empty, so that no credential is sent unencrypted.
		}
		mirrored, err := name.NewRepository(path.Join(host, repository.RepositoryStr()), options...)
		if err != nil {
			return nil, err
		}
		repository = mirrored
	}
	ctx, cancel := context.WithTimeout(ctx, registryTimeout)
	defer cancel()
	return remote.List(repository, remote.WithContext(ctx), remote.WithAuthFromKeychain(keychain))
}
