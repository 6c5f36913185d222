// Package ready says whether an object works, from its own status. Each error says what is missing.
package ready

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	cloudproviderapi "k8s.io/cloud-provider/api"
	"k8s.io/utils/ptr"
)

// Node returns nil if a CCM has initialised the node.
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
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key == cloudproviderapi.TaintExternalCloudProvider
	})
}

// Object returns nil for a workload that is fully rolled out and Ready, a Job that is complete, or a Service that has an address.
// A workload with 0 of 0 pods is not Ready. The error is worded to follow the object's name.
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
		return jobComplete(o)
	case *corev1.Pod:
		return podReady(o)
	case *corev1.Service:
		return serviceHasAddress(o)
	}
	return nil
}

// IsPodReady reports whether a pod has the condition Ready.
func IsPodReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
}

// HasEnded reports whether a pod will not run again.
func HasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func podReady(pod *corev1.Pod) error {
	if IsPodReady(pod) || pod.Status.Phase == corev1.PodSucceeded {
		return nil
	}
	return fmt.Errorf("is %s and not Ready", cmp.Or(pod.Status.Phase, corev1.PodPending))
}

func serviceHasAddress(service *corev1.Service) error {
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer {
		return fmt.Errorf("is of type %s, and only a LoadBalancer gets an address", service.Spec.Type)
	}
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		if ingress.IP != "" || ingress.Hostname != "" {
			return nil
		}
	}
	return errors.New("has no load balancer address")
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

func jobComplete(job *batchv1.Job) error {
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
