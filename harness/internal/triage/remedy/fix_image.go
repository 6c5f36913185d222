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
)

const registryTimeout = 20 * time.Second

var versionInTag = regexp.MustCompile(`\d+\.\d+(\.\d+)?`)

func setImage(_ context.Context, e *edit) error {
	if e.inputs.Image == "" {
		return needs("--image IMAGE")
	}
	if _, err := name.ParseReference(e.inputs.Image); err != nil {
		return fmt.Errorf("--image: %w", err)
	}
	e.container().Image, e.summary = e.inputs.Image, "Use the image "+e.inputs.Image
	return nil
}

// A CCM's minor version follows that of Kubernetes, so the fix stays on it.
func useListedTag(ctx context.Context, e *edit) error {
	return e.retag(ctx, "of the same minor version", func(listed, current string) bool { return semver.MajorMinor(listed) == semver.MajorMinor(current) })
}

func pinOlderVersion(ctx context.Context, e *edit) error {
	// What a release accepts changes between minor versions, not within one.
	return e.retag(ctx, "of an earlier minor version", func(listed, current string) bool {
		return semver.Compare(semver.MajorMinor(listed), semver.MajorMinor(current)) < 0
	})
}

// retag moves the container to the newest release that the registry lists and that fits.
func (e *edit) retag(ctx context.Context, wanted string, fits func(listed, current string) bool) error {
	container := e.container()
	tag, err := name.NewTag(container.Image)
	if err != nil || !versionInTag.MatchString(tag.TagStr()) {
		return fmt.Errorf("%s has no version in its tag to go by; name an image with --image", container.Image)
	}
	tags, err := e.listTags(ctx, tag.Repository)
	if err != nil {
		return fmt.Errorf("cannot list the tags of %s: %w; try --registry-mirror or --image", tag.Repository, err)
	}
	asVersion := func(tag string) string { return "v" + strings.TrimPrefix(tag, "v") }
	tags = slices.DeleteFunc(tags, func(listed string) bool {
		version := asVersion(listed)
		return listed == tag.TagStr() || semver.Canonical(version) != version || semver.Prerelease(version) != "" ||
			!fits(version, asVersion(versionInTag.FindString(tag.TagStr())))
	})
	if len(tags) == 0 {
		return fmt.Errorf("the registry lists no release %s as %s; name an image with --image", wanted, tag.TagStr())
	}
	newest := slices.MaxFunc(tags, func(a, b string) int { return semver.Compare(asVersion(a), asVersion(b)) })
	container.Image = strings.TrimSuffix(container.Image, tag.TagStr()) + newest
	e.summary = fmt.Sprintf("Use %s, the newest release %s that the registry lists", newest, wanted)
	return nil
}

func (e *edit) listTags(ctx context.Context, repository name.Repository) ([]string, error) {
	if e.inputs.RegistryMirror == NoRegistry {
		return nil, errors.New("no registry may be asked")
	}
	var keychain authn.Keychain = authn.DefaultKeychain
	if mirror := e.inputs.RegistryMirror; mirror != "" {
		var options []name.Option
		mirror, plain := strings.CutPrefix(strings.TrimPrefix(mirror, "https://"), "http://")
		if plain { // Credentials are not for a plain connection.
			options, keychain = []name.Option{name.Insecure}, authn.NewMultiKeychain()
		}
		var err error
		if repository, err = name.NewRepository(path.Join(mirror, repository.RepositoryStr()), options...); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, registryTimeout)
	defer cancel()
	return remote.List(repository, remote.WithContext(ctx), remote.WithAuthFromKeychain(keychain))
}
