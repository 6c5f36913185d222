package remedy

import (
	"context"
	"errors"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// writeTimeout bounds one change to one object, with its retries.
const writeTimeout = 2 * time.Minute

var (
	errEdited       = errors.New("someone else has changed it meanwhile, perhaps another 'repro fix'; run this again")
	errBeingDeleted = errors.New("someone else is deleting it, perhaps another 'repro fix'; run this again once that has ended")
)

// notWritten marks an error that came before a write, or with which the API server refused the write.
type notWritten struct{ error }

func (e notWritten) Unwrap() error { return e.error }

// wroteNothing reports whether a failed write is known to have had no effect. After a time-out, a
// broken connection or a server's own error, nobody can tell.
func wroteNothing(err error) bool {
	_, marked := errors.AsType[notWritten](err)
	return marked
}

// isRefusal reports whether the API server understood a request and turned it down.
func isRefusal(err error) bool {
	answer, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered {
		return false
	}
	code := answer.Status().Code
	return code >= http.StatusBadRequest && code < http.StatusInternalServerError
}

// getOrNil returns nil for an object that does not exist.
func getOrNil(ctx context.Context, c *kube.Client, ref object.Ref) (client.Object, error) {
	current, err := c.Get(ctx, ref)
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return current, nil
}

func isTerminating(o client.Object) bool { return o != nil && o.GetDeletionTimestamp() != nil }

// readExpected reads an object, and fails unless what it has within the scope has the expected digest.
func readExpected(ctx context.Context, c *kube.Client, ref object.Ref, scope Scope, expected string) (client.Object, error) {
	current, err := getOrNil(ctx, c, ref)
	switch {
	case err != nil:
		return nil, err
	case scope.liveDigest(current) == expected:
		return current, nil
	case isTerminating(current):
		return nil, errBeingDeleted
	}
	return nil, errEdited
}

// writeIfExpected calls write with the object as it is now, provided that its content within the scope is as expected.
// write has to make its request conditional on that version, and is called again after a conflict.
// So an edit of that content stops the change, and any other edit is kept.
func writeIfExpected(
	ctx context.Context, c *kube.Client, ref object.Ref, scope Scope, expected string, write func(context.Context, client.Object) error,
) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return kube.Await(ctx, "others to stop writing to it", func(ctx context.Context) error {
		current, err := readExpected(ctx, c, ref, scope, expected)
		if err != nil {
			return kube.Final(notWritten{err})
		}
		err = write(ctx, current)
		lostRace := apierrors.IsConflict(err) || (apierrors.IsNotFound(err) && current != nil)
		switch {
		case err == nil || lostRace:
			return err
		case isRefusal(err):
			return kube.Final(notWritten{err})
		}
		return kube.Final(err)
	})
}

// patchIfUnchanged applies a patch to this version of the object, and to no later one.
func patchIfUnchanged(ctx context.Context, c *kube.Client, current client.Object, patchType types.PatchType, patch []byte) error {
	fields := map[string]any{}
	if err := json.Unmarshal(patch, &fields); err != nil {
		return notWritten{err}
	}
	if fields == nil {
		return notWritten{errors.New("the patch is empty")}
	}
	if err := unstructured.SetNestedField(fields, current.GetResourceVersion(), "metadata", "resourceVersion"); err != nil {
		return notWritten{err}
	}
	conditional, err := json.Marshal(fields)
	if err != nil {
		return notWritten{err}
	}
	return c.Objects.Patch(ctx, clone(current), client.RawPatch(patchType, conditional))
}

// preconditionsFor keeps a deletion from taking a later version of the object, or another of its name.
func preconditionsFor(o client.Object) client.Preconditions {
	return client.Preconditions{UID: new(o.GetUID()), ResourceVersion: new(o.GetResourceVersion())}
}
