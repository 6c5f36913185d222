package check

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/registry"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

const registryCalls = 4

// askRegistries fails where a registry is out of reach, since that says nothing of the manifests.
func askRegistries(ctx context.Context, objects []manifest.Object) (map[string]diagnose.Image, error) {
	var mu sync.Mutex
	images, asked := map[string]diagnose.Image{}, map[string]bool{}
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(registryCalls)
	for _, o := range objects {
		spec := object.PodSpec(o.Typed)
		if spec == nil {
			continue
		}
		for _, c := range object.Containers(spec) {
			if asked[c.Image] {
				continue
			}
			asked[c.Image] = true
			calls.Go(func() error {
				answer, err := registry.Ask(ctx, c.Image)
				image := diagnose.Image{Exists: answer.Exists, Platforms: answer.Platforms}
				if errors.Is(err, registry.ErrRefused) {
					image.Refusal = err.Error()
				} else if err != nil && !errors.Is(err, registry.ErrInvalidName) {
					return fmt.Errorf("%s: %w", o.Locate(o.Ref.InPodSpec(object.ContainerField(spec, c.Name, "image")...)...), err)
				}
				mu.Lock()
				defer mu.Unlock()
				images[c.Image] = image
				return nil
			})
		}
	}
	return images, calls.Wait()
}
