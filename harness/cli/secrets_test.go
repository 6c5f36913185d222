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
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// Each case puts a secret in every place at once and runs the command seven times, so a few are enough.
func TestNoSecretComesOut(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")), flag.Set("rapid.checks", "8")); err != nil {
		t.Fatal(err)
	}
	// In these a report quotes an event, a log or a diff, where a secret could show.
	recordings := []string{
		"harvester-cloud-config",
		"cloud-config-invalid",
		"controller-crashing",
		"unknown-flag",
		"dns-deadlock",
		"stackit-node-controller-disabled",
	}
	formats := completions(t, "diagnose", "-o", "")
	if len(formats) == 0 {
		t.Fatal("diagnose offers no format")
	}
	rapid.Check(t, func(r *rapid.T) {
		read := func(inputs ...string) *snapshot.Snapshot {
			s, err := input.Read(t.Context(), inputs, nil, workloads.Suspects())
			if err != nil {
				r.Fatal(err)
			}
			return s
		}
		s := fixtures.Load(t, rapid.SampledFrom(recordings).Draw(r, "recording")+".1")
		want := string(diagnose.Run(s).Causes[0].ID)
		g := newSecretGenerator(rapid.Uint64().Draw(r, "seed"))
		folder := t.TempDir()
		saved := filepath.Join(folder, "cluster.json.gz")
		configs := filepath.Join(folder, "configs.json")
		bundle := filepath.Join(folder, "bundle.tar.gz")
		pasted := filepath.Join(folder, "issue.md")
		paste := g.issueText()
		message, accounts := g.accounts()
		for _, event := range s.Events {
			event.Message += message
		}
		configObjects := g.addToSnapshot(s)
		if err := errors.Join(os.WriteFile(pasted, paste, 0o600), os.WriteFile(configs, configObjects, 0o600), s.Save(saved)); err != nil {
			r.Fatal(err)
		}
		expectNoSecret := func(what string, content []byte, holds string) {
			if !bytes.Contains(content, []byte(holds)) {
				r.Fatalf("%s lacks %q:\n%s", what, holds, content)
			}
			for secret, place := range g.secrets {
				if at := bytes.Index(content, []byte(secret)); at >= 0 {
					r.Fatalf("%s has the secret of %q: %s", what, place, content[max(0, at-100):at+len(secret)])
				}
			}
		}
		repro := func(args ...string) []byte {
			args = append(args, saved, configs, pasted)
			output, _ := exec.CommandContext(t.Context(), "repro", args...).CombinedOutput() // A broken cluster exits 1.
			return output
		}

		s = read(saved, configs, pasted)
		// A reporter's own lines are left out of a bundle, and not redacted.
		s.Lines = slices.DeleteFunc(s.Lines, func(line string) bool { return bytes.Contains(paste, []byte(line)) })
		redact.Snapshot(s)
		redacted, _ := json.Marshal(s)
		expectNoSecret("the redacted snapshot", redacted, redact.Marker)
		if again := redact.Snapshot(s); len(again) > 0 {
			r.Fatalf("a second redaction removed %v", again)
		}
		for _, format := range formats {
			expectNoSecret("diagnose -o "+format, repro("diagnose", "-o", format), want)
		}
		for _, anonymize := range []string{"--anonymize=false", "--anonymize"} {
			expectNoSecret("what capture prints", repro("capture", anonymize, "--file", bundle), want)
			expectNoSecret("the bundle", unpackBundle(r, bundle), want)
		}
		anonymized := unpackBundle(r, bundle)
		for _, account := range accounts {
			if bytes.Contains(anonymized, []byte(account)) {
				r.Fatalf("the anonymized bundle has %s", account)
			}
		}
		if want != "controller-crashing" { // That cannot be replayed.
			expectNoSecret("the exported replay", exportReplay(t, folder), want)
		}
	})
}

// exportReplay returns what 'replay --export' prints and writes of the inputs in a folder.
func exportReplay(t *testing.T, inputs string) []byte {
	if err := os.Remove(filepath.Join(inputs, "bundle.tar.gz")); err != nil {
		t.Fatal(err)
	}
	scenario := filepath.Join(t.TempDir(), "scenario")
	all, err := exec.CommandContext(t.Context(), "repro", "replay", "--dry-run", "--export", scenario, inputs).CombinedOutput()
	files, _ := filepath.Glob(filepath.Join(scenario, "*")) // The pattern is valid.
	if err != nil || len(files) == 0 {
		t.Fatalf("%v: %s", err, all)
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, content...)
	}
	return all
}

func unpackBundle(r *rapid.T, path string) []byte {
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
	secret := newSecretGenerator(1).secret("a flag")
	manifest := `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "zork-ccm"}, "spec": {"template": {"spec": {
		"hostNetwork": true, "dnsPolicy": "Default", "tolerations": [{"operator": "Exists"}],
		"containers": [{"name": "ccm", "image": "example.test/zork-ccm:v1",
			"args": ["--controllers=route", "--token", "` + secret + `"]}]}}}}`
	for _, format := range []string{"text", "json", "markdown", "sarif"} {
		cmd := exec.CommandContext(t.Context(), "repro", "check", "-o", format, "-")
		cmd.Stdin = strings.NewReader(manifest)
		output, _ := cmd.CombinedOutput() // It finds a cause, and exits 1.
		if bytes.Contains(output, []byte(secret)) || !bytes.Contains(output, []byte("put the real value back")) {
			t.Errorf("-o %s:\n%s", format, output)
		}
	}
}
