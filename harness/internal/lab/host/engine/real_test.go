//go:build engine

package engine_test

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

var program = flag.String("program", "", "a Linux program that runs until it is killed")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// imageWithoutLabels is as bare as kindest/node.
func imageWithoutLabels(t *testing.T) v1.Image {
	t.Helper()
	content, err := os.ReadFile(*program)
	must(t, err)
	var layer bytes.Buffer
	files := tar.NewWriter(&layer)
	must(t, files.WriteHeader(&tar.Header{Name: "program", Mode: 0o755, Size: int64(len(content))}))
	_, err = files.Write(content)
	must(t, err)
	must(t, files.Close())

	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"}, Config: v1.Config{Cmd: []string{"/program"}},
	})
	must(t, err)
	image, err = mutate.AppendLayers(image, static.NewLayer(layer.Bytes(), types.DockerUncompressedLayer))
	must(t, err)
	return image
}

func layersOf(t *testing.T, image v1.Image) []v1.Hash {
	t.Helper()
	config, err := image.ConfigFile()
	must(t, err)
	return config.RootFS.DiffIDs
}

// The specs on kind run this, since it needs an engine.
func TestARealEngine(t *testing.T) {
	ctx := t.Context()
	e, err := engine.Detect(ctx)
	must(t, err)
	hasMachine := e.Cores >= 1 && e.Memory >= 1 && e.Kernel != ""
	hasIdentity := e.DataFolder != "" && e.ID != e.Name+":"
	if e.Architecture != runtime.GOARCH || !hasMachine || !hasIdentity {
		t.Errorf("it is described as %+v", e)
	}
	runClient := func(args ...string) string {
		t.Helper()
		printed, err := exec.CommandContext(ctx, e.Name, args...).Output()
		must(t, err)
		return strings.TrimSpace(string(printed))
	}
	name := "ccm-repro-test-" + strings.ToLower(rand.Text()[:8])
	reference := "localhost/" + name + ":1"
	label := "ccm-repro.test=" + name

	if e.HasImage(ctx, reference) {
		t.Error("it has an image before that is loaded")
	}
	image := imageWithoutLabels(t)
	archive := filepath.Join(t.TempDir(), "in.tar")
	must(t, crane.Save(image, reference, archive))
	must(t, e.Load(ctx, archive))
	defer runClient("rmi", reference)
	id, err := e.ImageID(ctx, reference)
	if err != nil || !regexp.MustCompile(`^(sha256:)?[0-9a-f]{64}$`).MatchString(id) {
		t.Errorf("the image's id is %q: %v", id, err)
	}

	archive = filepath.Join(t.TempDir(), "out.tar")
	must(t, e.Save(ctx, reference, archive))
	saved, err := crane.Load(archive)
	must(t, err)
	if !slices.Equal(layersOf(t, saved), layersOf(t, image)) {
		t.Error("the image that it saves is not the one that it loaded")
	}

	e.CreateNetwork(ctx, name)
	defer e.RemoveNetwork(ctx, name)
	runClient("run", "--detach", "--name", name, "--label", label, "--network", name, "--publish", "127.0.0.1::80", reference)
	defer runClient("rm", "--force", name)
	if err := e.Create(ctx, name, label, reference); err == nil {
		t.Error("it creates a container under a name that is taken")
	}
	address, err := e.PublishedAddress(ctx, name, 80)
	bound := runClient("inspect", "--format", `{{(index (index .NetworkSettings.Ports "80/tcp") 0).HostPort}}`, name)
	if err != nil || address != "127.0.0.1:"+bound {
		t.Errorf("the port is at %q, and bound to %s: %v", address, bound, err)
	}
	if address, err := e.PublishedAddress(ctx, name, 81); err == nil {
		t.Errorf("a port that is not published is at %q", address)
	}
	e.Kill(ctx, label)
	e.AwaitStop(ctx, name)
	if running := runClient("inspect", "--format", "{{.State.Running}}", name); running != "false" {
		t.Errorf("after it was killed, running is %s", running)
	}

	runClient("volume", "create", "--label", label, name)
	must(t, e.RemoveVolumes(ctx, name))
	if strings.Contains(runClient("volume", "ls", "--quiet"), name) {
		t.Error("the volume is left")
	}
}
