package cli_test

import (
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// expectVerdicts runs each command that judges the whole cluster.
func (env fixEnv) expectVerdicts(status int, phrases ...string) {
	env.t.Helper()
	for _, args := range [][]string{{"diagnose"}, {"wait", "--stable-for", "0s"}} {
		p := env.repro(args...)
		env.check(p.Start())
		p.expectExit(status, phrases...)
	}
}

func TestAClusterWhoseCCMAKilledFixDeletedIsNotHealthy(t *testing.T) {
	env := newFixEnv(t)
	env.killHalfway(applyFix...)
	record := env.files("*.unfinished")[0]
	env.expectVerdicts(1, "broken", fixedPod.String(), "repro fix --kubeconfig="+env.kubeconfig)
	page := env.repro("diagnose", "-o", "html")
	env.check(page.Start())
	page.expectExit(1, "has not created it again")
	if strings.Contains(page.stdout.String(), "fails on warnings") {
		t.Error("the page blames warnings")
	}

	other := env.withNewCluster()
	other.api.Remove(fixedPod)
	other.expectVerdicts(0, "healthy")

	env.check(os.Remove(record))
	env.expectVerdicts(0, "healthy")
}

func TestAKilledFixIsOnlyMentionedOnceAnotherCCMWorks(t *testing.T) {
	env := newFixEnv(t)
	env.killHalfway(applyFix...)
	ready := []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	env.api.Add(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: fixedPod.Namespace, Name: "new-cloud-controller-manager"},
		Spec:       corev1.PodSpec{NodeName: "node-1", Containers: []corev1.Container{{Name: "ccm"}}},
		Status:     corev1.PodStatus{Phase: corev1.PodRunning, Conditions: ready},
	})
	env.expectVerdicts(0, "healthy", fixedPod.String(), ".unfinished")
}
