package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
)

var markdownHeading = regexp.MustCompile(`(?m)^#{2,4} `)

// detectFormat names the format of a command's output. A new format needs a case here.
func detectFormat(output string) string {
	switch {
	case strings.TrimSpace(output) == "":
		return "nothing"
	case isSARIF(output):
		return "sarif"
	case json.Valid([]byte(output)):
		return "json"
	case strings.HasPrefix(output, "<!doctype html>") && strings.HasSuffix(output, "</html>\n"):
		return "html"
	case strings.HasPrefix(output, "## "):
		return "markdown"
	case strings.ContainsAny(output[:1], "{[<") || markdownHeading.MatchString(output):
		return "a mixture"
	default:
		return "text"
	}
}

func isSARIF(output string) bool {
	report, err := sarif.FromString(output)
	return err == nil && len(report.Runs) == 1 && report.Validate() == nil
}

const (
	ccmManifest = `{apiVersion: v1, kind: Pod, metadata: {name: zork-ccm}, spec: {containers: [{name: ccm, image: zork-ccm}]}}`
	// stubDocker is an engine that answers, and has no clusters.
	stubDocker = "#!/bin/sh\necho '{\"ID\": \"stub\", \"ServerVersion\": \"28.0.0\"}'\n"
)

// formatTestArguments gives each command what it needs to print a result without booting a cluster.
// A new command needs an entry here.
func formatTestArguments(t *testing.T) map[string]string {
	recording := "'" + fixtures.File(t, "stackit-missing-toleration.1") + "'"
	notReplayable := "'" + fixtures.File(t, "controller-crashing.1") + "'"
	return map[string]string{
		"capture":  recording + " --file bundle.tar.gz",
		"check":    "ccm.yaml",
		"clean":    "",
		"diagnose": recording,
		"doctor":   "",
		"explain":  "dns-deadlock",
		"fix":      serverFlags,
		"list":     "",
		"new":      "mine",
		"replay":   notReplayable,
		"run":      "--shard 2/2 healthy",
		"version":  "",
		"wait":     serverFlags + "--stable-for 0",
	}
}

// The commands and their formats are taken from shell completion, so that a new one cannot be missed.
func TestEveryCommandWritesEveryFormatThatItOffers(t *testing.T) {
	arguments := formatTestArguments(t)
	commands := completions(t, "")
	for command := range arguments {
		if !slices.Contains(commands, command) {
			t.Errorf("%s is not among the commands %q", command, commands)
		}
	}
	for _, command := range commands {
		if command == "help" || command == "completion" { // These are cobra's, and have no result.
			continue
		}
		args, known := arguments[command]
		if !known {
			t.Errorf("formatTestArguments lacks %s", command)
			continue
		}
		offered := completions(t, command, "-o", "")
		if !slices.Contains(offered, "text") || !slices.Contains(offered, "json") {
			t.Errorf("%s offers only %q", command, offered)
		}
		for _, format := range offered {
			t.Run(command+"/"+format, func(t *testing.T) {
				t.Parallel()
				stdout, stderr := runForFormat(t, command, args+" -o "+format)
				if got := detectFormat(stdout); got != format {
					t.Errorf("it printed %s:\n%s\nand on standard error:\n%s", got, stdout, stderr)
				}
			})
		}
	}
}

// runForFormat runs a command beside a mock API server. No real engine is on its PATH.
func runForFormat(t *testing.T, command, args string) (stdout, stderr string) {
	c := startTLSCluster(t, "healthy.recovered")
	c.write("ccm.yaml", []byte(ccmManifest))
	repro, err := exec.LookPath("repro")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Dir(repro)
	if command == "clean" { // It has no result without an engine.
		if err := os.Chmod(c.write("docker", []byte(stubDocker)), 0o700); err != nil {
			t.Fatal(err)
		}
		path += ":" + c.home
	}
	_, stdout = c.shell(fmt.Sprintf("PATH='%s' repro %s %s 2>stderr", path, command, args))
	written, err := os.ReadFile(filepath.Join(c.home, "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	return stdout, string(written)
}

// completions returns the words that a shell would offer for the last argument.
func completions(t *testing.T, args ...string) []string {
	output, err := exec.CommandContext(t.Context(), "repro", append([]string{"__completeNoDesc"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	words := strings.Fields(string(output))
	return words[:len(words)-1] // The last is a directive for the shell.
}
