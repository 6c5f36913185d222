package input

import (
	"bytes"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

func kindOf(item []byte) string { return memberOf(item, "kind") }

// validKindOf gives nothing for a kind that its apiVersion lacks, where that is one of those with the nodes and workloads.
func validKindOf(item []byte) string {
	kind := kindOf(item)
	if kind == "" {
		return ""
	}
	apiVersion := memberOf(item, "apiVersion")
	isSettled := apiVersion == "v1" || apiVersion == "apps/v1" || apiVersion == "batch/v1"
	if isSettled && !scheme.Scheme.Recognizes(schema.FromAPIVersionAndKind(apiVersion, kind)) && newObject(kind) == nil {
		return ""
	}
	return kind
}

// memberOf gives the text of a top-level member. It stops reading there, so it is fast for one that comes early.
func memberOf(item []byte, member string) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(item), lenient)
	token, err := decoder.ReadToken()
	if err != nil || token.Kind() != '{' {
		return ""
	}
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadToken()
		if err == nil && name.String() == member && decoder.PeekKind() == '"' {
			text, _ := decoder.ReadToken()
			return text.String()
		}
		if err != nil || decoder.SkipValue() != nil {
			break
		}
	}
	return ""
}

// newObject returns an empty object of a kind that a snapshot holds, or nil.
func newObject(kind string) runtime.Object {
	for _, resource := range snapshot.Resources {
		if resource.Kind == kind {
			return resource.Example.DeepCopyObject()
		}
	}
	return nil
}

// decodeObject returns nil for a kind that says nothing of bootstrap.
func decodeObject(kind string, item []byte) (runtime.Object, error) {
	decoded := newObject(kind)
	if decoded == nil {
		return nil, nil
	}
	if err := jsonv2.Unmarshal(item, decoded, lenient); err != nil {
		return nil, err
	}
	if event, isEvent := decoded.(*corev1.Event); isEvent && event.InvolvedObject.Name == "" {
		// An event of the group events.k8s.io has other names for the same fields.
		var newer eventsv1.Event
		if err := jsonv2.Unmarshal(item, &newer, lenient); err != nil {
			return nil, err
		}
		event.InvolvedObject = newer.Regarding
		event.Message = newer.Note
		event.Source = newer.DeprecatedSource
		event.Count = newer.DeprecatedCount
		event.FirstTimestamp = newer.DeprecatedFirstTimestamp
		event.LastTimestamp = newer.DeprecatedLastTimestamp
	}
	return decoded, nil
}
