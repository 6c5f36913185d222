package host

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

func TestWhatARootlessEngineLacksIsNamed(t *testing.T) {
	all := []string{"cpu", "io", "memory", "pids"}
	noCPU := []string{"memory", "pids"}
	for name, test := range map[string]struct {
		granted engine.Rootless
		want    string
	}{
		"all that it needs":        {engine.Rootless{CgroupV2: true, Controllers: all, UserIDs: 65537}, "<nil>"},
		"no word of its user ids":  {engine.Rootless{CgroupV2: true, Controllers: all}, "<nil>"},
		"cgroup v1":                {engine.Rootless{UserIDs: 65537}, "it needs cgroup v2"},
		"older systemd's defaults": {engine.Rootless{CgroupV2: true, Controllers: noCPU}, "it lacks the cgroup controllers cpu: "},
		"no subordinate ids":       {engine.Rootless{CgroupV2: true, Controllers: all, UserIDs: 1}, "it has 1 of the 65536 user ids"},
	} {
		if got := fmt.Sprint(checkRootless(test.granted)); !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %q, want %q first", name, got, test.want)
		}
	}
}

func TestAModuleIsAskedForOnlyIfItIsThereToLoad(t *testing.T) {
	loadable := &fstest.MapFile{Data: []byte("kernel/net/ipv4/netfilter/iptable_nat.ko.xz: kernel/net/netfilter/nf_nat.ko.xz\n")}
	for name, test := range map[string]struct {
		root fstest.MapFS
		ok   bool
	}{
		"loaded":                      {fstest.MapFS{"lib/modules/6.1/modules.dep": loadable, "sys/module/iptable_nat/refcnt": {}}, true},
		"not loaded":                  {fstest.MapFS{"lib/modules/6.1/modules.dep": loadable}, false},
		"built in":                    {fstest.MapFS{"lib/modules/6.1/modules.dep": {}}, true},
		"an engine on another kernel": {fstest.MapFS{"lib/modules/5.4/modules.dep": loadable}, true},
	} {
		if err := checkModules(test.root, "6.1"); (err == nil) != test.ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
