package manifest

import (
	"bytes"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// Object is one object of a manifest.
type Object struct {
	// Ref has the generateName as its name where the object has no other.
	Ref object.Ref
	// Typed is nil for a kind that client-go does not know.
	Typed runtime.Object

	group string
	// hasName and hasNamespace say what the object was written with.
	hasName, hasNamespace bool
	// encoded is the object as JSON, which takes far less memory than nested maps.
	encoded []byte
	locate  locator
	input   *Input
}

// Raw decodes a new copy of the object as it was written, except that a built-in kind has the namespace of Ref.
func (o Object) Raw() *unstructured.Unstructured {
	raw := &unstructured.Unstructured{}
	_ = kubejson.Unmarshal(o.encoded, &raw.Object) // This package encoded it.
	if o.Typed != nil {
		raw.SetNamespace(o.Ref.Namespace)
	}
	return raw
}

// Mentions reports whether a key or a value may contain a word, which must have no character that JSON escapes.
// It is much faster than Raw.
func (o Object) Mentions(word string) bool { return bytes.Contains(o.encoded, []byte(word)) }

// Locate takes map keys (string) and list indexes (int) from the object's root. It gives the line
// of the deepest part of that path that exists, or else the object's first line.
func (o Object) Locate(path ...any) cause.Position {
	if o.locate == nil {
		return cause.Position{}
	}
	return o.locate(path)
}

// NamesNamespace reports whether the object was written with its namespace.
func (o Object) NamesNamespace() bool { return o.hasNamespace }

// identity tells objects apart as the API server does: two groups may each have a kind of one name.
type identity struct {
	group string
	ref   object.Ref
}

func (o Object) identity() identity { return identity{o.group, o.Ref} }
