package cli_test

import (
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// verdictsAre runs each command that judges the whole cluster.
func (lab fixLab) verdictsAre(status int, phrases ...string) {
	lab.t.Helper()
	for _, args := range [][]string{{"diagnose"}, {"wait", "--stable-for", "0s"}} {
		p := lab.repro(args...)
		lab.check(p.Start())
		p.exits(status, phrases...)
	}
}

func TestAClusterWhoseCCMAKilledFixDeletedIsNotHealthy(t *testing.T) {
	lab := newFixLab(t)
	lab.killHalfway(applyFix...)
	record := lab.files("*.unfinished")[0]
	lab.verdictsAre(1, "broken", fixedPod.String(), "repro fix --kubeconfig="+lab.kubeconfig)
	page := lab.repro("diagnose", "-o", "html")
	lab.check(page.Start())
	page.exits(1, "has not created it again")
	if strings.Contains(page.stdout.String(), "fails on warnings") {
		t.Error("the page blames warnings")
	}

	other := lab.withNewCluster()
	other.api.Remove(fixedPod)
	other.verdictsAre(0, "healthy")

	lab.check(os.Remove(record))
	lab.verdictsAre(0, "healthy")
}

func TestAKilledFixIsOnlyMentionedOnceAnotherCCMWorks(t *testing.T) {
	lab := newFixLab(t)
	lab.killHalfway(applyFix...)
	ready := []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	lab.api.Add(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: fixedPod.Namespace, Name: "new-cloud-controller-manager"},
		Spec:       corev1.PodSpec{NodeName: "node-1", Containers: []corev1.Container{{Name: "ccm"}}},
		Status:     corev1.PodStatus{Phase: corev1.PodRunning, Conditions: ready},
	})
	lab.verdictsAre(0, "healthy", fixedPod.String(), ".unfinished")
}
