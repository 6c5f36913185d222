package chartvalues_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
)

func TestASearchShowsProgressUntilItGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lines []string
		ctx, stop := chartvalues.StartClock(t.Context(), 12*time.Second, func(line string) { lines = append(lines, line) })
		<-ctx.Done()
		stop()
		want := []string{
			"rendering the chart to find the values that make the fix",
			"still looking for values, after 5s of at most 12s",
			"still looking for values, after 10s of at most 12s",
		}
		if cause := context.Cause(ctx); !slices.Equal(lines, want) || !strings.Contains(cause.Error(), "has given up") {
			t.Errorf("got %q, and then %v", lines, cause)
		}
	})
}
