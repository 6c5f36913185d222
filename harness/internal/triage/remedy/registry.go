package remedy

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

const registryTimeout = 20 * time.Second

var errNoRegistry = errors.New("no registry may be asked")

// registryFor returns the repository to ask, which is the mirror's if there is one, and the options to ask it with.
func (e *edit) registryFor(ctx context.Context, repository name.Repository) (name.Repository, []remote.Option, error) {
	mirror := e.inputs.RegistryMirror
	if mirror == NoRegistry {
		return repository, nil, errNoRegistry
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
			return repository, nil, err
		}
		repository = mirrored
	}
	return repository, []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(keychain)}, nil
}

func (e *edit) listTags(ctx context.Context, repository name.Repository) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, registryTimeout)
	defer cancel()
	repository, options, err := e.registryFor(ctx, repository)
	if err != nil {
		return nil, err
	}
	return remote.List(repository, options...)
}

// An imageCommand is an image's ENTRYPOINT and CMD.
type imageCommand struct{ entrypoint, cmd []string }

// askEntrypoint fails if the image's Linux platforms differ in what they run, since a pod may land on any of them.
func (e *edit) askEntrypoint(ctx context.Context, image string) (imageCommand, error) {
	ctx, cancel := context.WithTimeout(ctx, registryTimeout)
	defer cancel()
	manifest, err := e.getManifest(ctx, image)
	if err != nil {
		return imageCommand{}, err
	}
	images, err := linuxImages(manifest)
	if err != nil {
		return imageCommand{}, err
	}
	var declared imageCommand
	for i, image := range images {
		file, err := image.ConfigFile()
		if err != nil {
			return imageCommand{}, err
		}
		isSame := slices.Equal(declared.entrypoint, file.Config.Entrypoint) && slices.Equal(declared.cmd, file.Config.Cmd)
		if i > 0 && !isSame {
			return imageCommand{}, errors.New("it differs between the image's platforms")
		}
		declared = imageCommand{file.Config.Entrypoint, file.Config.Cmd}
	}
	return declared, nil
}

// getManifest goes by the digest if the name has one, as a container runtime does.
func (e *edit) getManifest(ctx context.Context, image string) (*remote.Descriptor, error) {
	ref, err := name.ParseReference(image)
	if err != nil {
		return nil, err
	}
	repository, options, err := e.registryFor(ctx, ref.Context())
	if err != nil {
		return nil, err
	}
	if _, isDigest := ref.(name.Digest); isDigest {
		return remote.Get(repository.Digest(ref.Identifier()), options...)
	}
	return remote.Get(repository.Tag(ref.Identifier()), options...)
}

func linuxImages(manifest *remote.Descriptor) ([]v1.Image, error) {
	if !manifest.MediaType.IsIndex() {
		image, err := manifest.Image()
		return []v1.Image{image}, err
	}
	index, err := manifest.ImageIndex()
	if err != nil {
		return nil, err
	}
	entries, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	var images []v1.Image
	for _, entry := range entries.Manifests {
		isForLinux := entry.Platform == nil || entry.Platform.OS == "linux"
		if !isForLinux || !entry.MediaType.IsImage() {
			continue
		}
		image, err := index.Image(entry.Digest)
		if err != nil {
			return nil, err
		}
		images = append(images, image)
	}
	if len(images) == 0 {
		return nil, errors.New("the image is not published for Linux")
	}
	return images, nil
}
