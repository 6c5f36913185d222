package remedy_test

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

func TestScaleUpRestoresTheRecordedCountOnRequest(t *testing.T) {
	const revision, desired = "deployment.kubernetes.io/revision", "deployment.kubernetes.io/desired-replicas"
	for name, test := range map[string]struct {
		event, applied, earlier string
		want                    int32
	}{
		"no record":         {want: 1},
		"an event":          {event: "Scaled down replica set ccm-2 from 3 to 0", applied: "2", want: 3},
		"an older wording":  {event: "Scaled down replica set ccm-2 to 0 from 3", want: 3},
		"a rollout's event": {event: "Scaled down replica set ccm-1 from 3 to 0", want: 1},
		"kubectl apply":     {applied: "2", earlier: "4", want: 2},
		"applied with zero": {applied: "0", earlier: "4", want: 4},
	} {
		t.Run(name, func(t *testing.T) {
			d := deployment("containers: [{name: ccm, image: cloud-controller-manager, args: [--cloud-provider=example]}]")
			d.UID = "the-ccm"
			d.Spec.Replicas = new(int32(0))
			applied := `{"spec": {"replicas": ` + test.applied + `}}`
			d.Annotations = map[string]string{revision: "2", corev1.LastAppliedConfigAnnotation: applied}
			setOf := func(number, count string) client.Object {
				return &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{
					Namespace: d.Namespace, Name: "ccm-" + number, Annotations: map[string]string{revision: number, desired: count},
					OwnerReferences: []metav1.OwnerReference{{UID: d.UID, Controller: new(true)}},
				}}
			}
			event := &corev1.Event{ObjectMeta: d.ObjectMeta, InvolvedObject: corev1.ObjectReference{UID: d.UID}, Message: test.event}
			c := clusterWith(d, setOf("1", test.earlier), setOf("2", "0"), event)
			s := fixtures.Load(t, "ccm-not-installed.1")
			s.Add(d)
			found, _ := diagnose.Run(s).FirstError()

			p := must(remedy.Make(t.Context(), c, found, remedy.Inputs{}))
			if best := must(p.Choose("")); best.ID != cause.Manual {
				t.Errorf("%s is chosen unasked", best.ID)
			}
			undo := apply(t, c, must(p.Choose(cause.ScaleUp)))
			if got := *getCCM(t, c).Spec.Replicas; got != test.want {
				t.Errorf("it has %d replicas, want %d", got, test.want)
			}
			revert(t, c, undo)
			if got := *getCCM(t, c).Spec.Replicas; got != 0 {
				t.Errorf("the undo leaves %d replicas", got)
			}
		})
	}
}
