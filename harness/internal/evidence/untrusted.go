package evidence

import (
	"context"
	"io"

	"github.com/ccm-repro/ccm-repro/harness/internal/snapshot"
)

// ReadUntrusted reads a bundle or a dump that comes from a stranger.
func ReadUntrusted(ctx context.Context, input string, stdin io.Reader, suspects snapshot.Suspects) (*snapshot.Snapshot, error) {
	return Read(ctx, []string{input}, stdin, suspects)
}
