// Package registry asks an image's registry whether the image exists, and for which platforms.
package registry

import (
	"context"
	"fmt"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// timeout bounds one question, with its logins and retries.
const timeout = 30 * time.Second

// Answer is what a registry says of an image.
type Answer struct {
	// Exists is false only when the registry says that the repository, tag or digest is not there.
	Exists bool
	// Platforms are sorted, in the form "linux/amd64". There are none if the image does not say.
	Platforms []string
}

// Ask looks an image up with the credentials that docker or podman would use. Given both a tag and a
// digest, it goes by the digest, as a container runtime does.
func Ask(ctx context.Context, image string) (Answer, error) {
	ref, err := name.ParseReference(image)
	if err != nil {
		return Answer{}, fmt.Errorf("%q is %w: write it as REGISTRY/REPOSITORY:TAG or REGISTRY/REPOSITORY@DIGEST, with the repository in lower case", image, ErrInvalidName)
	}
	host := ref.Context().RegistryStr()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	credentials, err := authn.Resolve(ctx, authn.DefaultKeychain, ref.Context())
	if err != nil {
		return Answer{}, fmt.Errorf("cannot read the credentials for %s: check Docker's config.json and the credential helper that it names: %w", host, err)
	}
	manifest, err := remote.Get(ref, remote.WithContext(ctx), remote.WithAuth(credentials))
	if isAbsent(err) {
		return Answer{}, nil
	}
	if err != nil {
		return Answer{}, explain(err, host, image)
	}
	platforms, err := platformsOf(manifest)
	if err != nil {
		return Answer{}, explain(err, host, image)
	}
	return Answer{Exists: true, Platforms: platforms}, nil
}
