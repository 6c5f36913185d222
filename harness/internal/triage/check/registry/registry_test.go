package registry_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/registry"
)

func TestAnswers(t *testing.T) {
	host := serve(t, newRegistry())
	single := imageFor("linux/arm64/v8")
	attestation := entryFor("linux/s390x")
	attestation.Annotations = map[string]string{"vnd.docker.reference.type": "attestation-manifest"}
	push(t, host+"/ccm:single", single)
	push(t, host+"/ccm:latest", imageFor("linux/riscv64"))
	push(t, host+"/ccm:many", indexOf(
		entryFor("windows/amd64"),
		entryFor("linux/arm/v6"),
		entryFor("linux/arm/v7"),
		entryFor("unknown/unknown"),
		attestation,
	))
	push(t, host+"/ccm:nested", indexOf(mutate.IndexAddendum{Add: indexOf(entryFor("linux/amd64"))}, mutate.IndexAddendum{Add: single}))
	push(t, host+"/ccm:silent", must(mutate.ConfigFile(empty.Image, &v1.ConfigFile{})))
	push(t, host+"/ccm:chart", mutate.ConfigMediaType(single, "application/vnd.cncf.helm.config.v1+json"))
	digest := "@" + must(single.Digest()).String()
	otherDigest := "@sha256:" + strings.Repeat("0", 64)

	found := func(platforms ...string) registry.Answer { return registry.Answer{Exists: true, Platforms: platforms} }
	for image, want := range map[string]registry.Answer{
		"ccm":                      found("linux/riscv64"),
		"ccm:single":               found("linux/arm64"),
		"ccm:many":                 found("linux/arm", "windows/amd64"),
		"ccm:nested":               found("linux/amd64", "linux/arm64"),
		"ccm:silent":               found(),
		"ccm:chart":                found(),
		"ccm" + digest:             found("linux/arm64"),
		"ccm:many" + digest:        found("linux/arm64"),
		"ccm:gone" + digest:        found("linux/arm64"),
		"ccm:single" + otherDigest: {},
		"ccm:gone":                 {},
		"other:single":             {},
		"x:single":                 {},
	} {
		got, err := registry.Ask(t.Context(), host+"/"+image)
		if err != nil || got.Exists != want.Exists || !slices.Equal(got.Platforms, want.Platforms) {
			t.Errorf("%s: got %+v, %v; want %+v", image, got, err, want)
		}
	}
}

func TestHarborsCodeForAMissingImage(t *testing.T) {
	host := serve(t, failing(newRegistry(), "/manifests/", http.StatusNotFound, coded("NOT_FOUND")))
	if got, err := registry.Ask(t.Context(), host+"/ccm:v1"); err != nil || got.Exists {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAFailedLookupIsNotAMissingImage(t *testing.T) {
	store := newRegistry()
	push(t, serve(t, store)+"/ccm:v1", imageFor("linux/amd64"))
	challenge := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+r.Host+`/token"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	for title, test := range map[string]struct {
		handler http.HandlerFunc
		says    string
		refused bool
	}{
		"401":            {failing(store, "/manifests/", http.StatusUnauthorized, coded("UNAUTHORIZED")), "docker login", true},
		"403":            {failing(store, "/manifests/", http.StatusForbidden, coded("NAME_UNKNOWN")), "docker login", true},
		"no token":       {failing(challenge, "/token", http.StatusForbidden, coded("DENIED")), "docker login", true},
		"rate limit":     {failing(store, "/manifests/", http.StatusTooManyRequests, coded("TOOMANYREQUESTS")), "limiting the rate", false},
		"broken":         {failing(store, "/manifests/", http.StatusNotImplemented, "oops"), "no usable answer", false},
		"no registry":    {http.NotFound, "no usable answer", false},
		"a proxy's page": {failing(store, "/manifests/", http.StatusNotFound, "<html>"), "no usable answer", false},
		"no login page":  {failing(challenge, "/token", http.StatusNotFound, coded("NOT_FOUND")), "no usable answer", false},
		"no config":      {failing(store, "/blobs/", http.StatusNotFound, coded("BLOB_UNKNOWN")), "no usable answer", false},
		"hangs up":       {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "cannot reach", false},
	} {
		t.Run(title, func(t *testing.T) {
			image := serve(t, test.handler) + "/ccm:v1"
			_, err := registry.Ask(t.Context(), image)
			wantError(t, err, test.says)
			wantError(t, err, image)
			if errors.Is(err, registry.ErrRefused) != test.refused {
				t.Errorf("ErrRefused should be %t in: %v", test.refused, err)
			}
		})
	}
}

func TestCredentials(t *testing.T) {
	store := newRegistry()
	push(t, serve(t, store)+"/ccm:v1", imageFor("linux/amd64"))
	host := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ci" || password != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		store.ServeHTTP(w, r)
	}))
	ask := func(config string) (registry.Answer, error) {
		dockerConfig(t, config)
		return registry.Ask(t.Context(), host+"/ccm:v1")
	}
	login := func(password string) string {
		return fmt.Sprintf(`{"auths": {%q: {"username": "ci", "password": %q}}}`, host, password)
	}

	if got, err := ask(login("right")); err != nil || !slices.Equal(got.Platforms, []string{"linux/amd64"}) {
		t.Errorf("logged in: got %+v, %v", got, err)
	}
	for _, config := range []string{"{}", login("wrong")} {
		if _, err := ask(config); !errors.Is(err, registry.ErrRefused) {
			t.Errorf("with %s: got %v", config, err)
		}
	}
	_, err := ask("{broken")
	wantError(t, err, "cannot read the credentials for "+host)
}

func TestASilentRegistryTimesOut(t *testing.T) {
	host := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := registry.Ask(ctx, host+"/ccm:v1")
	wantError(t, err, "in time")
}

func TestASlowCredentialHelperTimesOut(t *testing.T) {
	host := serve(t, newRegistry())
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "docker-credential-slow"), []byte("#!/bin/sh\nsleep 1\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	dockerConfig(t, `{"credsStore": "slow"}`)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := registry.Ask(ctx, host+"/ccm:v1")
	wantError(t, err, "credential helper")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("it waited for the helper: %v", err)
	}
}

func TestInvalidNames(t *testing.T) {
	host := serve(t, newRegistry())
	for _, image := range []string{"CCM:v1", "ccm:", "ccm:${TAG}", "ccm:v1 ", "ccm:v1+build", "ccm@sha256:abc"} {
		if _, err := registry.Ask(t.Context(), host+"/"+image); !errors.Is(err, registry.ErrInvalidName) {
			t.Errorf("%q: got %v", image, err)
		}
	}
}

func wantError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want an error with %q", err, says)
	}
}
