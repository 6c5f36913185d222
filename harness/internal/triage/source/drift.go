package source

import (
	"cmp"
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
)

// drift is how the cluster has left a release. It names objects and fields, and never their content.
type drift struct {
	// fields are those that an upgrade reverts. The fix's own are not among them.
	fields []string
	// absent and unread are the objects that could not be compared.
	absent, unread []string
}

// readDrift compares each object of the release with the cluster's, because an upgrade writes them all.
func (a *adviser) readDrift(ctx context.Context) (drift, error) {
	var found drift
	for _, o := range a.record.manifest.Objects() {
		change, isOfFix := a.changeTo(o)
		prefix := ""
		if !isOfFix || len(a.changes) > 1 {
			prefix = o.Kind + " " + o.Name + "'s "
		}
		var err error
		if !isOfFix {
			change, err = a.readUnchanged(ctx, o)
		}
		switch {
		case ctx.Err() != nil:
			return drift{}, context.Cause(ctx)
		case apierrors.IsNotFound(err):
			found.absent = append(found.absent, o.String())
			continue
		case err != nil:
			found.unread = append(found.unread, o.String())
			continue
		}
		fields, err := a.record.manifest.Drift(change)
		if err != nil {
			return drift{}, err
		}
		for _, field := range fields {
			found.fields = append(found.fields, prefix+field)
		}
	}
	return found, nil
}

func (a *adviser) changeTo(o chartvalues.Object) (chartvalues.Change, bool) {
	namespace := cmp.Or(o.Namespace, a.owner.namespace)
	i := slices.IndexFunc(a.changes, func(change Change) bool {
		inNamespace := change.Object.Namespace == namespace || change.Object.Namespace == ""
		return change.Object.Kind == o.Kind && change.Object.Name == o.Name && inNamespace
	})
	if i < 0 {
		return chartvalues.Change{}, false
	}
	return a.changes[i].ofChart(), true
}

// readUnchanged may name a namespace for an object that has none, because the client then ignores it.
func (a *adviser) readUnchanged(ctx context.Context, o chartvalues.Object) (chartvalues.Change, error) {
	live := &unstructured.Unstructured{Object: map[string]any{"apiVersion": o.APIVersion, "kind": o.Kind}}
	err := a.client.Objects.Get(ctx, client.ObjectKey{Namespace: cmp.Or(o.Namespace, a.owner.namespace), Name: o.Name}, live)
	return chartvalues.Change{Object: o.Ref, Before: live, After: live}, err
}

func (a *adviser) noteDrift(found drift) {
	if len(found.fields) > 0 {
		a.note("The cluster differs from the release in %s, as after an earlier fix or an edit by hand. "+
			"An upgrade reverts that, so put it into the values too.", chartvalues.Summarize(found.fields))
	}
	if len(found.absent) > 0 {
		a.note("An upgrade also creates %s, which the release has and the cluster lacks.", lists.Join(found.absent, "and"))
	}
	if len(found.unread) > 0 {
		a.note("repro could not read %s. An upgrade reverts any edit by hand there.", lists.Join(found.unread, "and"))
	}
}
