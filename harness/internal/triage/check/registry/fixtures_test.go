package registry_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	memory "github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRegistry() http.Handler {
	return memory.New(memory.Logger(log.New(io.Discard, "", 0)))
}

// serve returns the host of a new server, and hides the user's own credentials from the test.
func serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	dockerConfig(t, "{}")
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return strings.TrimPrefix(server.URL, "http://")
}

func dockerConfig(t *testing.T, text string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("DOCKER_CONFIG", dir)
	t.Setenv("DOCKER_AUTH_CONFIG", "")
	if err := os.WriteFile(filepath.Join(dir, "config.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func push(t *testing.T, image string, content remote.Taggable) {
	t.Helper()
	if err := remote.Push(must(name.ParseReference(image)), content, remote.WithContext(t.Context())); err != nil {
		t.Fatal(err)
	}
}

func imageFor(platform string) v1.Image {
	p := must(v1.ParsePlatform(platform))
	return must(mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: p.OS, Architecture: p.Architecture, Variant: p.Variant}))
}

func entryFor(platform string) mutate.IndexAddendum {
	return mutate.IndexAddendum{Add: imageFor(platform), Descriptor: v1.Descriptor{Platform: must(v1.ParsePlatform(platform))}}
}

func indexOf(entries ...mutate.IndexAddendum) v1.ImageIndex {
	return mutate.AppendManifests(empty.Index, entries...)
}

// failing answers the requests whose path holds part, and leaves the others to next.
func failing(next http.Handler, part string, status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, part) {
			next.ServeHTTP(w, r)
			return
		}
		http.Error(w, body, status)
	}
}

func coded(code string) string { return `{"errors":[{"code":"` + code + `"}]}` }
