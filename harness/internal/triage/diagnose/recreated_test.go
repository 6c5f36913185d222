package diagnose_test

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

func TestTheLogOfAnEarlierJobsPodDecidesNothing(t *testing.T) {
	for podsOwner, want := range map[types.UID]string{"present": "broken: unknown-flag", "earlier": "converging"} {
		s := fixtures.Load(t, "unknown-flag.1")
		job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: ccmName, UID: "present"}}
		job.Spec.Template.Spec = *ccmSpec(s)
		s.Jobs, s.Deployments, s.ReplicaSets = []*batchv1.Job{job}, nil, nil
		ccmPod(s).OwnerReferences = []metav1.OwnerReference{{Kind: object.Job, Name: ccmName, UID: podsOwner, Controller: new(true)}}
		expect(t, diagnose.Run(s), want)
	}
}
