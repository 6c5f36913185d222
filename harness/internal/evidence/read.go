package evidence

import (
	"context"
	"errors"
	"io"

	"github.com/ccm-repro/ccm-repro/harness/internal/snapshot"
)

func Read(ctx context.Context, inputs []string, stdin io.Reader, suspects snapshot.Suspects) (*snapshot.Snapshot, error) {
	return nil, errors.New("x")
}
