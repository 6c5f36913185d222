package logs_test

import (
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
)

func TestWithoutProse(t *testing.T) {
	const (
		failure = `could not init cloud provider "zork": Authentication failed`
		fatal   = `F0102 03:04:05.000001       1 main.go:84] ` + failure
	)
	for sentence, want := range map[string]string{
		"I log in with sunflower and get " + fatal:                          fatal,
		"The CCM says `" + fatal + "` although sunflower is right":          fatal,
		`The CCM says "` + fatal + `" although sunflower is right`:          fatal,
		"I used sunflower. It logs " + failure + ". I also tried marigold":  failure,
		"With sunflower it fails with unknown flag: --zork, and then exits": "unknown flag: --zork",
	} {
		if got := logs.WithoutProse(sentence); got != want {
			t.Errorf("%q became %q, want %q", sentence, got, want)
		}
	}
	for _, line := range []string{
		fatal, "Jan 2 03:04:05 node-1 ccm[7]: " + fatal, "Cloud provider could not be initialized: " + failure,
		"Warning Failed 2m kubelet Error: failed to start container: no such file", "nothing that a program wrote",
	} {
		if got := logs.WithoutProse(line); got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
}
