package build

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func imageFor(platform string, entrypoint ...string) v1.Image {
	image := must(random.Image(100, 2))
	config := must(image.ConfigFile()).DeepCopy()
	config.OS, config.Architecture, _ = strings.Cut(platform, "/")
	config.Config.Entrypoint = entrypoint
	return must(mutate.ConfigFile(image, config))
}

func writeFile(t *testing.T, content []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "image.tar")
	if err := os.WriteFile(file, content, 0o700); err != nil {
		t.Fatal(err)
	}
	return file
}

// inDockerFormat gzips each layer, as Docker's containerd store does.
func inDockerFormat(t *testing.T, images map[string]v1.Image) []byte {
	t.Helper()
	named := map[name.Reference]v1.Image{}
	for tag, image := range images {
		named[must(name.NewTag(tag))] = image
	}
	var archive bytes.Buffer
	if err := tarball.MultiRefWrite(named, &archive); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

// inOCIFormat leaves out the blobs of the absent images, as an engine does for a platform that it has not pulled.
func inOCIFormat(t *testing.T, index v1.ImageIndex, absent ...v1.Image) []byte {
	t.Helper()
	folder := t.TempDir()
	written := must(layout.Write(folder, index))
	for _, image := range absent {
		if err := written.RemoveBlob(must(must(image.Layers())[0].Digest())); err != nil {
			t.Fatal(err)
		}
	}
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	if err := errors.Join(writer.AddFS(os.DirFS(folder)), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func indexOf(tag string, images ...mutate.Appendable) v1.ImageIndex {
	var index v1.ImageIndex = empty.Index
	for _, image := range images {
		named := v1.Descriptor{Annotations: map[string]string{"org.opencontainers.image.ref.name": tag}}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: named})
	}
	return index
}

func tarOf(t *testing.T, files map[string][]byte, links map[string]string) []byte {
	t.Helper()
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	var err error
	for _, file := range slices.Sorted(maps.Keys(files)) {
		err = errors.Join(err, writer.WriteHeader(&tar.Header{Name: file, Size: int64(len(files[file]))}))
		must(writer.Write(files[file]))
	}
	for link, target := range links {
		err = errors.Join(err, writer.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: link, Linkname: target}))
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func gzipped(t *testing.T, content []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	writer := must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
	must(writer.Write(content))
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func TestAnArchiveGivesTheWantedImage(t *testing.T) {
	wanted := imageFor("linux/amd64")
	other := imageFor("linux/amd64")
	forARM := imageFor("linux/arm64")
	attestation := imageFor("unknown/unknown")
	twoNames := mutate.AppendManifests(indexOf("acme/ccm:a", wanted), mutate.IndexAddendum{Add: wanted})
	for form, archive := range map[string][]byte{
		"Docker's, under another name": inDockerFormat(t, map[string]v1.Image{"mine:dev": wanted}),
		"gzipped":                      gzipped(t, inDockerFormat(t, map[string]v1.Image{"mine:dev": wanted})),
		"several tags":                 inDockerFormat(t, map[string]v1.Image{"acme/ccm:v0": other, "acme/ccm:v1": wanted}),
		"OCI's":                        inOCIFormat(t, indexOf("dev", wanted)),
		"OCI's, with two names":        inOCIFormat(t, twoNames),
		"several platforms":            inOCIFormat(t, indexOf("dev", indexOf("", forARM, wanted, attestation))),
		"a platform that is absent":    inOCIFormat(t, indexOf("dev", indexOf("", other, wanted)), other),
	} {
		image, err := OpenArchive(writeFile(t, archive), "docker.io/acme/ccm:v1", "amd64")
		if err == nil {
			err = validate.Image(image)
		}
		if err != nil || must(image.ConfigName()) != must(wanted.ConfigName()) {
			t.Errorf("%s: got another image, or %v", form, err)
		}
	}
}

func TestLayersReachARegistryAsTheArchiveHasThem(t *testing.T) {
	large := bytes.Repeat([]byte("l"), maxKeptEntry+1)
	packed := gzipped(t, []byte("small"))
	list := tarball.Manifest{{Config: "config.json", Layers: []string{"a/layer.tar", "b/layer.tar", "c/layer.tar"}}}
	files := map[string][]byte{
		"./a/layer.tar": large,
		"./b/layer.tar": packed,
		"config.json":   []byte("{}"),
		"manifest.json": must(json.Marshal(list)),
	}
	plain := tarOf(t, files, map[string]string{"c/layer.tar": "../a/layer.tar"})

	for _, archive := range [][]byte{plain, gzipped(t, plain)} {
		server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
		t.Cleanup(server.Close)
		target := must(name.NewTag(strings.TrimPrefix(server.URL, "http://") + "/ccm:v1"))
		if err := remote.Write(target, must(OpenArchive(writeFile(t, archive), "ccm:v1", "amd64"))); err != nil {
			t.Fatal(err)
		}
		layers := must(must(remote.Image(target)).Layers())
		mediaTypes := []types.MediaType{types.OCIUncompressedLayer, types.OCILayer, types.OCIUncompressedLayer}
		for i, want := range [][]byte{large, packed, large} {
			served := must(io.ReadAll(must(layers[i].Compressed())))
			if mediaType := must(layers[i].MediaType()); !bytes.Equal(served, want) || mediaType != mediaTypes[i] {
				t.Errorf("layer %d has %d bytes of %s", i, len(served), mediaType)
			}
		}
	}
}

func TestAnArchiveThatIsOfNoUseSaysWhy(t *testing.T) {
	whole := inDockerFormat(t, map[string]v1.Image{"a:v1": imageFor("linux/amd64"), "b:v1": imageFor("linux/amd64")})
	const headerSize = 512
	for want, archive := range map[string][]byte{
		"holds 2 images":                       whole,
		"cut short":                            whole[:headerSize+1],
		"not a whole tar file":                 []byte("an executable"),
		"neither manifest.json nor index.json": tarOf(t, map[string][]byte{"bin/ccm": nil}, nil),
		"manifest.json: invalid character":     tarOf(t, map[string][]byte{"manifest.json": []byte("x")}, nil),
		"no whole image for Linux":             inDockerFormat(t, map[string]v1.Image{"a:v1": imageFor("windows/amd64")}),
	} {
		file := writeFile(t, archive)
		_, err := OpenArchive(file, "ccm:v1", "amd64")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), file) {
			t.Errorf("got %v, want %s", err, want)
		}
		if _, err := ImageInArchive(file); err == nil {
			t.Errorf("%s: it is taken for one image", want)
		}
	}
}

func TestAnImageInAnArchiveHasItsName(t *testing.T) {
	image := imageFor("linux/amd64")
	for _, archive := range [][]byte{
		inDockerFormat(t, map[string]v1.Image{"acme/ccm:v1": image}),
		inOCIFormat(t, indexOf("acme/ccm:v1", indexOf("", image, imageFor("linux/arm64")))),
	} {
		if own, err := ImageInArchive(writeFile(t, archive)); err != nil || own.Name != "acme/ccm:v1" {
			t.Errorf("got %+v and %v", own, err)
		}
	}
}
