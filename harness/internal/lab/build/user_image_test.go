//go:build unix

package build

import (
	"os"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

func TestAnImageIsKnownInEachSpelling(t *testing.T) {
	const digest = "@sha256:0000000000000000000000000000000000000000000000000000000000000000"
	for _, c := range []struct {
		own, asked string
		replaces   bool
	}{
		{"acme/ccm", "docker.io/acme/ccm:v1", true},
		{"docker.io/library/ccm:latest", "ccm", true},
		{"index.docker.io/acme/ccm:v1", "acme/ccm:v1" + digest, true},
		{"host.test:5000/ccm", "host.test:5000/ccm" + digest, true},
		{"acme/ccm:v1", "acme/ccm:v2", false},
		{"acme/ccm", "host.test/acme/ccm", false},
	} {
		if (OwnImage{Name: c.own}).Replaces(c.asked) != c.replaces {
			t.Errorf("wrong for %+v", c)
		}
	}
}

func TestNoImageHidesAnother(t *testing.T) {
	images := must(ParseOwnImages([]string{"acme/ccm=every.tar", "acme/ccm:v2=new.tar", "acme/ccm:latest=latest.tar"}))
	for asked, want := range map[string]string{"acme/ccm:v1": "every.tar", "acme/ccm:v2": "new.tar", "acme/ccm": "latest.tar"} {
		if own, _ := Replacing(images, asked); own.Source != want {
			t.Errorf("%s comes from %s", asked, own.Source)
		}
	}
	for _, tag := range []string{"", ":v1"} {
		_, err := ParseOwnImages([]string{"acme/ccm" + tag + "=a.tar", "docker.io/acme/ccm" + tag + "=b.tar"})
		if err == nil || !strings.Contains(err.Error(), "two sources, a.tar and b.tar") {
			t.Errorf("got %v", err)
		}
	}
}

// engineWith holds the image ccm, which it saves as an archive, and the image bare, which has no entrypoint.
func engineWith(t *testing.T, archive string) engine.Engine {
	t.Helper()
	script := `#!/bin/sh
case "$*" in
"image inspect -- ccm") echo '[{"Config": {"Entrypoint": ["/ccm"]}}]' ;;
"image inspect -- bare") echo '[{"Config": {"Cmd": ["/ccm"]}}]' ;;
save*) cp '` + archive + `' "$3" ;;
*) exit 1 ;;
esac`
	return engine.Engine{Name: writeFile(t, []byte(script)), Architecture: "amd64"}
}

func TestASourceWithoutATagIsTheEnginesLatestEvenBesideAFolderOfItsName(t *testing.T) {
	latest := imageFor("linux/amd64")
	everyTag := inDockerFormat(t, map[string]v1.Image{"ccm:v1": imageFor("linux/amd64"), "ccm:latest": latest})
	e := engineWith(t, writeFile(t, everyTag))
	t.Chdir(t.TempDir())
	if err := os.Mkdir("ccm", 0o700); err != nil {
		t.Fatal(err)
	}
	image, err := OwnImage{Name: "ccm", Source: "ccm"}.Open(t.Context(), e, "ccm:v1", t.TempDir())
	if err != nil || must(image.ConfigName()) != must(latest.ConfigName()) {
		t.Errorf("got another image, or %v", err)
	}
}

func TestAnImageForAStrangersArgumentsNeedsAnEntrypoint(t *testing.T) {
	saved := func(entrypoint ...string) string {
		return writeFile(t, inDockerFormat(t, map[string]v1.Image{"ccm": imageFor("linux/amd64", entrypoint...)}))
	}
	e := engineWith(t, "")
	for source, hasOne := range map[string]bool{"ccm": true, "bare": false, saved("/ccm"): true, saved(): false} {
		own := OwnImage{Name: "ccm", Source: source}
		if err := own.CheckContent(t.Context(), e, "ccm"); err != nil {
			t.Errorf("%s is refused for the user's own manifests: %v", source, err)
		}
		own.NeedsEntrypoint = true
		err := own.CheckContent(t.Context(), e, "ccm")
		isRefused := err != nil && strings.Contains(err.Error(), "no ENTRYPOINT")
		if isRefused == hasOne {
			t.Errorf("%s gives %v", source, err)
		}
	}
}
