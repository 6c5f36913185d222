package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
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
	// lenient skips documents that do not look like objects, since a folder holds other YAML too.
	lenient bool
}

// file returns the objects in the text of a file.
func (d decoder) file(name string, text []byte) ([]Object, error) {
	if err := checkText(name, text); err != nil {
		return nil, err
	}
	streamed := &fileObjects{decoder: d, from: inFile(name)}
	err := streamDocuments(name, text, streamed.add)
	if err == nil {
		return streamed.all, streamed.err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) { // JSON that is cut short is no YAML either.
		return nil, err
	}
	return d.wholeFile(name, text)
}

// wholeFile parses a file at once. That explains a syntax error, and lets an item of a list use another's anchor.
func (d decoder) wholeFile(name string, text []byte) ([]Object, error) {
	roots, err := documents(name, text)
	_, isTemplate := errors.AsType[templateError](err)
	if isTemplate && d.lenient && !bytes.Contains(text, []byte("apiVersion")) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	whole := &fileObjects{decoder: d, from: inFile(name)}
	for _, root := range roots {
		whole.add(root)
	}
	return whole.all, whole.err
}

// fileObjects gathers the objects of one file, up to the first mistake in one.
// The parser goes on after that mistake, because a syntax error further down is often its cause.
type fileObjects struct {
	decoder
	from origin
	all  []Object
	err  error
}

func (f *fileObjects) add(root *yaml.Node) {
	if f.err != nil || (f.lenient && !looksLikeObject(root)) {
		return
	}
	objects, err := f.document(root, f.from)
	f.all = append(f.all, objects...)
	f.err = err
}

// looksLikeObject is true even if one of apiVersion, kind and metadata was forgotten. It is false for a tool's
// configuration, such as kind's or kubeadm's, which has an apiVersion and a kind but no metadata.
func looksLikeObject(node *yaml.Node) bool {
	kind := kindOf(node)
	if nodeAt(node, "metadata") != nil {
		return nodeAt(node, "apiVersion") != nil || nodeAt(node, "kind") != nil
	}
	holdsObjects := nodeAt(node, "items", 0, "apiVersion") != nil && nodeAt(node, "items", 0, "metadata") != nil
	return holdsObjects || isList(node) || scheme.Scheme.Recognizes(kind)
}

func kindOf(node *yaml.Node) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(textAt(node, "apiVersion"), textAt(node, "kind"))
}

// isList tells a list from a custom resource such as an AllowList.
func isList(node *yaml.Node) bool {
	kind := kindOf(node)
	if !strings.HasSuffix(kind.Kind, "List") {
		return false
	}
	return kind.Kind == "List" || nodeAt(node, "items") != nil || scheme.Scheme.Recognizes(kind)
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
		o, problem := d.object(raw, node)
		if problem != nil {
			return nil, problem.in(node, from)
		}
		o.locate = from(node)
		return []Object{o}, nil
	}
	list, ok := content["items"].([]any)
	if !ok && content["items"] != nil {
		return nil, fieldErrorf([]any{"items"}, "items: want a list of objects, each after a dash").in(node, from)
	}
	var all []Object
	nodes := items(nodeAt(node, "items"))
	for i, item := range list {
		// The API server leaves the kind out of a typed list's items.
		fields, isMapping := item.(map[string]any)
		lacksKind := isMapping && fields["kind"] == nil && fields["apiVersion"] == nil
		if lacksKind && raw.GetKind() != "List" {
			fields["apiVersion"] = raw.GetAPIVersion()
			fields["kind"] = strings.TrimSuffix(raw.GetKind(), "List")
		}
		objects, err := d.objects(resolve(nodes[i]), item, from)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

func checkKind(node *yaml.Node, raw *unstructured.Unstructured) *fieldError {
	if problem := findAction(node, nil, objectNames); problem != nil {
		return problem
	}
	const next = "give a manifest as kubectl apply takes it"
	switch {
	case node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null":
		return fieldErrorf(nil, "this is loose text, not a Kubernetes object: %s", next)
	case raw.Object == nil:
		return fieldErrorf(nil, "want a Kubernetes object, found %s: %s", yamlnode.Describe(node), next)
	case raw.GetAPIVersion() == "" && raw.GetKind() == "":
		return fieldErrorf(nil, "this is not a Kubernetes object, as it has no apiVersion and no kind: %s; "+
			"a chart's values go with --values", next)
	case raw.GetKind() == "":
		return fieldErrorf([]any{"kind"}, "this object has no kind: add one, such as kind: Deployment")
	case raw.GroupVersionKind().Version == "":
		return fieldErrorf([]any{"apiVersion"}, "this object has no valid apiVersion: give it one, such as v1 or apps/v1")
	}
	return nil
}

// object checks and decodes one object that is no list.
func (d decoder) object(raw *unstructured.Unstructured, node *yaml.Node) (Object, *fieldError) {
	kind := raw.GroupVersionKind()
	if problem := cmp.Or(checkVersion(kind), checkSpelling(kind)); problem != nil {
		return Object{}, problem
	}
	encoded, err := json.Marshal(raw.Object)
	if err != nil {
		return Object{}, fieldErrorf(nil, "%v; correct the value", err)
	}
	decoded, problem := typed(raw, encoded, node)
	if problem != nil {
		return Object{}, problem
	}
	name := cmp.Or(raw.GetName(), raw.GetGenerateName())
	if name == "" {
		return Object{}, fieldErrorf([]any{"metadata", "name"}, "this %s has no name: give it a metadata.name, as text", kind.Kind)
	}
	namespace := raw.GetNamespace()
	if builtIn, ok := decoded.(interface{ SetNamespace(string) }); ok {
		namespace = cmp.Or(namespace, d.namespace)
		if clusterScoped.Has(kind.Kind) {
			namespace = ""
		}
		builtIn.SetNamespace(namespace)
	}
	o := Object{
		Ref:          object.Ref{Kind: kind.Kind, Namespace: namespace, Name: name},
		Typed:        decoded,
		group:        kind.Group,
		hasName:      raw.GetName() != "",
		hasNamespace: textAt(node, "metadata", "namespace") != "",
		encoded:      encoded,
	}
	return o, checkPod(o, node)
}
