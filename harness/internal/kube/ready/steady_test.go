package ready_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
)

func running(uid types.UID, restarts int32) *corev1.Pod {
	p := &corev1.Pod{}
	p.UID = uid
	p.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "ccm", RestartCount: restarts}}
	return p
}

func TestSteady(t *testing.T) {
	const period = 2 * time.Second
	start := time.Unix(1000, 0)
	a := running("a", 3)
	b := running("b", 0)
	for name, test := range map[string]struct {
		after time.Duration
		pods  []*corev1.Pod
		reset bool
		want  bool
	}{
		"long enough":            {after: period, pods: []*corev1.Pod{a, b}, want: true},
		"in another order":       {after: period, pods: []*corev1.Pod{b, a}, want: true},
		"a moment too soon":      {after: period - time.Nanosecond, pods: []*corev1.Pod{a, b}},
		"a container restarted":  {after: period, pods: []*corev1.Pod{running("a", 4), b}},
		"a pod was replaced":     {after: period, pods: []*corev1.Pod{a, running("c", 0)}},
		"a pod is gone":          {after: period, pods: []*corev1.Pod{a}},
		"it was down in between": {after: period, pods: []*corev1.Pod{a, b}, reset: true},
	} {
		steady := ready.Steady{For: period}
		if steady.Holds(start, []*corev1.Pod{a, b}) {
			t.Errorf("%s: it holds at first sight", name)
		}
		if test.reset {
			steady.Reset()
		}
		if got := steady.Holds(start.Add(test.after), test.pods); got != test.want {
			t.Errorf("%s: got %t, want %t", name, got, test.want)
		}
		if !steady.Holds(start.Add(test.after+period), test.pods) {
			t.Errorf("%s: it does not hold a whole period later", name)
		}
	}
}
