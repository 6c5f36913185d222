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
)

// Preview sets the diff of each automatic fix, from a snapshot's own copy of the workload. It asks no
// cluster and no registry: what only they or an operator know is a placeholder in angle brackets.
func Preview(ctx context.Context, s *snapshot.Snapshot, causes []cause.Cause) {
	// A diff may show what only another object reveals to be a credential.
	redactor := sync.OnceValue(func() *redact.Redactor { return redact.For(s) })
	for i, found := range causes {
		workload, _ := s.Find(found.Object).(client.Object)
		if !isCompleteWorkload(workload) {
			workload = nil
		}
		fixes := slices.Clone(found.Fixes) // Causes may share them.
		for j, fix := range fixes {
			if workload == nil && !needsNoWorkload[fix.ID] {
				continue
			}
			diff, err := previewDiff(ctx, s, workload, found, fix.ID)
			if err == nil {
				fixes[j].Diff = redactor().Text(diff)
			}
		}
		causes[i].Fixes = fixes
	}
}

// isCompleteWorkload is false for an object that was only pieced together from kubectl's text output.
func isCompleteWorkload(o client.Object) bool {
	return hasContainers(o) && o.GetAnnotations()[snapshot.Sketch] == ""
}

func hasContainers(o client.Object) bool {
	if o == nil {
		return false
	}
	spec := object.PodSpec(o)
	return spec != nil && len(spec.Containers) > 0
}

var errNoChange = errors.New("it changes no workload")

// newPreview returns an edit that has a snapshot in place of a cluster, and placeholders for its inputs.
func newPreview(s *snapshot.Snapshot, workload client.Object, found cause.Cause) *edit {
	e := newEdit(workload, found, Inputs{HostPath: "/<PATH>", Provider: "<NAME>"})
	e.snapshot = s
	return e
}

func previewDiff(ctx context.Context, s *snapshot.Snapshot, workload client.Object, found cause.Cause, id cause.FixID) (string, error) {
	e := newPreview(s, workload, found)
	if err := e.fixWithPlaceholders(ctx, id); err != nil {
		return "", err
	}
	var others strings.Builder
	for _, change := range e.otherChanges {
		others.WriteString(change.Diff)
	}
	if digest(e.workload) == digest(workload) {
		return others.String(), nil
	}
	d, isDeployment := e.workload.(*appsv1.Deployment)
	if isDeployment && e.mayHaveToUnblock() && hasScheduledPod(s, d) {
		if err := allowUnavailable(ctx, e); err != nil {
			return "", err
		}
	}
	change, err := newChange(found.Object, workload, e.workload)
	return others.String() + change.Diff, err
}

func (e *edit) fixWithPlaceholders(ctx context.Context, id cause.FixID) (err error) {
	var container *corev1.Container
	if e.spec != nil {
		container = e.container()
	}
	switch id {
	case cause.Manual, cause.InstallManifests, cause.SupplyConfig:
		return errNoChange
	case cause.SupplyFile:
		_, err = e.mountFromSecret()
	case cause.ReplaceConfig:
		err = e.previewReplaceConfig()
	case cause.ScaleUp:
		err = e.previewScaleUp()
	case cause.SetImage:
		container.Image = "<IMAGE>"
	case cause.UseListedTag:
		err = e.previewTag("<LISTED-TAG>")
	case cause.PinOlderVersion:
		err = e.previewTag("<OLDER-TAG>")
	case cause.SetPodRange:
		err = e.previewPodRange()
	case cause.UseImageEntrypoint:
		err = e.previewEntrypoint()
	default:
		err = fixers[id](ctx, e)
	}
	return err
}

func hasScheduledPod(s *snapshot.Snapshot, d *appsv1.Deployment) bool {
	selector, err := metav1.LabelSelectorAsSelector(d.Spec.Selector)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(s.Pods, func(pod *corev1.Pod) bool {
		return pod.Namespace == d.Namespace && hasNode(pod) && selector.Matches(labels.Set(pod.Labels))
	})
}
