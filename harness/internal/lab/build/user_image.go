package build

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

// OwnImage is a real image that runs in place of one of a scenario's.
type OwnImage struct {
	// Name is as manifests have it. Without a tag it stands for every tag.
	Name string
	// Source is an archive of images, or an image in the engine.
	Source string
	// NeedsEntrypoint is for an image that gets a stranger's arguments. Without an entrypoint, the first would be the program.
	NeedsEntrypoint bool
}

// ParseOwnImage reads NAME=SOURCE.
func ParseOwnImage(text string) (OwnImage, error) {
	image, source, _ := strings.Cut(text, "=")
	if _, err := name.ParseReference(image); err != nil || source == "" {
		return OwnImage{}, fmt.Errorf("--image %q: write NAME=SOURCE, "+
			"with an image's name from the manifests, and a tar file or an image in the engine", text)
	}
	return OwnImage{Name: image, Source: source}, nil
}

// ParseOwnImages puts the names that stand for every tag last, so that no image hides another from Replacing.
func ParseOwnImages(texts []string) ([]OwnImage, error) {
	var forOneTag, forEveryTag []OwnImage
	for _, text := range texts {
		own, err := ParseOwnImage(text)
		if err != nil {
			return nil, err
		}
		alike := &forEveryTag
		if own.namesTag() {
			alike = &forOneTag
		}
		if earlier, isTaken := Replacing(*alike, own.Name); isTaken {
			return nil, fmt.Errorf("--image: %s has two sources, %s and %s; give one", own.Name, earlier.Source, own.Source)
		}
		*alike = append(*alike, own)
	}
	return slices.Concat(forOneTag, forEveryTag), nil
}

// Replaces reports whether this is the image that a container asks for.
func (o OwnImage) Replaces(image string) bool {
	own, ownErr := parseTag(o.Name)
	asked, askedErr := parseTag(image)
	if ownErr != nil || askedErr != nil || own.Context().Name() != asked.Context().Name() {
		return false
	}
	askedTag := cmp.Or(asked.TagStr(), name.DefaultTag)
	return own.TagStr() == "" || own.TagStr() == askedTag
}

// HasSourceNamed reports whether the source is the engine's image of the very name that a container asks for.
func (o OwnImage) HasSourceNamed(image string) bool {
	image, _, _ = strings.Cut(image, "@")
	source, sourceErr := name.NewTag(o.Source)
	asked, askedErr := name.NewTag(image)
	return sourceErr == nil && askedErr == nil && source.Name() == asked.Name()
}

// Replacing returns the first of the images that replaces the one that a container asks for.
func Replacing(images []OwnImage, asked string) (own OwnImage, found bool) {
	for _, own := range images {
		if own.Replaces(asked) {
			return own, true
		}
	}
	return OwnImage{}, false
}

func (o OwnImage) namesTag() bool {
	tag, err := parseTag(o.Name)
	return err == nil && tag.TagStr() != ""
}

// parseTag ignores a digest, and leaves a missing tag empty.
func parseTag(image string) (name.Tag, error) {
	image, _, _ = strings.Cut(image, "@")
	return name.NewTag(image, name.WithDefaultTag(""))
}

// isFile is false for a folder, which may well have the name of the image that is built from it.
func (o OwnImage) isFile() bool {
	info, err := os.Stat(o.Source)
	return err == nil && !info.IsDir()
}

// Check says whether the source exists.
func (o OwnImage) Check(ctx context.Context, e engine.Engine) error {
	if !o.isFile() && !e.HasImage(ctx, o.Source) {
		return fmt.Errorf("--image: %s is neither a file nor an image in %s; build or pull it first", o.Source, e.Name)
	}
	return nil
}

// CheckContent says before a cluster is booted whether the source has an image that can run as the one that is asked for.
func (o OwnImage) CheckContent(ctx context.Context, e engine.Engine, asked string) error {
	if !o.isFile() && !o.NeedsEntrypoint {
		return nil
	}
	entrypoint, err := o.entrypoint(ctx, e, asked)
	if err == nil && o.NeedsEntrypoint && len(entrypoint) == 0 {
		return fmt.Errorf("--image: %s has no ENTRYPOINT, and the input may not choose what runs; build it with one", o.Source)
	}
	return err
}

func (o OwnImage) entrypoint(ctx context.Context, e engine.Engine, asked string) ([]string, error) {
	if !o.isFile() {
		return e.Entrypoint(ctx, o.Source)
	}
	image, err := o.Open(ctx, e, asked, "")
	if err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, fmt.Errorf("--image: cannot read %s: %w", o.Source, err)
	}
	return config.Config.Entrypoint, nil
}

// Open reads the image that runs as the one that is asked for, through a file in scratch if it is in the engine.
func (o OwnImage) Open(ctx context.Context, e engine.Engine, asked, scratch string) (v1.Image, error) {
	if !o.isFile() {
		return OpenInEngine(ctx, e, o.Source, scratch)
	}
	image, err := OpenArchive(o.Source, asked, e.Architecture)
	if err != nil {
		return nil, fmt.Errorf("--image: %w", err)
	}
	return image, nil
}

// OpenInEngine reads an image that the engine holds, through a file in scratch.
func OpenInEngine(ctx context.Context, e engine.Engine, image, scratch string) (v1.Image, error) {
	file := filepath.Join(scratch, "image.tar")
	if err := e.Save(ctx, image, file); err != nil {
		return nil, err
	}
	// For a name without a tag, Docker saves every tag.
	return OpenArchive(file, image, e.Architecture)
}

// EnsurePublished has the engine pull an image, unless it holds it.
func EnsurePublished(ctx context.Context, e engine.Engine, image string, note func(string)) error {
	if err := pullIfAbsent(ctx, e, image, note); err != nil {
		return fmt.Errorf("cannot pull it: %w; load it into %s, or give another with --image", err, e.Name)
	}
	return nil
}
