package remedy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
)

// rollBack gives the workload the template of the revision that the diagnosis has chosen.
func rollBack(ctx context.Context, e *edit) error {
	earlier := e.cause.Detail.EarlierTemplate
	if earlier == nil {
		return errors.New("no earlier revision is known")
	}
	if err := e.checkStillExist(ctx, &earlier.Spec); err != nil {
		return err
	}
	switch w := e.workload.(type) {
	case *appsv1.Deployment:
		if w.Spec.Paused {
			return errors.New("its rollout is paused; resume it first")
		}
		earlier.DeepCopyInto(&w.Spec.Template)
	case *appsv1.DaemonSet:
		earlier.DeepCopyInto(&w.Spec.Template)
	case *appsv1.StatefulSet:
		earlier.DeepCopyInto(&w.Spec.Template)
	}
	return nil
}

// checkStillExist looks for the objects that only the earlier spec needs. The upgrade that renamed one has often deleted it too.
func (e *edit) checkStillExist(ctx context.Context, earlier *corev1.PodSpec) error {
	namespace := e.workload.GetNamespace()
	neededNow := neededBy(namespace, e.spec)
	for _, ref := range neededBy(namespace, earlier) {
		if slices.Contains(neededNow, ref) {
			continue
		}
		if e.client == nil {
			e.isUnsettled = true
			return nil
		}
		existing, err := getOrNil(ctx, e.client, ref)
		switch {
		case ignoreForbidden(err) != nil:
			return fmt.Errorf("reading %s: %w", ref, err)
		case err == nil && existing == nil:
			return fmt.Errorf("that revision needs %s, which no longer exists", ref)
		}
	}
	return nil
}

// neededBy lists the Secrets, the ConfigMaps and the account without which a pod cannot start.
func neededBy(namespace string, spec *corev1.PodSpec) []object.Ref {
	refs := []object.Ref{podrefs.Account(namespace, spec)}
	for _, gap := range (podrefs.Set{}).MissingConfig(namespace, spec) {
		refs = append(refs, gap.Object)
	}
	return refs
}
