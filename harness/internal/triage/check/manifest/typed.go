package manifest

import (
	"encoding/base64"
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
func typed(raw *unstructured.Unstructured, encoded []byte, node *yaml.Node) (runtime.Object, *fieldError) {
	kind := raw.GroupVersionKind()
	if !scheme.Scheme.Recognizes(kind) {
		return nil, nil
	}
	decode := func(content []byte) (runtime.Object, error) {
		into, err := scheme.Scheme.New(kind)
		if err != nil {
			return nil, err
		}
		return into, kubejson.Unmarshal(content, into)
	}
	decoded, err := decode(encoded)
	if err == nil {
		return decoded, nil
	}
	path, err := failingField(raw.Object, func(value any) error {
		content, err := json.Marshal(value)
		if err != nil {
			return err
		}
		_, err = decode(content)
		return err
	})
	return nil, &fieldError{path, explain(path, nodeAt(node, path...), err)}
}

// failingField narrows a value that fails down to the one field that fails alone. The decoder's own
// errors leave out list indexes, and name no field at all for a bad quantity or time.
func failingField(value any, try func(any) error) ([]any, error) {
	switch value := value.(type) {
	case map[string]any:
		if try(map[string]any{}) != nil {
			break
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			alone := func(part any) error { return try(map[string]any{key: part}) }
			if alone(value[key]) != nil {
				path, err := failingField(value[key], alone)
				return slices.Insert(path, 0, any(key)), err
			}
		}
	case []any:
		if try([]any{}) != nil {
			break
		}
		for i, item := range value {
			alone := func(part any) error { return try([]any{part}) }
			if alone(item) != nil {
				path, err := failingField(item, alone)
				return slices.Insert(path, 0, any(i)), err
			}
		}
	}
	return nil, try(value)
}

func explain(path []any, node *yaml.Node, err error) string {
	if node != nil && action.MatchString(node.Value) {
		return unrenderedMessage
	}
	if _, isCorrupt := errors.AsType[base64.CorruptInputError](err); isCorrupt {
		return formatPath(path) + " is not base64, so encode its value"
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok || node == nil {
		return fmt.Sprintf("%s: %v; correct the value", formatPath(path), err)
	}
	found := yamlnode.Describe(node)
	if node.Kind == yaml.ScalarNode && mismatch.Value != "string" {
		found = node.Value
	}
	want, next := expected(mismatch.Type)
	if mismatch.Value == "string" && fitsWithoutQuotes(node.Value, mismatch.Type) {
		next = "write it without quotes"
	}
	return fmt.Sprintf("%s: want %s, found %s; %s", formatPath(path), want, found, next)
}

// expected says what a field of this type takes, and how to write that.
func expected(field reflect.Type) (want, next string) {
	kind := field.Kind()
	isBytes := kind == reflect.Slice && field.Elem().Kind() == reflect.Uint8
	switch {
	case kind == reflect.String || isBytes:
		return "text", "put the value in quotes"
	case kind == reflect.Slice:
		return "a list", "start each item with a dash"
	case kind == reflect.Bool:
		return "true or false", "correct the value"
	case kind == reflect.Int32 || kind == reflect.Int64:
		return fmt.Sprintf("a whole number of at most %d bits", field.Bits()), "correct the value"
	}
	return "a mapping", "write it as keys and values, and check the indentation"
}

func fitsWithoutQuotes(text string, field reflect.Type) bool {
	into := reflect.New(field).Interface()
	return text != "null" && json.Unmarshal([]byte(text), into) == nil
}
