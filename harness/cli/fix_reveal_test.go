package cli_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

func TestAFixThatOnlyRevealsEndsOnACauseThatMayHeal(t *testing.T) {
	env := newFixEnv(t)
	env.api.LogsAreOutOfReach = true
	env.api.Edit(fixedPod, func(o client.Object) { object.PodSpec(o).TerminationGracePeriodSeconds = new(int64(0)) })
	crashing := env.api.Get(fixedPod).(*corev1.Pod).Status
	crashing.ContainerStatuses[0].State.Terminated.Message = "F0102 15:04:05.000000 1 main.go:1] the zork is out of tune"
	env.api.Admit = func(o client.Object) error {
		o.(*corev1.Pod).Status = crashing
		return nil
	}
	// The test would run out of time before this time-out.
	env.start("--apply", "--yes", "--timeout", "1h").expectExit(1, "FallbackToLogsOnError", "repairs nothing", "the zork is out of tune")
}
