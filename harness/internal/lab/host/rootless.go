package host

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

// userIDsOfNode covers the highest id that a node's files and pods use, which is that of "nobody".
const userIDsOfNode = 65536

// checkRootless says what an engine without root lacks to run kind's nodes.
func checkRootless(granted engine.Rootless) error {
	var problems []error
	missing := slices.DeleteFunc([]string{"cpu", "memory", "pids"}, func(controller string) bool {
		return slices.Contains(granted.Controllers, controller)
	})
	if !granted.CgroupV2 {
		problems = append(problems, errors.New("it needs cgroup v2: boot with systemd.unified_cgroup_hierarchy=1"))
	} else if len(missing) > 0 {
		problems = append(problems, fmt.Errorf("it lacks the cgroup controllers %s: run 'sudo systemctl edit user@.service', "+
			"set Delegate=yes under [Service], and log in again", strings.Join(missing, ", ")))
	}
	if granted.UserIDs > 0 && granted.UserIDs < userIDsOfNode {
		problems = append(problems, fmt.Errorf("it has %d of the %d user ids that a node needs: give your user a range "+
			"in /etc/subuid and /etc/subgid, and run 'podman system migrate'", granted.UserIDs, userIDsOfNode))
	}
	return errors.Join(problems...)
}

// checkModules fails unless the kernel has the NAT table of iptables, since a node without root cannot load its module.
func checkModules(root fs.FS, kernel string) error {
	if _, err := fs.Stat(root, "sys/module/iptable_nat"); err == nil {
		return nil
	}
	loadable, _ := fs.ReadFile(root, "lib/modules/"+kernel+"/modules.dep") // Without it, there is nothing to load.
	if !bytes.Contains(loadable, []byte("/iptable_nat.ko")) {
		return nil
	}
	return errors.New("it cannot load the modules of iptables: sudo modprobe --all iptable_nat ip6table_nat, " +
		"and list both in /etc/modules-load.d")
}
