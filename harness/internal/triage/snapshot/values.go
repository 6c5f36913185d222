package snapshot

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// ConfigData is a Secret or a ConfigMap as people write it: a value may be a number, or not be in base64.
type ConfigData struct {
	Metadata struct {
		Namespace   string         `json:"namespace"`
		Name        string         `json:"name"`
		Annotations map[string]any `json:"annotations"`
	} `json:"metadata"`
	Data       map[string]any `json:"data"`
	StringData map[string]any `json:"stringData"`
	BinaryData map[string]any `json:"binaryData"`
}

// Split separates the name and keys, which may be shown, from the values. Those include the data that was last applied.
func (d ConfigData) Split(kind string) (Config, []Value) {
	config := Config{Ref: object.Ref{Kind: kind, Namespace: d.Metadata.Namespace, Name: d.Metadata.Name}}
	var values []Value
	add := func(entries map[string]any, encoded bool) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			config.Keys = append(config.Keys, key)
			text, isText := entries[key].(string)
			if number, isNumber := entries[key].(json.Number); isNumber {
				text = number.String()
			}
			if isText && encoded {
				decoded, err := base64.StdEncoding.DecodeString(text)
				if err == nil && utf8.Valid(decoded) {
					text = string(decoded)
				}
			}
			if text != "" {
				values = append(values, Value{kind, key, text})
			}
		}
	}
	add(d.Data, kind == object.Secret)
	add(d.StringData, false)
	add(d.BinaryData, true)
	config.Keys = slices.Compact(slices.Sorted(slices.Values(config.Keys)))

	if applied, isText := d.Metadata.Annotations[corev1.LastAppliedConfigAnnotation].(string); isText {
		_, earlier := ParseConfig([]byte(applied)).Split(kind)
		values = append(values, earlier...)
	}
	return config, values
}

// ParseConfig reads as much as it can. No verdict rests on a Secret, so damage to one is no error.
func ParseConfig(content []byte) (d ConfigData) {
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	_ = decoder.Decode(&d)
	return d
}

// AppliedValues returns the credentials in last-applied-configuration, an annotation that DropUnusedFields drops.
func AppliedValues(o runtime.Object) []Value {
	meta, hasMeta := o.(metav1.Object)
	if !hasMeta {
		return nil
	}
	applied := meta.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	if applied == "" || len(applied) > validation.TotalAnnotationSizeLimitB || object.PodSpec(o) == nil {
		return nil
	}
	type containers struct{ Containers, InitContainers []corev1.Container }
	var earlier struct {
		Spec struct {
			containers
			Template struct{ Spec containers }
		}
	}
	_ = json.Unmarshal([]byte(applied), &earlier) // What does parse is still of use.
	pod, template := earlier.Spec.containers, earlier.Spec.Template.Spec
	return ContainerValues(pod.InitContainers, pod.Containers, template.InitContainers, template.Containers)
}

// ContainerValues returns the variables and flags that may be credentials. It runs on every pod of a
// dump, so it is only a quick filter, and redaction makes the decision.
func ContainerValues(lists ...[]corev1.Container) []Value {
	var values []Value
	add := func(key, text string) {
		if mayBeCredential(key, text) {
			values = append(values, Value{Env, key, text})
		}
	}
	for _, containers := range lists {
		for i := range containers {
			c := &containers[i]
			for _, variable := range c.Env {
				add(variable.Name, variable.Value)
			}
			eachArgumentValue(c, add)
		}
	}
	return values
}

// eachArgumentValue visits every value in a container's command line, with the name of its flag if it has one.
func eachArgumentValue(c *corev1.Container, visit func(flag, value string)) {
	const quotes = `"';`
	flag := "" // The word before, if it was a flag without a value.
	for _, argument := range slices.Concat(c.Command, c.Args) {
		for word := range strings.FieldsSeq(argument) { // An argument may be a whole script.
			key, value, hasValue := strings.Cut(word, "=")
			isFlag := strings.HasPrefix(word, "-")
			if hasValue && !strings.Contains(key, "://") {
				visit(strings.TrimLeft(key, "-"), strings.Trim(value, quotes))
			} else if !isFlag {
				visit(flag, strings.Trim(word, quotes))
			}
			flag = ""
			if isFlag && !hasValue {
				flag = strings.TrimLeft(word, "-")
			}
		}
	}
}

func mayBeCredential(key, text string) bool {
	isURLWithUserOrQuery := strings.Contains(text, "://") && strings.ContainsAny(text, "@?")
	return text != "" && (isURLWithUserOrQuery || mayNameCredential(key))
}

var credentialWords = []string{"token", "secret", "pass", "pwd", "key", "cred", "auth", "bearer", "jwt", "dsn", "private", "signature"}

func mayNameCredential(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(credentialWords, func(word string) bool { return strings.Contains(name, word) })
}
