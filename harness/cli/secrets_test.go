package cli_test

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccm-repro/ccm-repro/harness/internal/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/evidence"
	"github.com/ccm-repro/ccm-repro/harness/internal/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/snapshot"
)

// Each case plants a secret in every place at once and runs the command six times, so a few are enough.
func TestNoPlantedSecretComesOut(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")), flag.Set("rapid.checks", "8")); err != nil {
		t.Fatal(err)
	}
	// In these a report quotes an event, a log or a diff, where a secret could show.
	recordings := []string{"harvester-cloud-config", "cloud-config-invalid", "controller-crashing", "unknown-flag", "dns-deadlock", "stackit-node-controller-disabled"}
	rapid.Check(t, func(r *rapid.T) {
		read := func(inputs ...string) *snapshot.Snapshot {
			s, err := evidence.Read(t.Context(), inputs, nil, diagnose.Suspects())
			if err != nil {
				r.Fatal(err)
			}
			return s
		}
		s := read("../internal/diagnose/testdata/recorded/" + rapid.SampledFrom(recordings).Draw(r, "recording") + ".1.json.gz")
		want := string(diagnose.Run(s).Causes[0].ID)
		p := newPlanter(rapid.Uint64().Draw(r, "seed"))
		folder := t.TempDir()
		saved, configs, bundle := filepath.Join(folder, "cluster.json.gz"), filepath.Join(folder, "configs.json"), filepath.Join(folder, "bundle.tar.gz")
		if err := errors.Join(os.WriteFile(configs, p.plant(s), 0o600), s.Save(saved)); err != nil {
			r.Fatal(err)
		}
		inspect := func(what string, content []byte, holds string) {
			if !bytes.Contains(content, []byte(holds)) {
				r.Fatalf("%s lacks %q:\n%s", what, holds, content)
			}
			for secret, place := range p.places {
				if at := bytes.Index(content, []byte(secret)); at >= 0 {
					r.Fatalf("%s has the secret of %q: %s", what, place, content[max(0, at-100):at+len(secret)])
				}
			}
		}
		repro := func(args ...string) []byte {
			output, _ := exec.CommandContext(t.Context(), "repro", append(args, saved, configs)...).CombinedOutput() // A broken cluster exits 1.
			return output
		}

		s = read(saved, configs)
		redact.Snapshot(s)
		redacted, _ := json.Marshal(s)
		inspect("the redacted snapshot", redacted, redact.Marker)
		if again := redact.Snapshot(s); len(again) > 0 {
			r.Fatalf("a second redaction removed %v", again)
		}
		for _, format := range []string{"text", "json", "markdown", "html"} {
			inspect("diagnose -o "+format, repro("diagnose", "-o", format), want)
		}
		for _, anonymize := range []string{"--anonymize=false", "--anonymize"} {
			inspect("what capture prints", repro("capture", anonymize, "--file", bundle), want)
			inspect("the bundle", unpacked(r, bundle), want)
		}
	})
}

func unpacked(r *rapid.T, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		r.Fatal(err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		r.Fatal(err)
	}
	var all bytes.Buffer
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return all.Bytes()
		} else if err != nil {
			r.Fatal(err)
		}
		all.WriteString(header.Name)
		if _, err := all.ReadFrom(archive); err != nil {
			r.Fatal(err)
		}
	}
}

func TestAPatchOfCheckHoldsNoSecret(t *testing.T) {
	secret := newPlanter(1).secret("a flag")
	manifest := `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "zork-ccm"}, "spec": {"template": {"spec": {
		"hostNetwork": true, "dnsPolicy": "Default", "tolerations": [{"operator": "Exists"}],
		"containers": [{"name": "ccm", "image": "example.test/zork-ccm:v1", "args": ["--controllers=route", "--token", "` + secret + `"]}]}}}}`
	for _, format := range []string{"text", "json", "markdown", "sarif"} {
		cmd := exec.CommandContext(t.Context(), "repro", "check", "-o", format, "-")
		cmd.Stdin = strings.NewReader(manifest)
		output, _ := cmd.CombinedOutput() // It finds a cause, and exits 1.
		if bytes.Contains(output, []byte(secret)) || !bytes.Contains(output, []byte("put the real value back")) {
			t.Errorf("-o %s:\n%s", format, output)
		}
	}
}
