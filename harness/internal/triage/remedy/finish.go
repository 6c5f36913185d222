package remedy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

const (
	// stopMargin is how long past its grace period a pod is waited for. It outlasts a restart of the kubelet or the API server.
	stopMargin = 10 * time.Minute
	// noteAfter is how long a wait may last before the user is told of it.
	noteAfter = 3 * time.Second
)

// ErrUnfinished is in the error of a recreation that has deleted its object and not created it again.
var ErrUnfinished = errors.New("it was deleted and is not created again yet")

// Recreation is all that it takes to finish replacing a pod or a Job, also in another process.
type Recreation struct {
	Object object.Ref `json:"object"`
	OldUID types.UID  `json:"oldUID,omitempty"`
	// New is the object to create. Old is created instead if the API server refuses that.
	New json.RawMessage `json:"new"`
	Old json.RawMessage `json:"old,omitempty"`
}

// IsUnfinished reports whether the old object is going or gone, and no other has its name.
func (r Recreation) IsUnfinished(ctx context.Context, c *kube.Client) (bool, error) {
	current, err := getOrNil(ctx, c, r.Object)
	if err != nil {
		return false, err
	}
	return current == nil || r.isOldAndTerminating(current), nil
}

func (r Recreation) isOldAndTerminating(current client.Object) bool {
	return isTerminating(current) && current.GetUID() == r.OldUID
}

// Finish waits for the old object to go, and creates the new one. It calls finished once nothing is left to finish.
func (a Applier) Finish(ctx context.Context, r Recreation, finished func()) error {
	replacement, err := decode(r.Object, r.New)
	if err != nil {
		return err
	}
	lastSeen, err := a.waitForDeletion(ctx, r)
	if err != nil {
		return err
	}
	replacement = replacementFor(lastSeen, replacement)
	replacement.SetFinalizers(nil) // The old object had none, so these came with its deletion.

	err = a.create(ctx, r.Object, replacement)
	if err == nil || errors.Is(err, errNameTaken) {
		finished()
		return err
	}
	if isRefusal(err) && a.restoreOld(ctx, r, lastSeen) {
		finished()
		return fmt.Errorf("it was deleted and then created again as it was, because the API server refused the new one: %w", err)
	}
	return fmt.Errorf("%w: %w", ErrUnfinished, err)
}

func (a Applier) restoreOld(ctx context.Context, r Recreation, lastSeen client.Object) bool {
	old, err := decode(r.Object, r.Old)
	if err != nil {
		return false
	}
	err = a.create(ctx, r.Object, replacementFor(lastSeen, old))
	return err == nil
}

// waitForDeletion waits out the old object's grace period, however long. It returns the object as last seen, or nil.
func (a Applier) waitForDeletion(ctx context.Context, r Recreation) (lastSeen client.Object, err error) {
	start := time.Now()
	announced := false
	backoff := wait.Backoff{Duration: 50 * time.Millisecond, Factor: 1.1, Steps: math.MaxInt, Cap: time.Second}
	err = backoff.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, writeTimeout)
		defer cancel()
		current, readErr := getOrNil(ctx, a.Client, r.Object)
		switch {
		case readErr != nil: // The API server may come back.
		case current == nil || current.GetUID() != r.OldUID:
			return true, nil
		case !isTerminating(current):
			return false, errors.New("the API server did not confirm its deletion, and it is still there; run this again")
		default:
			lastSeen = current
		}
		waited := time.Since(start)
		grace := gracePeriod(lastSeen)
		if waited > noteAfter && lastSeen != nil && !announced {
			a.note("waiting for the old %s to stop; its grace period is %s", r.Object, grace)
			announced = true
		}
		switch {
		case waited < grace+stopMargin:
			return false, nil
		case readErr != nil:
			return false, fmt.Errorf("%w: %w", ErrUnfinished, readErr)
		}
		return false, fmt.Errorf("%w: the old one is still there %s after its grace period, so look at its node", ErrUnfinished, stopMargin)
	})
	return lastSeen, err
}

var errNameTaken = errors.New("it was deleted, and then someone else created another of that name, which was left as it is")

// create retries for a while, because a quota is freed only some time after a deletion.
func (a Applier) create(ctx context.Context, ref object.Ref, o client.Object) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	answerWasLost := false
	return kube.Await(ctx, "the API server to take it", func(ctx context.Context) error {
		err := a.Client.Objects.Create(ctx, clone(o))
		if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
			return kube.Final(err)
		}
		if !apierrors.IsAlreadyExists(err) {
			answerWasLost = answerWasLost || !isRefusal(err)
			return err
		}
		existing, readErr := getOrNil(ctx, a.Client, ref)
		switch {
		case readErr != nil || existing == nil || isTerminating(existing):
			return err
		case digest(existing) == digest(o):
			return nil
		case answerWasLost && equality.Semantic.DeepDerivative(content(o), content(existing)):
			return nil // An earlier request arrived, and the server filled in its defaults.
		}
		return kube.Final(errNameTaken)
	})
}

// decode reads a stored object. It takes the name from ref, so that a file cannot create another object than the user was shown.
func decode(ref object.Ref, data json.RawMessage) (client.Object, error) {
	o := kube.Empty(ref.Kind)
	if err := json.Unmarshal(data, o); err != nil {
		return nil, fmt.Errorf("its stored copy is damaged: %w", err)
	}
	o.SetNamespace(ref.Namespace)
	o.SetName(ref.Name)
	return o, nil
}
