package remedy

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
)

// rollBack gives the workload the template of the revision that the diagnosis has chosen.
func rollBack(_ context.Context, e *edit) error {
	earlier := e.cause.Detail.EarlierTemplate
	if earlier == nil {
		return errors.New("no earlier revision is known")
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
