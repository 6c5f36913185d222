package machine

import (
	"errors"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/engine"
)

func TestAFullDiskIsNamed(t *testing.T) {
	folder := t.TempDir()
	if err := wantSpace(folder, 1); err != nil {
		t.Error(err)
	}
	if err := wantSpace(folder, 1<<60); err == nil || !strings.HasPrefix(err.Error(), "the disk is full: "+folder) {
		t.Errorf("got %v", err)
	}
}

func TestAnEnginesErrorIsLedByItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"write /var/lib/x: no space left on device":                 "the disk is full",
		"Bind for 127.0.0.1:6443 failed: port is already allocated": "a port that the cluster needs is in use",
		"something else": "something else",
	} {
		if got := Explain(errors.New(text)).Error(); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, text) {
			t.Errorf("got %q, want %q first", got, want)
		}
	}
}

func TestClustersAtATimeFollowWhatIsScarcest(t *testing.T) {
	const gibibyte = 1 << 30
	for name, test := range map[string]struct {
		cores  int
		memory int64
		want   int
	}{
		"few cores":                   {2, 64 * gibibyte, 2},
		"little memory":               {16, 6 * gibibyte, 3},
		"a byte less":                 {16, 6*gibibyte - 1, 2},
		"plenty of both":              {64, 256 * gibibyte, 4},
		"too little for one":          {8, gibibyte, 1},
		"an engine that does not say": {0, 0, 1},
	} {
		if got := ClustersAtATime(engine.Engine{Cores: test.cores, Memory: test.memory}); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
