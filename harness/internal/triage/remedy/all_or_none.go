package remedy

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// This file has what an install needs beyond other fixes: a namespace of its own, and a way out from halfway.

// dryRunCreate fills in what the API server would store. An object whose namespace is still to come is tried in kube-system.
func (change Change) dryRunCreate(ctx context.Context, c *kube.Client, o client.Object) error {
	if !change.isInNewNamespace {
		return c.Objects.Create(ctx, o, client.DryRunAll)
	}
	o.SetNamespace(metav1.NamespaceSystem)
	err := c.Objects.Create(ctx, o, client.DryRunAll)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	o.SetGenerateName(o.GetName())
	o.SetName("")
	return c.Objects.Create(ctx, o, client.DryRunAll)
}

// takeBack undoes the changes that came before one that has failed, and returns the error of the whole fix.
func (a Applier) takeBack(ctx context.Context, undo Undo, done int, failed object.Ref, failure error) error {
	if !wroteNothing(failure) {
		done++ // It may have arrived.
	}
	undo.Steps = undo.Steps[len(undo.Steps)-done:]
	reversal, err := undo.Plan(ctx, a.Client)
	if err == nil {
		_, err = a.Revert(ctx, reversal)
	}
	if err != nil {
		// The second error is only quoted, as it may say that nothing was changed.
		return fmt.Errorf("this stopped at %s: %w; what it had created could not be deleted again: %s", failed, failure, err.Error())
	}
	if len(reversal.Kept) > 0 {
		return fmt.Errorf("this stopped at %s: %w; what it had created was deleted again, but for %s", failed, failure, reversal.Kept[0])
	}
	return fmt.Errorf("%w, since what had been created was deleted again: %s: %w", ErrNothingChanged, failed, failure)
}
