package cli

import (
	"fmt"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// An exitStatus is the error of a command that has already printed its result, so Main prints nothing more.
type exitStatus int

const (
	// exitFailed means that a scenario failed, or that a cause was found.
	exitFailed exitStatus = 1
	// exitError means that the command could not do its job.
	exitError exitStatus = 2
	// exitNoVerdict means that there is too little evidence, or that the cluster is still converging.
	exitNoVerdict exitStatus = 3
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func statusOf(verdict cause.Verdict) error {
	switch verdict.Status {
	case cause.Healthy:
		return nil
	case cause.Broken:
		return exitFailed
	default:
		return exitNoVerdict
	}
}
