package logs_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
)

func TestOnlyWholeErrorsAreReadFromTheEndOfALog(t *testing.T) {
	const (
		help     = "file is not found.\n\nGlobal flags:\n\n      --help   permission denied\n  -v, --v Level   how much it logs\n"
		rejected = "Error: unknown flag: --port"
		started  = "\nI0102 15:04:05.000000       1 main.go:1] started\n"
	)
	for message, want := range map[string][]string{
		help:                          nil,
		help + "\n" + rejected + "\n": {rejected},
		rejected + "\nUsage:\n      --help   its help\n": {rejected},
		rejected + started: {rejected},
		strings.Repeat("x", 2048-len(started)) + started: nil,
	} {
		var got []string
		for _, entry := range logs.Errors(logs.TerminationLines(message), time.Time{}, func(logs.Entry) bool { return false }) {
			got = append(got, entry.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q, from\n%s", got, want, message)
		}
	}
}
