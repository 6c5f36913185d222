package ready_test

import (
	"errors"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
)

// expectError takes an empty text for no error.
func expectError(t *testing.T, name string, err error, want string) {
	t.Helper()
	got := ""
	if err != nil {
		got = err.Error()
	}
	if got != want {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestNode(t *testing.T) {
	const uninitialized = "node.cloudprovider.kubernetes.io/uninitialized"
	for name, test := range map[string]struct{ taint, providerID, want string }{
		"initialised":               {"", "zork://1", ""},
		"with another taint":        {"node.cloudprovider.kubernetes.io/shutdown", "zork://1", ""},
		"tainted":                   {uninitialized, "", "node a has the taint " + uninitialized},
		"tainted with a providerID": {uninitialized, "zork://1", "node a has the taint " + uninitialized},
		"taint removed by hand":     {"", "", "node a has no providerID"},
	} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Spec: corev1.NodeSpec{ProviderID: test.providerID}}
		if test.taint != "" {
			node.Spec.Taints = []corev1.Taint{{Key: test.taint, Effect: corev1.TaintEffectNoSchedule}}
		}
		expectError(t, name, ready.Node(node), test.want)
	}
}

func pod(phase corev1.PodPhase, condition corev1.PodConditionType, status corev1.ConditionStatus) *corev1.Pod {
	return &corev1.Pod{Status: corev1.PodStatus{Phase: phase, Conditions: []corev1.PodCondition{{Type: condition, Status: status}}}}
}

func job(conditions ...batchv1.JobCondition) *batchv1.Job {
	return &batchv1.Job{Status: batchv1.JobStatus{Conditions: conditions}}
}

func service(serviceType corev1.ServiceType, ingress ...corev1.LoadBalancerIngress) *corev1.Service {
	s := &corev1.Service{Spec: corev1.ServiceSpec{Type: serviceType}}
	s.Status.LoadBalancer.Ingress = ingress
	return s
}

func replicaSet(wanted, available int32) *appsv1.ReplicaSet {
	return &appsv1.ReplicaSet{
		Spec:   appsv1.ReplicaSetSpec{Replicas: &wanted},
		Status: appsv1.ReplicaSetStatus{Replicas: wanted, ReadyReplicas: wanted, AvailableReplicas: available},
	}
}

func deleted(o metav1.Object) metav1.Object {
	o.SetDeletionTimestamp(&metav1.Time{})
	return o
}

