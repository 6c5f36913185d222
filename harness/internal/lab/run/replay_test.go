package run

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

func TestOnlyAnotherErrorIsNoted(t *testing.T) {
	replay := &Replay{Advice: "Try --image.", CompareErrors: func(found cause.Cause) (string, string, bool) {
		return "no network", found.Summary, found.Summary != "no network"
	}}
	compared := func(replayed string, realImages ...string) *OnlyCause {
		result := Result{Replay: replay, RealImages: realImages}
		result.compareErrors(cause.Cause{Summary: replayed})
		return result.OnlyCause()
	}
	got := compared("401")
	if got == nil || got.OriginalError != "no network" || got.ReplayedError != "401" || !strings.Contains(got.Advice, "--image") {
		t.Errorf("with a stand-in: got %+v", got)
	}
	if got := compared("401", "example.test/ccm:v1"); got == nil || got.Advice != "" {
		t.Errorf("with the real program: got %+v", got)
	}
	if got := compared("no network"); got != nil {
		t.Errorf("with the same error: got %+v", got)
	}
}
