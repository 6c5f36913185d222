package remedy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Manifests returns an operator's objects if they can bootstrap these nodes, and else says why not. Package check provides it.
type Manifests func(context.Context, []*corev1.Node) ([]client.Object, error)

// installManifests creates each of the operator's objects that the cluster lacks. It changes none that exists.
func installManifests(ctx context.Context, e *edit) error {
	if e.inputs.Manifests == nil {
		return missingInput("--manifests PATH")
	}
	objects, err := e.checkedManifests(ctx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(objects, func(a, b client.Object) int { return cmp.Compare(installOrder(a), installOrder(b)) })
	for _, o := range objects {
		if err := e.createUnlessPresent(ctx, o); err != nil {
			return err
		}
	}
	e.summary = fmt.Sprintf("Create %d of the manifests' %d objects, which have passed the check", len(e.otherChanges), len(objects))
	if len(e.otherChanges) < len(objects) {
		e.summary += "; the cluster has the others already"
	}
	e.allOrNone = true
	return nil
}

func (e *edit) checkedManifests(ctx context.Context) ([]client.Object, error) {
	var list corev1.NodeList
	if err := e.client.Objects.List(ctx, &list); err != nil {
		return nil, fmt.Errorf("the manifests cannot be checked without the nodes: %w", err)
	}
	var nodes []*corev1.Node
	for i := range list.Items {
		nodes = append(nodes, &list.Items[i])
	}
	return e.inputs.Manifests(ctx, nodes)
}

// installOrder puts namespaces first, and workloads after all that they may need.
func installOrder(o client.Object) int {
	kind := o.GetObjectKind().GroupVersionKind().Kind
	switch {
	case kind == object.Namespace:
		return 0
	case kind == object.RoleBinding || kind == object.ClusterRoleBinding:
		return 2
	case isWorkloadKind(kind):
		return 3
	}
	return 1
}

func (e *edit) createUnlessPresent(ctx context.Context, written client.Object) error {
	ref, wanted, err := e.asStored(written)
	if err != nil {
		return err
	}
	existing, err := getOrNil(ctx, e.client, ref)
	switch {
	case err != nil:
		return fmt.Errorf("reading %s: %w", ref, err)
	case existing == nil:
		return e.create(ctx, ref, wanted)
	case isTerminating(existing):
		return fmt.Errorf("%s is being deleted; run this again once it is gone", ref)
	case !hasAllOf(existing, wanted):
		return fmt.Errorf("%s exists with other content, and repro overwrites nothing: take it out of the manifests, or delete it", ref)
	}
	return nil
}

// asStored gives an object the form that it will have in the cluster.
func (e *edit) asStored(written client.Object) (object.Ref, client.Object, error) {
	kind := written.GetObjectKind().GroupVersionKind()
	isNamespaced, err := e.client.Objects.IsObjectNamespaced(written)
	switch {
	case meta.IsNoMatchError(err):
		return object.Ref{}, nil, fmt.Errorf("this cluster has no kind %s in %s: install its definition first",
			kind.Kind, kind.GroupVersion())
	case err != nil:
		return object.Ref{}, nil, err
	case written.GetName() == "":
		return object.Ref{}, nil, fmt.Errorf("a %s has no name, so an undo could not find it", kind.Kind)
	}
	o := withoutServerFields(written)
	o.SetOwnerReferences(nil) // Those of an exported object name owners that are gone, and would have it collected.
	o.SetNamespace("")
	if isNamespaced {
		o.SetNamespace(cmp.Or(written.GetNamespace(), metav1.NamespaceSystem))
	}
	ref, o, err := kube.Normalize(o)
	secret, isSecret := o.(*corev1.Secret)
	if !isSecret {
		return ref, o, err
	}
	if secret.Type == corev1.SecretTypeServiceAccountToken {
		return ref, nil, fmt.Errorf("%s gets its data from Kubernetes, so an undo would take it for edited: create that one yourself", ref)
	}
	for key, value := range secret.StringData {
		delete(secret.Data, key)
		secret.Data = withEntry(secret.Data, key, []byte(value))
	}
	secret.StringData = nil
	return ref, secret, nil
}

// hasAllOf allows for what the API server fills in. A namespace's labels count, since they decide which pods it admits.
func hasAllOf(existing, wanted client.Object) bool {
	if _, isNamespace := wanted.(*corev1.Namespace); isNamespace {
		return equality.Semantic.DeepDerivative(wanted.GetLabels(), existing.GetLabels())
	}
	for key, value := range kube.Data(wanted) {
		if !bytes.Equal(value, kube.Data(existing)[key]) {
			return false
		}
	}
	return equality.Semantic.DeepDerivative(content(wanted), content(existing))
}

func (e *edit) create(ctx context.Context, ref object.Ref, o client.Object) error {
	namespace := object.Ref{Kind: object.Namespace, Name: ref.Namespace}
	isInNewNamespace := slices.ContainsFunc(e.otherChanges, func(change Change) bool { return change.Object == namespace })
	if ref.Namespace != "" && !isInNewNamespace {
		existing, err := getOrNil(ctx, e.client, namespace)
		if existing == nil && err == nil { // If it cannot be read, the dry run decides.
			return errors.New(namespace.String() + " is neither in the cluster nor in the manifests")
		}
	}
	if err := e.change(nil, o); err != nil {
		return err
	}
	e.otherChanges[len(e.otherChanges)-1].isInNewNamespace = isInNewNamespace
	return nil
}