func TestObject(t *testing.T) {
	complete := batchv1.JobCondition{Type: batchv1.JobComplete, Status: "True"}
	notComplete := batchv1.JobCondition{Type: batchv1.JobComplete, Status: "False"}
	suspended := batchv1.JobCondition{Type: batchv1.JobSuspended, Status: "True"}
	failed := batchv1.JobCondition{Type: batchv1.JobFailed, Status: "True", Reason: "BackoffLimitExceeded"}
	explained := batchv1.JobCondition{Type: batchv1.JobFailed, Status: "True", Reason: "DeadlineExceeded", Message: "too slow"}
	byIP := corev1.LoadBalancerIngress{IP: "192.0.2.1"}
	byName := corev1.LoadBalancerIngress{Hostname: "lb.example"}
	for name, test := range map[string]struct {
		object metav1.Object
		want   string
	}{
		"Pod, Ready":          {pod("Running", "Ready", "True"), ""},
		"Pod, succeeded":      {pod("Succeeded", "Ready", "False"), ""},
		"Pod, not Ready":      {pod("Running", "Ready", "False"), "is Running and not Ready"},
		"Pod, only scheduled": {pod("Pending", "PodScheduled", "True"), "is Pending and not Ready"},
		"Pod, failed":         {pod("Failed", "Ready", "False"), "is Failed and not Ready"},
		"Pod, with no status": {&corev1.Pod{}, "is Pending and not Ready"},
		"Pod, being deleted":  {deleted(pod("Running", "Ready", "True")), "is being deleted"},

		"Job, complete":              {job(complete), ""},
		"Job, running":               {job(), "is not complete"},
		"Job, a condition is false":  {job(notComplete), "is not complete"},
		"Job, suspended":             {job(suspended), "is not complete"},
		"Job, failed":                {job(notComplete, failed), "has failed: BackoffLimitExceeded"},
		"Job, failed with a message": {job(explained), "has failed: too slow"},

		"Service with an IP":          {service("LoadBalancer", byIP), ""},
		"Service with a host name":    {service("LoadBalancer", byName), ""},
		"Service, pending":            {service("LoadBalancer"), "has no load balancer address"},
		"Service with an empty entry": {service("LoadBalancer", corev1.LoadBalancerIngress{}), "has no load balancer address"},
		"Service of another type":     {service("NodePort", byIP), "is of type NodePort, and only a LoadBalancer gets an address"},

		"ReplicaSet, Ready":            {replicaSet(2, 2), ""},
		"ReplicaSet, half available":   {replicaSet(2, 1), "has 1 of 2 pods Ready"},
		"ReplicaSet of no pods":        {replicaSet(0, 0), "wants no pods"},
		"ReplicaSet, not yet observed": {edited(replicaSet(2, 2)), ready.ErrNotObserved.Error()},

		"Deployment, being deleted":   {deleted(deployment(pods{2, 2, 2, 2})), "is being deleted"},
		"DaemonSet, not yet observed": {edited(daemonSet("RollingUpdate", pods{2, 2, 2, 2})), ready.ErrNotObserved.Error()},
		"a kind without a status":     {&corev1.ConfigMap{}, ""},
	} {
		expectError(t, name, ready.Object(test.object), test.want)
	}
}

func pastDeadline(d *appsv1.Deployment) *appsv1.Deployment {
	d.Status.Conditions = []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Reason: "ProgressDeadlineExceeded"}}
	return d
}

func TestErrorsThatCallersTellApart(t *testing.T) {
	all := []error{ready.ErrJobFailed, ready.ErrDeadlineExceeded, ready.ErrOnDelete, ready.ErrNotObserved}
	for name, test := range map[string]struct {
		object metav1.Object
		want   error
	}{
		"a failed Job":             {job(batchv1.JobCondition{Type: batchv1.JobFailed, Status: "True"}), ready.ErrJobFailed},
		"a running Job":            {job(), nil},
		"past the deadline":        {pastDeadline(deployment(pods{2, 2, 2, 1})), ready.ErrDeadlineExceeded},
		"done after the deadline":  {pastDeadline(deployment(pods{2, 2, 2, 2})), nil},
		"within the deadline":      {deployment(pods{2, 2, 2, 1}), nil},
		"edited past the deadline": {edited(pastDeadline(deployment(pods{2, 2, 2, 1}))), ready.ErrNotObserved},
		"OnDelete with old pods":   {daemonSet("OnDelete", pods{2, 2, 1, 2}), ready.ErrOnDelete},
	} {
		err := ready.Object(test.object)
		for _, sentinel := range all {
			if errors.Is(err, sentinel) != errors.Is(test.want, sentinel) {
				t.Errorf("%s: got %v, want %v", name, err, test.want)
			}
		}
	}
}

func TestWanted(t *testing.T) {
	for name, test := range map[string]struct {
		object metav1.Object
		want   int32
	}{
		"Deployment":                {deployment(pods{wanted: 3}), 3},
		"Deployment scaled to zero": {deployment(pods{}), 0},
		"Deployment by default":     {&appsv1.Deployment{}, 1},
		"StatefulSet":               {statefulSet("RollingUpdate", pods{wanted: 2}), 2},
		"StatefulSet by default":    {&appsv1.StatefulSet{}, 1},
		"DaemonSet":                 {daemonSet("RollingUpdate", pods{}), 1},
		"Job":                       {job(), 1},
	} {
		if got := ready.Wanted(test.object); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
