package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/registry"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const parallelRegistryCalls = 4

// An imageUse is the first place where the manifests name an image.
type imageUse struct {
	image    string
	position cause.Position
}

func imageUses(objects []manifest.Object) []imageUse {
	var uses []imageUse
	seen := map[string]bool{}
	for _, o := range objects {
		spec := object.PodSpec(o.Typed)
		if spec == nil {
			continue
		}
		for _, container := range object.Containers(spec) {
			if seen[container.Image] {
				continue
			}
			seen[container.Image] = true
			field := o.Ref.InPodSpec(object.ContainerField(spec, container.Name, "image")...)
			uses = append(uses, imageUse{image: container.Image, position: o.Locate(field...)})
		}
	}
	return uses
}

// RefuseUnrendered refuses an image's name that still waits for envsubst or the like.
func RefuseUnrendered(objects []manifest.Object) error {
	for _, use := range imageUses(objects) {
		if strings.Contains(use.image, "$") {
			return fmt.Errorf("%s: the image %s is an unrendered template: fill its variables in, and give the result",
				use.position, use.image)
		}
	}
	return nil
}

// askRegistries fails where a registry is out of reach, since that says nothing of the manifests.
// It adds its answers to the known ones, if there are any.
func askRegistries(ctx context.Context, objects []manifest.Object, images map[string]diagnose.Image) (map[string]diagnose.Image, error) {
	var mu sync.Mutex
	if images == nil {
		images = map[string]diagnose.Image{}
	}
	unknown := slices.DeleteFunc(imageUses(objects), func(use imageUse) bool {
		_, isKnown := images[use.image]
		return isKnown
	})
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(parallelRegistryCalls)
	for _, use := range unknown {
		calls.Go(func() error {
			image, err := askRegistry(ctx, use.image)
			if err != nil {
				return fmt.Errorf("%s: %w", use.position, err)
			}
			mu.Lock()
			defer mu.Unlock()
			images[use.image] = image
			return nil
		})
	}
	return images, calls.Wait()
}

// askRegistry reports an invalid name as a missing image.
func askRegistry(ctx context.Context, name string) (diagnose.Image, error) {
	answer, err := registry.Ask(ctx, name)
	image := diagnose.Image{Exists: answer.Exists, Platforms: answer.Platforms}
	switch {
	case errors.Is(err, registry.ErrRefused):
		image.Refusal = err.Error()
	case err != nil && !errors.Is(err, registry.ErrInvalidName):
		return image, err
	}
	return image, nil
}
