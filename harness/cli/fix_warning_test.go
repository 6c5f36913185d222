package cli_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

func TestAWarningIsFixedOnlyOnRequest(t *testing.T) {
	env := newFixEnv(t)
	env.api.Edit(fixedPod, func(o client.Object) { object.PodSpec(o).TerminationGracePeriodSeconds = new(int64(0)) })
	replica := env.api.Get(fixedPod).(*corev1.Pod)
	replica.Name += "-2"
	env.check(env.api.Admit(replica)) // That makes it Ready.
	env.api.Add(replica)

	diagnosis := env.repro("diagnose")
	env.check(diagnosis.Start())
	diagnosis.expectExit(0, "unknown-cloud-provider", "repro fix --kubeconfig")
	env.start("--provider", "zork").expectExit(0, "(warning)", "repro fix --apply --fix set-provider --provider=zork")
	env.start(applyFix...).expectExit(0, "nothing was changed", "needs --fix set-provider")
	env.start("--apply", "--yes", "--fix", "roll-back").expectExit(0, "no warning has the fix roll-back")
	if writes := env.api.Writes(); len(writes) > 0 {
		t.Fatalf("it wrote %q", writes)
	}
	env.start(append([]string{"--fix", "set-provider"}, applyFix...)...).wait("to revert")
	env.expectPod("zork")
}
