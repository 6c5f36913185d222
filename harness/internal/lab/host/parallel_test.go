package host

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

var (
	linuxDefaults = Inotify{Instances: 128, Watches: 8192}
	raised        = Inotify{Instances: 512, Watches: 524288}
)

func TestCapacityFollowsWhatIsScarcest(t *testing.T) {
	const gibibyte = 1 << 30
	for name, test := range map[string]struct {
		cores  int
		memory int64
		limits Inotify
		want   Capacity
	}{
		"few cores":                   {2, 64 * gibibyte, raised, Capacity{2, 6}},
		"little memory":               {16, 6 * gibibyte, raised, Capacity{3, 6}},
		"a byte less":                 {16, 6*gibibyte - 1, raised, Capacity{2, 6}},
		"plenty of all":               {64, 256 * gibibyte, raised, Capacity{4, 6}},
		"too little for one":          {8, gibibyte, raised, Capacity{1, 6}},
		"an engine that does not say": {0, 0, linuxDefaults, Capacity{1, 4}},
		"Linux's inotify limits":      {64, 256 * gibibyte, linuxDefaults, Capacity{1, 4}},
		"twice those instances":       {64, 256 * gibibyte, Inotify{Instances: 256, Watches: 8192}, Capacity{3, 6}},
		"just two clusters":           {64, 256 * gibibyte, Inotify{Instances: 144, Watches: 8192}, Capacity{2, 2}},
		"few watches":                 {64, 256 * gibibyte, Inotify{Instances: 512, Watches: 1024}, Capacity{2, 2}},
		"too few instances for one":   {64, 256 * gibibyte, Inotify{Instances: 32, Watches: 8192}, Capacity{1, 1}},
	} {
		got := CapacityOf(engine.Engine{Cores: test.cores, Memory: test.memory}, test.limits)
		if got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestThisMachinesLimitsCountOnlyForAnEngineOnItsKernel(t *testing.T) {
	sysctl := fstest.MapFS{
		"kernel/osrelease":              {Data: []byte("6.12.1\n")},
		"fs/inotify/max_user_instances": {Data: []byte("512\n")},
		"fs/inotify/max_user_watches":   {Data: []byte("524288\n")},
	}
	assumed := Inotify{Instances: 128, Watches: 8192, Assumed: true}
	if got := readInotify(sysctl, "6.12.1"); got != raised {
		t.Errorf("on this kernel: got %+v", got)
	}
	if got := readInotify(sysctl, "6.10.14-linuxkit"); got != assumed {
		t.Errorf("in a virtual machine: got %+v", got)
	}
	if got := readInotify(fstest.MapFS{}, "6.12.1"); got != assumed {
		t.Errorf("on another system: got %+v", got)
	}
}

func TestDoctorSaysWhatTheInotifyLimitsAllow(t *testing.T) {
	for limits, want := range map[Inotify]string{
		raised:                          "512 instances and 524288 watches are enough <nil>",
		linuxDefaults:                   "allow fewer clusters side by side; for more: sudo sysctl",
		{Instances: 127, Watches: 8192}: "are too few for a cluster of 4 nodes: sudo sysctl",
		{Instances: 512, Watches: 1024}: "are too few for a cluster of 4 nodes: sudo sysctl",
		{Assumed: true}:                 "taken to be Linux's defaults <nil>",
	} {
		if got := fmt.Sprintln(limits.check(4)); !strings.Contains(got, want) {
			t.Errorf("%+v: got %q, want %q", limits, got, want)
		}
	}
}
