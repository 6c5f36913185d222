// Package profilefile finds the profile that a user names: a built-in one, a file of their own, or a list of their cluster's nodes.
package profilefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/bom"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

// Load takes the name of a built-in profile, the path of a file, or "-" for stdin.
func Load(ctx context.Context, name string, stdin io.Reader) (profile.Profile, error) {
	if slices.Contains(profile.Names(), name) {
		return profile.Named(name)
	}
	if name == "-" {
		return read(ctx, "<stdin>", stdin)
	}
	file, err := os.Open(name)
	looksLikePath := strings.ContainsAny(name, `./\`)
	if errors.Is(err, fs.ErrNotExist) && !looksLikePath {
		return profile.Named(name)
	}
	if err != nil {
		return profile.Profile{}, unreadable(name, err)
	}
	defer file.Close()
	return read(ctx, name, file)
}

func unreadable(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: cannot be read: %w; give a file, or one of %s", name, err, strings.Join(profile.Names(), ", "))
}

// ownFormat finds a profile even if its apiVersion was forgotten, so that the error can say so.
var ownFormat = regexp.MustCompile(`(?m)ccm-repro/profile/|^nodes:|\A\s*\{\s*"?nodes"?:`)

var markdownFence = regexp.MustCompile("(?m)^```.*")

// read goes through its source only once, because that may be a pipe.
func read(ctx context.Context, name string, source io.Reader) (profile.Profile, error) {
	start, err := io.ReadAll(io.LimitReader(source, limits.Check.Max(limits.ProfileSize)+1))
	if err != nil {
		return profile.Profile{}, unreadable(name, err)
	}
	text, err := io.ReadAll(bom.NewReader(bytes.NewReader(start)))
	if err != nil {
		return profile.Profile{}, unreadable(name, err)
	}
	if ownFormat.Match(text) {
		if err := limits.Check.Enforce(limits.ProfileSize, int64(len(start))); err != nil {
			return profile.Profile{}, fmt.Errorf("%s: %w", name, err)
		}
		return profile.Parse(name, markdownFence.ReplaceAll(text, nil))
	}

	saved, err := input.ReadStream(ctx, name, io.MultiReader(bytes.NewReader(start), source))
	if err != nil {
		return profile.Profile{}, fmt.Errorf("%s: %w", name, err)
	}
	p, err := FromCluster(saved)
	if err != nil {
		return profile.Profile{}, fmt.Errorf("%s: %w", name, err)
	}
	p.Name = filepath.Base(name)
	return p, nil
}
