package wait_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/wait"
)

var (
	kubeProxy = object.Ref{Kind: object.DaemonSet, Namespace: "kube-system", Name: "kube-proxy"}
	database  = object.Ref{Kind: object.StatefulSet, Namespace: "shop", Name: "db"}
)

// addDatabase adds a StatefulSet of three Ready pods, of which one is up to date.
func addDatabase(strategy appsv1.StatefulSetUpdateStrategy) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) {
		s.Add(&appsv1.StatefulSet{
			ObjectMeta: metav1.ObjectMeta{Namespace: database.Namespace, Name: database.Name, Generation: 2},
			Spec: appsv1.StatefulSetSpec{
				Replicas:       new(int32(3)),
				Selector:       &metav1.LabelSelector{MatchLabels: map[string]string{"app": "db"}},
				UpdateStrategy: strategy,
			},
			Status: appsv1.StatefulSetStatus{
				ObservedGeneration: 2, Replicas: 3, ReadyReplicas: 3, UpdatedReplicas: 1,
				CurrentRevision: "db-old", UpdateRevision: "db-new",
			},
		})
	}
}

func outdateKubeProxy(s *snapshot.Snapshot) {
	set := s.Find(kubeProxy).(*appsv1.DaemonSet)
	set.Spec.UpdateStrategy = appsv1.DaemonSetUpdateStrategy{Type: appsv1.OnDeleteDaemonSetStrategyType}
	set.Annotations = map[string]string{appsv1.DeprecatedTemplateGeneration: "2"}
	set.Status.UpdatedNumberScheduled = 0
}

func stallCoreDNS(s *snapshot.Snapshot) {
	status := &s.Find(coreDNS).(*appsv1.Deployment).Status
	status.Replicas++
	status.Conditions = []appsv1.DeploymentCondition{
		{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Reason: "ProgressDeadlineExceeded"},
	}
}

func TestWaitingForARollout(t *testing.T) {
	partitioned := appsv1.StatefulSetUpdateStrategy{
		Type:          appsv1.RollingUpdateStatefulSetStrategyType,
		RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(2))},
	}
	onDelete := appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
	for name, test := range map[string]struct {
		target     object.Ref
		change     func(*snapshot.Snapshot)
		want       cause.Status
		says, next string
	}{
		"a partition that is done": {target: database, change: addDatabase(partitioned), want: cause.Healthy},
		"an OnDelete StatefulSet": {
			target: database, change: addDatabase(onDelete), want: cause.Inconclusive, says: "delete the old pods",
			next: "kubectl get pods -n shop -l 'app=db,controller-revision-hash!=db-new'",
		},
		"an OnDelete DaemonSet": {
			target: kubeProxy, change: outdateKubeProxy, want: cause.Inconclusive, says: "delete the old pods",
			next: "kubectl get pods -n kube-system -l 'k8s-app=kube-proxy,pod-template-generation!=2'",
		},
		"a Deployment past its deadline": {target: coreDNS, change: stallCoreDNS, want: cause.Broken, says: "progress deadline"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := fixtures.Load(t, "healthy.recovered")
			test.change(s)
			_, client := serve(t, s)
			result, err := wait.Wait(t.Context(), client, wait.Options{Targets: []object.Ref{test.target}, Timeout: time.Second})
			if err != nil || result.Status != test.want || !strings.Contains(result.Summary, test.says) {
				t.Errorf("got %s, %q and %v; want %s and %q", result.Status, result.Summary, err, test.want, test.says)
			}
			if test.next != "" && !slices.Contains(result.Next, test.next) {
				t.Errorf("the next commands are %q, without %q", result.Next, test.next)
			}
		})
	}
}
