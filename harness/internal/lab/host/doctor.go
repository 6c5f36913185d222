package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

// Finding is the outcome of one check of the machine.
type Finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// CheckAll checks all that a run needs.
func CheckAll(ctx context.Context, nodeImage string) []Finding {
	var findings []Finding
	add := func(name, detail string, err error) {
		if err != nil {
			detail = err.Error()
		}
		findings = append(findings, Finding{Name: name, OK: err == nil, Detail: detail})
	}

	e, err := engine.Detect(ctx)
	add("engine", fmt.Sprintf("%s %s, %s", e.Name, e.Version, e.Architecture), err)
	const largestScenario = 4
	add("disk", "there is room for the largest scenario", CheckSpace(e, largestScenario))
	if err == nil {
		detail, err := InotifyOf(e).check(largestScenario)
		add("inotify", detail, err)
	}
	if e.Rootless != nil {
		add("rootless", "it has cgroup v2, its controllers and enough user ids", checkRootless(*e.Rootless))
		add("modules", "none has to be loaded for it", checkModules(os.DirFS("/"), e.Kernel))
	}

	if shipped := build.Shipped(cmp.Or(e.Architecture, runtime.GOARCH)); shipped != "" {
		add("stand-ins", shipped, nil)
	} else {
		goProgram, err := exec.LookPath("go")
		if err != nil {
			err = errors.New("the stand-ins are built with Go, which is not on the PATH: install it")
		}
		add("go", goProgram, err)
		source, err := build.Source(ctx)
		add("source", source, err)
	}

	choice := build.ChooseNodeImage(e, nodeImage)
	if choice == build.Offline {
		add("node image", "the offline image can be built here", build.CanBuildOffline())
	} else {
		add("node image", choice+", pulled on first use", nil)
	}
	return findings
}
