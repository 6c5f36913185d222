// Package ready says whether an object works, from its own status. Each error says what it lacks.
package ready

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	cloudproviderapi "k8s.io/cloud-provider/api"
	"k8s.io/utils/ptr"
)

// Node wants a node that a CCM has initialised.
func Node(node *corev1.Node) error {
	switch {
	case IsTainted(node):
		return fmt.Errorf("node %s has the taint %s", node.Name, cloudproviderapi.TaintExternalCloudProvider)
	case node.Spec.ProviderID == "":
		return fmt.Errorf("node %s has no providerID", node.Name)
	}
	return nil
}

// IsTainted reports whether a node waits for a CCM.
func IsTainted(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == cloudproviderapi.TaintExternalCloudProvider })
}

// Object wants a workload fully rolled out and Ready, a Job complete, or a Service with an address.
// No pods out of no pods is not Ready.
func Object(o metav1.Object) error {
	if o.GetDeletionTimestamp() != nil {
		return errors.New("is being deleted")
	}
	switch o := o.(type) {
	case *appsv1.Deployment:
		return deploymentRolledOut(o)
	case *appsv1.StatefulSet:
		return statefulSetRolledOut(o)
	case *appsv1.ReplicaSet:
		return replicaSetReady(o)
	case *appsv1.DaemonSet:
		return daemonSetRolledOut(o)
	case *batchv1.Job:
		return complete(o)
	case *corev1.Pod:
		isReady := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue }
		if o.Status.Phase != corev1.PodSucceeded && !slices.ContainsFunc(o.Status.Conditions, isReady) {
			return fmt.Errorf("is %s and not Ready", cmp.Or(o.Status.Phase, corev1.PodPending))
		}
	case *corev1.Service:
		hasAddress := func(ingress corev1.LoadBalancerIngress) bool { return ingress.IP+ingress.Hostname != "" }
		if o.Spec.Type != corev1.ServiceTypeLoadBalancer {
			return fmt.Errorf("is of type %s, and only a LoadBalancer gets an address", o.Spec.Type)
		} else if !slices.ContainsFunc(o.Status.LoadBalancer.Ingress, hasAddress) {
			return errors.New("has no load balancer address")
		}
	}
	return nil
}

// Wanted is the number of replicas that an object asks for, or 1 for a kind that has none.
func Wanted(o metav1.Object) int32 {
	switch o := o.(type) {
	case *appsv1.Deployment:
		return ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.StatefulSet:
		return ptr.Deref(o.Spec.Replicas, 1)
	}
	return 1
}

// ErrJobFailed means that a Job has given up.
var ErrJobFailed = errors.New("has failed")

func complete(job *batchv1.Job) error {
	for _, condition := range job.Status.Conditions {
		switch {
		case condition.Status != corev1.ConditionTrue:
		case condition.Type == batchv1.JobComplete:
			return nil
		case condition.Type == batchv1.JobFailed:
			return fmt.Errorf("%w: %s", ErrJobFailed, cmp.Or(condition.Message, condition.Reason))
		}
	}
	return errors.New("is not complete")
}

// Steady tells whether a state has held for long enough.
type Steady struct {
	For time.Duration

	since time.Time
	runs  string
}

// Reset forgets how long the state has held.
func (s *Steady) Reset() { s.since = time.Time{} }

// Holds notes that the state holds now with these pods. A restart or a new pod starts the time anew.
func (s *Steady) Holds(now time.Time, pods []*corev1.Pod) bool {
	var runs []string
	for _, pod := range pods {
		for _, status := range pod.Status.ContainerStatuses {
			runs = append(runs, fmt.Sprint(pod.UID, status.Name, status.RestartCount))
		}
	}
	slices.Sort(runs)
	if all := strings.Join(runs, " "); s.since.IsZero() || all != s.runs {
		s.since, s.runs = now, all
	}
	return now.Sub(s.since) >= s.For
}
