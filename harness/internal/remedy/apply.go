package remedy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/ready"
)

// recreateTimeout allows for a pod's default grace period.
const recreateTimeout = 2 * time.Minute

// Apply carries an automatic option out. It first has the API server try every change without
// storing it, and then passes the way back to save. If either fails, nothing is changed.
func Apply(ctx context.Context, c *kube.Client, option Option, save func(Undo) error) error {
	undo := Undo{APIVersion: undoVersion, Server: c.Server, Fix: option.ID}
	for _, change := range option.Changes {
		step, err := change.rehearse(ctx, c)
		if err != nil {
			return fmt.Errorf("nothing was changed, as %s cannot be: %w", change.Object, err)
		}
		undo.Steps = slices.Insert(undo.Steps, 0, step)
	}
	if err := save(undo); err != nil {
		return fmt.Errorf("nothing was changed, as the undo file cannot be written: %w", err)
	}
	for _, change := range option.Changes {
		if err := change.apply(ctx, c); err != nil {
			return fmt.Errorf("changing %s: %w", change.Object, err)
		}
	}
	release(ctx, c, option.rollsOut)
	return option.restart.carryOut(ctx, c)
}

func (change Change) rehearse(ctx context.Context, c *kube.Client) (UndoStep, error) {
	step := UndoStep{Object: change.Object, Action: change.Action, Before: digest(change.before)}
	if current, err := currentDigest(ctx, c, change.Object); err != nil {
		return step, err
	} else if current != step.Before {
		return step, errors.New("it has changed since the plan was made; run this again")
	}
	var err error
	stored := clone(change.after)
	switch change.Action {
	case Patch:
		if err = c.Objects.Patch(ctx, stored, client.StrategicMergeFrom(change.before), client.DryRunAll); err == nil {
			step.Data, err = client.StrategicMergeFrom(withMeta(stored, change.before)).Data(change.before)
		}
	case Recreate:
		// The name is still taken, and what the server says of a namesake holds for it too.
		stored = asNew(stored)
		stored.SetName("")
		stored.SetGenerateName(change.Object.Name)
		err = errors.Join(c.Objects.Create(ctx, stored, client.DryRunAll), c.Objects.Delete(ctx, change.before, client.DryRunAll))
		if err == nil {
			step.Data, err = json.Marshal(asNew(change.before))
		}
	default:
		step.Action, err = Delete, c.Objects.Create(ctx, stored, client.DryRunAll)
	}
	step.After = digest(stored)
	return step, err
}

// withMeta gives o the metadata and status of another, so that a patch between them holds neither.
func withMeta(o, other client.Object) client.Object {
	o = clone(o)
	for _, name := range []string{"TypeMeta", "ObjectMeta", "Status"} {
		if field := reflect.ValueOf(o).Elem().FieldByName(name); field.IsValid() {
			field.Set(reflect.ValueOf(other).Elem().FieldByName(name))
		}
	}
	return o
}

func (change Change) apply(ctx context.Context, c *kube.Client) error {
	switch change.Action {
	case Patch:
		return c.Objects.Patch(ctx, clone(change.after), client.StrategicMergeFrom(change.before))
	case Recreate:
		return recreate(ctx, c, change.Object, asNew(change.after))
	default:
		return c.Objects.Create(ctx, clone(change.after))
	}
}

// Once the old object is going, an interrupt must not keep the new one from coming.
func recreate(ctx context.Context, c *kube.Client, ref object.Ref, fresh client.Object) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recreateTimeout)
	defer cancel()
	if err := c.Objects.Delete(ctx, fresh, client.PropagationPolicy(metav1.DeletePropagationBackground)); client.IgnoreNotFound(err) != nil {
		return err
	}
	err := kube.Await(ctx, "the API server to take the new "+ref.String(), func(ctx context.Context) error {
		err := c.Objects.Create(ctx, clone(fresh))
		if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
			return kube.Final(err)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("it was deleted and not created again, so restore it with --undo: %w", err)
	}
	return nil
}

// A restart deletes pods that would otherwise sit out a back-off, or keep an old template.
type restart struct {
	of object.Ref
	// evenIfReady is for a template that has changed.
	evenIfReady bool
}

// A bare pod would not come back, and a Job would count the deletion as a failure.
func (r restart) deletesPods() bool {
	return r.of.Kind != "" && r.of.Kind != object.Pod && r.of.Kind != object.Job
}

func (r restart) carryOut(ctx context.Context, c *kube.Client) error {
	if !r.deletesPods() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, recreateTimeout)
	defer cancel()
	var workload client.Object
	err := kube.Await(ctx, "its controller to see the change", func(ctx context.Context) (err error) {
		if workload, err = c.Get(ctx, r.of); err == nil && errors.Is(ready.Object(workload), ready.ErrNotObserved) {
			return ready.ErrNotObserved
		}
		return err
	})
	if err != nil {
		return err
	}
	pods, err := c.PodsOf(ctx, workload)
	for _, pod := range pods {
		if r.evenIfReady || ready.Object(pod) != nil {
			err = errors.Join(err, client.IgnoreNotFound(c.Objects.Delete(ctx, pod)))
		}
	}
	return err
}

func currentDigest(ctx context.Context, c *kube.Client, ref object.Ref) (string, error) {
	current, err := c.Get(ctx, ref)
	if err != nil || current.GetDeletionTimestamp() != nil { // What is being deleted is as good as gone.
		return "", client.IgnoreNotFound(err)
	}
	return digest(current), nil
}
