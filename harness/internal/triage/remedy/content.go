package remedy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// content is the part of an object that a fix may change, without the fields that Kubernetes fills in.
func content(o client.Object) map[string]any {
	if data := kube.Data(o); data != nil {
		return map[string]any{"data": data}
	}
	if object.PodSpec(o) == nil {
		return topLevelFields(withoutAssignedFields(o))
	}
	fresh := withoutServerFields(o)
	if pod, isPod := fresh.(*corev1.Pod); isPod {
		pod.Spec.NodeName = ""
	}
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(fresh) // API types always convert.
	return map[string]any{"spec": fields["spec"]}
}

func isWorkloadOrConfig(o client.Object) bool { return object.PodSpec(o) != nil || kube.Data(o) != nil }

// topLevelFields returns an object's fields apart from its type, its metadata and its status.
func topLevelFields(o client.Object) map[string]any {
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(clone(o)) // API types always convert.
	for _, name := range []string{"apiVersion", "kind", "metadata", "status"} {
		delete(fields, name)
	}
	return fields
}

// withoutAssignedFields strips what the cluster gives a new object, and a dry run does not predict.
func withoutAssignedFields(o client.Object) client.Object {
	fresh := clone(o)
	switch o := fresh.(type) {
	case *corev1.Service:
		o.Spec.ClusterIP, o.Spec.ClusterIPs, o.Spec.HealthCheckNodePort = "", nil, 0
		for i := range o.Spec.Ports {
			o.Spec.Ports[i].NodePort = 0
		}
	case *corev1.ServiceAccount:
		o.Secrets, o.ImagePullSecrets = nil, nil
	case *rbacv1.ClusterRole:
		if o.AggregationRule != nil {
			o.Rules = nil
		}
	}
	return fresh
}

// digest is a hash of an object's content. It is empty for nil. Undo files store it, so it must not change.
func digest(o client.Object) string {
	if o == nil {
		return ""
	}
	return hash(content(o))
}

func hash(fields map[string]any) string {
	encoded, _ := json.Marshal(fields) // It came from JSON.
	return fmt.Sprintf("sha256:%x", sha256.Sum256(encoded))
}

// withoutServerFields strips what the API server refuses in a new object, or would add again.
func withoutServerFields(o client.Object) client.Object {
	fresh := clone(o)
	fresh.SetUID("")
	fresh.SetResourceVersion("")
	fresh.SetGeneration(0)
	fresh.SetCreationTimestamp(metav1.Time{})
	fresh.SetDeletionTimestamp(nil)
	fresh.SetDeletionGracePeriodSeconds(nil)
	fresh.SetManagedFields(nil)
	switch o := fresh.(type) {
	case *corev1.Pod:
		o.Status = corev1.PodStatus{}
		o.Spec.EphemeralContainers = nil
		removeServiceAccountVolume(&o.Spec)
	case *batchv1.Job:
		o.Status = batchv1.JobStatus{}
		removeGeneratedSelector(o)
	}
	return fresh
}

// removeServiceAccountVolume removes the token volume that admission adds to each new pod, and its mounts.
func removeServiceAccountVolume(spec *corev1.PodSpec) {
	const prefix = "kube-api-access-"
	isTokenVolume := func(volume corev1.Volume) bool { return strings.HasPrefix(volume.Name, prefix) }
	isTokenMount := func(mount corev1.VolumeMount) bool { return strings.HasPrefix(mount.Name, prefix) }
	spec.Volumes = slices.DeleteFunc(spec.Volumes, isTokenVolume)
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			containers[i].VolumeMounts = slices.DeleteFunc(containers[i].VolumeMounts, isTokenMount)
		}
	}
}

// removeGeneratedSelector removes the selector and the labels that the API server generates for a Job.
func removeGeneratedSelector(job *batchv1.Job) {
	if ptr.Deref(job.Spec.ManualSelector, false) {
		return
	}
	job.Spec.Selector = nil
	for _, label := range []string{"controller-uid", "job-name", batchv1.ControllerUidLabel, batchv1.JobNameLabel} {
		delete(job.Labels, label)
		delete(job.Spec.Template.Labels, label)
	}
}

func clone(o client.Object) client.Object {
	copied, _ := o.DeepCopyObject().(client.Object)
	return copied
}
