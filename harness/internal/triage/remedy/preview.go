package remedy

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// Preview sets the diff of each automatic fix, from a snapshot's own copy of the workload. It asks no
// cluster and no registry: what only they or an operator know is a placeholder in angle brackets.
func Preview(ctx context.Context, s *snapshot.Snapshot, causes []cause.Cause) {
	// A diff may show what only another object reveals to be a credential.
	redactor := sync.OnceValue(func() *redact.Redactor { return redact.For(s) })
	for i, found := range causes {
		workload, _ := s.Find(found.Object).(client.Object)
		if workload == nil || workload.GetAnnotations()[snapshot.Sketch] != "" {
			continue
		}
		if spec := object.PodSpec(workload); spec == nil || len(spec.Containers) == 0 {
			continue
		}
		fixes := slices.Clone(found.Fixes) // Causes may share them.
		for j, fix := range fixes {
			e := &edit{cause: found, workload: clone(workload), inputs: Inputs{HostPath: "/<PATH>", Provider: "<NAME>"}}
			e.spec = object.PodSpec(e.workload)
			if e.preview(ctx, fix.ID) != nil || digest(e.workload) == digest(workload) {
				continue
			}
			if d, stalls := e.mayStall(); stalls && hasScheduledPod(s, d) && allowUnavailable(ctx, e) != nil {
				continue
			}
			if change, err := newChange(found.Object, workload, e.workload); err == nil {
				fixes[j].Diff = redactor().Text(change.Diff)
			}
		}
		causes[i].Fixes = fixes
	}
}

func (e *edit) preview(ctx context.Context, id cause.FixID) (err error) {
	switch container := e.container(); id {
	case cause.Manual, cause.SupplyConfig:
		return errors.New("it changes no workload")
	case cause.SupplyFile:
		_, err = e.mountFromSecret()
	case cause.SetImage:
		container.Image = "<IMAGE>"
	case cause.UseListedTag:
		container.Image, err = withTag(container.Image, "<LISTED-TAG>")
	case cause.PinOlderVersion:
		container.Image, err = withTag(container.Image, "<OLDER-TAG>")
	default:
		err = fixers[id](ctx, e)
	}
	return err
}

func withTag(image, tag string) (string, error) {
	colon := strings.LastIndex(image, ":")
	if old := image[colon+1:]; colon < 0 || strings.Contains(image, "@") || strings.Contains(old, "/") || !versionInTag.MatchString(old) {
		return image, errors.New("it has no version in its tag to go by")
	}
	return image[:colon+1] + tag, nil
}

// mayStall reports whether the workload is a Deployment whose new pod cannot run beside an old one.
func (e *edit) mayStall() (*appsv1.Deployment, bool) {
	d, isDeployment := e.workload.(*appsv1.Deployment)
	return d, isDeployment && workloads.NeedsSpareNode(d)
}

func hasScheduledPod(s *snapshot.Snapshot, d *appsv1.Deployment) bool {
	selector, err := metav1.LabelSelectorAsSelector(d.Spec.Selector)
	return err == nil && slices.ContainsFunc(s.Pods, func(pod *corev1.Pod) bool {
		return pod.Namespace == d.Namespace && pod.Spec.NodeName != "" && selector.Matches(labels.Set(pod.Labels))
	})
}
