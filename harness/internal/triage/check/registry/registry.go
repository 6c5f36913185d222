// Package registry asks an image's registry whether the image exists, and for which platforms.
package registry

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// timeout bounds one lookup, with its logins and retries.
const timeout = 30 * time.Second

// retries get past a dropped connection. The default backoff would spend seconds on each image.
var retries = remote.Backoff{Duration: 200 * time.Millisecond, Factor: 3, Jitter: 0.1, Steps: 3}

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
		return Answer{}, fmt.Errorf("%q is %w: write it as REGISTRY/REPOSITORY:TAG or REGISTRY/REPOSITORY@DIGEST, "+
			"with the repository in lower case", image, ErrInvalidName)
	}
	host := ref.Context().RegistryStr()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	credentials, err := credentialsFor(ctx, ref.Context())
	if errors.Is(err, context.Canceled) {
		return Answer{}, explain(err, host, image)
	}
	if err != nil {
		return Answer{}, fmt.Errorf("cannot read the credentials for %s: "+
			"check Docker's config.json and the credential helper that it names: %w", host, err)
	}
	manifest, err := remote.Get(ref, remote.WithContext(ctx), remote.WithAuth(credentials), remote.WithRetryBackoff(retries))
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

// credentialsFor gives up when ctx ends, which the keychain does not: a credential helper may wait
// for a passphrase that nobody will type.
func credentialsFor(ctx context.Context, repository name.Repository) (authn.Authenticator, error) {
	type result struct {
		credentials authn.Authenticator
		err         error
	}
	done := make(chan result, 1)
	go func() {
		credentials, err := authn.Resolve(ctx, authn.DefaultKeychain, repository)
		done <- result{credentials, err}
	}()
	select {
	case r := <-done:
		return r.credentials, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
