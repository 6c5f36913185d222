package manifest

import (
	"context"
	"fmt"
)

func kustomize(_ context.Context, file, _ string) ([]Object, error) {
	return nil, fmt.Errorf("%s: render it first with kubectl kustomize, and pipe the result to -", file)
}

func helm(_ context.Context, path string, _ Source) ([]Object, error) {
	return nil, fmt.Errorf("%s: render it first with helm template, and pipe the result to -", path)
}
