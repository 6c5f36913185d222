package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

// A decoder turns documents into objects.
type decoder struct {
	namespace string
	// lenient passes over what was never meant as an object, as a folder holds other YAML too.
	lenient bool
}

func (d decoder) file(name string, content []byte) ([]Object, error) {
	roots, err := documents(name, content)
	if _, isTemplate := errors.AsType[templateError](err); isTemplate && d.lenient && !bytes.Contains(content, []byte("apiVersion")) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var all []Object
	for _, root := range roots {
		if d.lenient && !meantAsObject(root) {
			continue
		}
		objects, err := d.document(root, inFile(name))
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// meantAsObject holds for an object with one of its three marks forgotten. It does not for a tool's
// configuration, such as kind's or kubeadm's, which has an apiVersion and a kind but no metadata.
func meantAsObject(node *yaml.Node) bool {
	kind := kindOf(node)
	if descend(node, "metadata") != nil {
		return descend(node, "apiVersion") != nil || descend(node, "kind") != nil
	}
	return isList(node) || scheme.Scheme.Recognizes(kind)
}

func kindOf(node *yaml.Node) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(textAt(node, "apiVersion"), textAt(node, "kind"))
}

// isList tells a list from a custom resource such as an AllowList.
func isList(node *yaml.Node) bool {
	kind := kindOf(node)
	return kind.Kind == "List" || (strings.HasSuffix(kind.Kind, "List") && (descend(node, "items") != nil || scheme.Scheme.Recognizes(kind)))
}

func (d decoder) document(root *yaml.Node, from origin) ([]Object, error) {
	if !runsAtInstall(root) {
		return nil, nil
	}
	value, problem := valueOf(root)
	if problem != nil {
		return nil, problem.in(root, from)
	}
	return d.objects(root, value, from)
}

// objects gives the one object that a node is, or all that it lists.
func (d decoder) objects(node *yaml.Node, value any, from origin) ([]Object, error) {
	content, _ := value.(map[string]any)
	raw := &unstructured.Unstructured{Object: content}
	if problem := checkKind(node, raw); problem != nil {
		return nil, problem.in(node, from)
	}
	if !isList(node) {
		o := Object{Raw: raw, node: node, origin: from}
		if problem := d.complete(&o); problem != nil {
			return nil, problem.in(node, from)
		}
		return []Object{o}, nil
	}
	list, ok := content["items"].([]any)
	if !ok && content["items"] != nil {
		return nil, flawf([]any{"items"}, "items: want a list of objects, each after a dash").in(node, from)
	}
	var all []Object
	nodes := items(descend(node, "items"))
	for i, item := range list {
		// The API server leaves the kind out of a typed list's items.
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil && raw.GetKind() != "List" {
			fields["apiVersion"], fields["kind"] = raw.GetAPIVersion(), strings.TrimSuffix(raw.GetKind(), "List")
		}
		objects, err := d.objects(resolve(nodes[i]), item, from)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

func checkKind(node *yaml.Node, raw *unstructured.Unstructured) *flaw {
	if problem := findAction(node, nil, objectNames); problem != nil {
		return problem
	}
	const next = "give a manifest as kubectl apply takes it"
	switch {
	case node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null":
		return flawf(nil, "this is loose text, not a Kubernetes object: %s", next)
	case raw.Object == nil:
		return flawf(nil, "want a Kubernetes object, found %s: %s", yamlnode.Describe(node), next)
	case raw.GetAPIVersion() == "" && raw.GetKind() == "":
		return flawf(nil, "this is not a Kubernetes object, as it has no apiVersion and no kind: %s; a chart's values go with --values", next)
	case raw.GetKind() == "":
		return flawf([]any{"kind"}, "this object has no kind: add one, such as kind: Deployment")
	case raw.GroupVersionKind().Version == "":
		return flawf([]any{"apiVersion"}, "this object has no valid apiVersion: give it one, such as v1 or apps/v1")
	}
	return nil
}

// complete fills in Ref and Typed.
func (d decoder) complete(o *Object) *flaw {
	kind := o.Raw.GroupVersionKind()
	if problem := cmp.Or(checkVersion(kind), checkSpelling(kind)); problem != nil {
		return problem
	}
	var problem *flaw
	if o.Typed, problem = typed(o.Raw, o.node); problem != nil {
		return problem
	}
	name := cmp.Or(o.Raw.GetName(), o.Raw.GetGenerateName())
	if name == "" {
		return flawf([]any{"metadata", "name"}, "this %s has no name: give it a metadata.name, as text", kind.Kind)
	}
	if built, ok := o.Typed.(interface{ SetNamespace(string) }); ok {
		namespace := cmp.Or(o.Raw.GetNamespace(), d.namespace)
		if clusterScoped.Has(kind.Kind) {
			namespace = ""
		}
		built.SetNamespace(namespace)
		o.Raw.SetNamespace(namespace)
	}
	o.Ref = object.Ref{Kind: kind.Kind, Namespace: o.Raw.GetNamespace(), Name: name}
	return checkPod(*o)
}
