package build

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// OpenArchive reads an image in a tar file, in Docker's format or OCI's. Of several images it takes
// the one with the wanted name, and then the one for the architecture.
func OpenArchive(file, wanted, architecture string) (v1.Image, error) {
	images, err := readArchive(file)
	if err != nil {
		return nil, err
	}
	images = preferring(images, func(image *savedImage) bool { return image.isNamed(wanted) })
	images = preferring(images, func(image *savedImage) bool { return image.architecture == architecture })
	if len(images) > 1 {
		return nil, fmt.Errorf("%s holds %d images, and it is not clear which is to run as %s; save that one alone. Their names are: %s",
			file, len(images), wanted, cmp.Or(strings.Join(namesOf(images), ", "), "none"))
	}
	return partial.CompressedToImage(images[0])
}

// ImageInArchive returns the one image in an archive, under the name that the archive gives it.
func ImageInArchive(file string) (OwnImage, error) {
	images, err := readArchive(file)
	if err != nil {
		return OwnImage{}, err
	}
	names := namesOf(images)
	hasOtherName := func(image *savedImage) bool { return !slices.Contains(image.names, names[0]) }
	if len(names) == 0 || slices.ContainsFunc(images, hasOtherName) {
		return OwnImage{}, fmt.Errorf("%s does not hold exactly one image with a name; write it with 'docker save NAME'", file)
	}
	return OwnImage{Name: names[0], Source: file}, nil
}

// preferring keeps the images that fit, or all if none does.
func preferring(images []*savedImage, fits func(*savedImage) bool) []*savedImage {
	if fitting := lists.Filter(images, fits); len(fitting) > 0 {
		return fitting
	}
	return images
}

func namesOf(images []*savedImage) []string {
	var names []string
	for _, image := range images {
		names = append(names, image.names...)
	}
	return slices.Compact(names)
}

// readArchive returns at least one image.
func readArchive(file string) ([]*savedImage, error) {
	archive, err := readTarFile(file)
	var images []*savedImage
	if err == nil {
		images, err = archive.images()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; write an image to it with 'docker save'", file, err)
	}
	return images, nil
}

// images returns those that a node could run. The others are attestations, or platforms that the engine had not pulled.
func (t *tarFile) images() ([]*savedImage, error) {
	listed, err := t.listImages()
	if err != nil {
		return nil, err
	}
	var images []*savedImage
	for _, files := range listed {
		image, err := t.imageOf(files)
		if err != nil {
			return nil, err
		}
		if image == nil {
			continue
		}
		// OCI's index lists an image once for each of its names.
		same := slices.IndexFunc(images, func(other *savedImage) bool { return other.config == image.config })
		if same >= 0 {
			images[same].names = append(images[same].names, image.names...)
			continue
		}
		images = append(images, image)
	}
	if len(images) == 0 {
		return nil, errors.New("it holds no whole image for Linux")
	}
	return images, nil
}

// listImages prefers Docker's list, which recent releases of Docker write beside OCI's index.
func (t *tarFile) listImages() (listed tarball.Manifest, err error) {
	if list := t.find("manifest.json"); list != nil {
		err = list.decode(&listed)
		return listed, err
	}
	if index := t.find("index.json"); index != nil {
		return t.listIndex(index, nil)
	}
	return nil, errors.New("it has neither manifest.json nor index.json")
}

// listIndex describes the images under an OCI index, as Docker's list would. They have these names, or else those that it gives them.
func (t *tarFile) listIndex(entry *tarEntry, names []string) (listed tarball.Manifest, err error) {
	var document struct {
		Manifests []v1.Descriptor
		Config    v1.Descriptor
		Layers    []v1.Descriptor
	}
	if err := entry.decode(&document); err != nil {
		return nil, err
	}
	if len(document.Layers) > 0 {
		image := tarball.Descriptor{Config: blobPath(document.Config), RepoTags: names}
		for _, layer := range document.Layers {
			image.Layers = append(image.Layers, blobPath(layer))
		}
		return tarball.Manifest{image}, nil
	}
	for _, child := range document.Manifests {
		// A file that is not what its digest says could list itself.
		blob := t.find(blobPath(child))
		if blob == nil || blob.descriptor.Digest != child.Digest {
			continue
		}
		images, err := t.listIndex(blob, namesIn(child, names))
		if err != nil {
			return nil, err
		}
		listed = append(listed, images...)
	}
	return listed, nil
}

func blobPath(blob v1.Descriptor) string {
	return path.Join("blobs", blob.Digest.Algorithm, blob.Digest.Hex)
}

// namesIn reads containerd's annotation first, since OCI's own may have only the tag.
func namesIn(entry v1.Descriptor, inherited []string) []string {
	name := cmp.Or(entry.Annotations["io.containerd.image.name"], entry.Annotations["org.opencontainers.image.ref.name"])
	if name == "" || len(inherited) > 0 {
		return inherited
	}
	return []string{name}
}

// imageOf returns nil if the image is not for Linux, or the archive lacks one of its files.
func (t *tarFile) imageOf(files tarball.Descriptor) (*savedImage, error) {
	image := &savedImage{names: slices.Clone(files.RepoTags), config: t.find(files.Config)}
	for _, layer := range files.Layers {
		image.layers = append(image.layers, t.find(layer))
	}
	if image.config == nil || slices.Contains(image.layers, nil) {
		return nil, nil
	}
	var platform struct{ OS, Architecture string }
	if err := image.config.decode(&platform); err != nil {
		return nil, err
	}
	if cmp.Or(platform.OS, "linux") != "linux" {
		return nil, nil
	}
	image.architecture = platform.Architecture
	return image, nil
}
