package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

// typed decodes as the API server does. It gives nil for a kind that client-go does not know.
func typed(raw *unstructured.Unstructured, node *yaml.Node) (runtime.Object, *flaw) {
	kind := raw.GroupVersionKind()
	if !scheme.Scheme.Recognizes(kind) {
		return nil, nil
	}
	decode := func(value any) (runtime.Object, error) {
		into, err := scheme.Scheme.New(kind)
		if err != nil {
			return nil, err
		}
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		return into, kubejson.Unmarshal(encoded, into)
	}
	decoded, err := decode(raw.Object)
	if err == nil {
		return decoded, nil
	}
	path, err := culprit(raw.Object, func(value any) error {
		_, err := decode(value)
		return err
	})
	return nil, &flaw{path, explain(path, descend(node, path...), err)}
}

// culprit narrows a value that fails down to the one field that fails alone. The decoder's own
// errors leave out list indexes, and name no field at all for a bad quantity or time.
func culprit(value any, try func(any) error) ([]any, error) {
	switch value := value.(type) {
	case map[string]any:
		if try(map[string]any{}) != nil {
			break
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if alone := func(part any) error { return try(map[string]any{key: part}) }; alone(value[key]) != nil {
				path, err := culprit(value[key], alone)
				return slices.Insert(path, 0, any(key)), err
			}
		}
	case []any:
		if try([]any{}) != nil {
			break
		}
		for i, item := range value {
			if alone := func(part any) error { return try([]any{part}) }; alone(item) != nil {
				path, err := culprit(item, alone)
				return slices.Insert(path, 0, any(i)), err
			}
		}
	}
	return nil, try(value)
}

func explain(path []any, node *yaml.Node, err error) string {
	if node != nil && action.MatchString(node.Value) {
		return unrendered
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok || node == nil {
		return fmt.Sprintf("%s: %v; correct the value", spell(path), err)
	}
	found := yamlnode.Describe(node)
	if node.Kind == yaml.ScalarNode && mismatch.Value != "string" {
		found = node.Value
	}
	want, next := "a mapping", "write it as keys and values, and check the indentation"
	switch kind := mismatch.Type.Kind(); {
	case kind == reflect.String || (kind == reflect.Slice && mismatch.Type.Elem().Kind() == reflect.Uint8):
		want, next = "text", "put the value in quotes"
	case kind == reflect.Slice:
		want, next = "a list", "start each item with a dash"
	case kind == reflect.Bool:
		want, next = "true or false", "correct the value"
	case kind == reflect.Int32 || kind == reflect.Int64:
		want, next = fmt.Sprintf("a whole number of at most %d bits", mismatch.Type.Bits()), "correct the value"
	}
	if unquoted := reflect.New(mismatch.Type); mismatch.Value == "string" && node.Value != "null" && json.Unmarshal([]byte(node.Value), unquoted.Interface()) == nil {
		next = "write it without quotes"
	}
	return fmt.Sprintf("%s: want %s, found %s; %s", spell(path), want, found, next)
}
