package remedy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// Action is how a change reaches the cluster.
type Action string

// The actions. A pod or a Job is recreated, because its containers cannot be patched.
const (
	Create   Action = "create"
	Patch    Action = "patch"
	Recreate Action = "recreate"
	Delete   Action = "delete"
)

func needsRecreating(ref object.Ref) bool { return ref.Kind == object.Pod || ref.Kind == object.Job }

// Change is what a fix does to one object.
type Change struct {
	Object object.Ref `json:"object"`
	Action Action     `json:"action"`
	Diff   string     `json:"diff"`
	// Patch is a strategic merge patch, to carry to a workload's source.
	Patch json.RawMessage `json:"patch,omitempty"`
	// Redacted means that Patch has lost a credential, and must not be applied as it is.
	Redacted bool `json:"redacted,omitempty"`

	before, after client.Object // before is nil for Create
}

func newChange(ref object.Ref, before, after client.Object) (Change, error) {
	change := Change{Object: ref, Action: Create, before: before, after: after}
	r := redact.ForObjects(before, after)
	var err error
	if before != nil {
		change.Action = Patch
	}
	if object.PodSpec(after) != nil {
		if needsRecreating(ref) {
			change.Action = Recreate
		}
		change.Patch, err = readablePatch(before, after)
		change.Patch, change.Redacted = r.Patch(change.Patch)
	}
	change.Diff = udiff.Unified(ref.String(), ref.String(), render(r, before), render(r, after))
	return change, err
}

// readablePatch leaves out the directives that only restate the rest, and that kustomize does not know.
func readablePatch(before, after client.Object) ([]byte, error) {
	encoded, err := client.StrategicMergeFrom(before).Data(after)
	if err != nil {
		return nil, err
	}
	var patch any
	if err := json.Unmarshal(encoded, &patch); err != nil {
		return nil, err
	}
	dropDirectives(patch)
	return json.Marshal(patch)
}

func dropDirectives(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(key string, child any) bool {
			dropDirectives(child)
			return strings.HasPrefix(key, "$setElementOrder/") || key == "$retainKeys"
		})
	case []any:
		for _, item := range value {
			dropDirectives(item)
		}
	}
}

// render shows what a person wrote of an object. Data may be a credential, so only its size shows.
func render(r *redact.Redactor, o client.Object) string {
	if o == nil {
		return ""
	}
	redacted := clone(o)
	r.Object(redacted)
	shown := content(redacted)
	if data := kube.Data(o); data != nil {
		sizes := map[string]any{}
		for key, value := range data {
			sizes[key] = fmt.Sprintf("(%d bytes)", len(value))
		}
		shown = map[string]any{"data": sizes}
	}
	text, _ := yaml.Marshal(shown) // It came from JSON.
	return string(text)
}

// content is the part of an object that a fix may touch, less what Kubernetes writes there.
func content(o client.Object) map[string]any {
	if data := kube.Data(o); data != nil {
		return map[string]any{"data": data}
	}
	fresh := asNew(o)
	if pod, isPod := fresh.(*corev1.Pod); isPod {
		pod.Spec.NodeName = ""
	}
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(fresh) // API types always convert.
	return map[string]any{"spec": fields["spec"]}
}

// digest is equal for objects of equal content, and empty for none.
func digest(o client.Object) string {
	if o == nil {
		return ""
	}
	encoded, _ := json.Marshal(content(o)) // It came from JSON.
	return fmt.Sprintf("sha256:%x", sha256.Sum256(encoded))
}

// asNew strips what the API server refuses in a new object, or would add again.
func asNew(o client.Object) client.Object {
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
		const tokenVolume = "kube-api-access-"
		o.Status, o.Spec.EphemeralContainers = corev1.PodStatus{}, nil
		o.Spec.Volumes = slices.DeleteFunc(o.Spec.Volumes, func(v corev1.Volume) bool { return strings.HasPrefix(v.Name, tokenVolume) })
		for _, containers := range [][]corev1.Container{o.Spec.InitContainers, o.Spec.Containers} {
			for i, c := range containers {
				containers[i].VolumeMounts = slices.DeleteFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return strings.HasPrefix(m.Name, tokenVolume) })
			}
		}
	case *batchv1.Job:
		o.Status = batchv1.JobStatus{}
		if !ptr.Deref(o.Spec.ManualSelector, false) {
			o.Spec.Selector = nil
			for _, label := range []string{"controller-uid", "job-name", batchv1.ControllerUidLabel, batchv1.JobNameLabel} {
				delete(o.Labels, label)
				delete(o.Spec.Template.Labels, label)
			}
		}
	}
	return fresh
}

func clone(o client.Object) client.Object {
	copied, _ := o.DeepCopyObject().(client.Object)
	return copied
}
