package frommanifests

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// A secretRemover takes out of a user's objects what must not be committed.
type secretRemover struct {
	redactor *redact.Redactor
	// removed describes each change for a person.
	removed []string
}

func newSecretRemover(objects []manifest.Object) *secretRemover {
	return &secretRemover{redactor: redact.ForObjects(check.Typed(objects)...)}
}

// cleanTyped edits an object of a kind that client-go knows.
func (r *secretRemover) cleanTyped(ref object.Ref, o runtime.Object) error {
	if err := dropLastApplied(o); err != nil {
		return err
	}
	if secret, isSecret := o.(*corev1.Secret); isSecret {
		r.replaceValues(ref, secret)
		return nil
	}
	hadCredential := r.redactor.WouldRedact(o)
	r.redactor.Fields(o)
	if config, isConfig := o.(*corev1.ConfigMap); isConfig {
		for key, value := range config.BinaryData {
			redacted := r.redactor.Text(string(value))
			hadCredential = hadCredential || redacted != string(value)
			config.BinaryData[key] = []byte(redacted)
		}
	}
	if hadCredential {
		r.noteRedacted(ref)
	}
	return nil
}

// cleanCustom reads a custom resource as text, in which a field's name shows that its value is a credential.
func (r *secretRemover) cleanCustom(o *unstructured.Unstructured) error {
	if err := dropLastApplied(o); err != nil {
		return err
	}
	// A schema names credentials, and holds none.
	if o.GetKind() == crdKind {
		return nil
	}
	ref := object.Ref{Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
	text, err := yaml.Marshal(o.Object)
	if err != nil {
		return err
	}
	redacted := r.redactor.Text(string(text))
	if redacted == string(text) {
		return nil
	}
	o.Object = nil
	if err := yaml.Unmarshal([]byte(redacted), &o.Object); err != nil {
		return fmt.Errorf("%s has what looks like a credential, which could not be removed; take it out of the manifests", ref)
	}
	r.noteRedacted(ref)
	return nil
}

func (r *secretRemover) noteRedacted(ref object.Ref) {
	r.removed = append(r.removed, fmt.Sprintf("what looked like a credential in %s, which now reads %s", ref, redact.Marker))
}

// replaceValues keeps a Secret's keys. An empty value stays empty, since that may be the bug.
func (r *secretRemover) replaceValues(ref object.Ref, secret *corev1.Secret) {
	values := map[string]string{}
	for key, value := range secret.Data {
		values[key] = string(value)
	}
	maps.Copy(values, secret.StringData)
	var replaced []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if values[key] != "" {
			values[key] = placeholderFor(key)
			replaced = append(replaced, key)
		}
	}
	secret.Data = nil
	secret.StringData = values
	// Tools keep copies of the values in annotations. The API server needs those that tie a token to its account.
	maps.DeleteFunc(secret.Annotations, func(key, _ string) bool { return key != corev1.ServiceAccountNameKey })
	if len(replaced) > 0 {
		r.removed = append(r.removed, fmt.Sprintf("the values of %s, which now are placeholders: %s", ref, strings.Join(replaced, ", ")))
	}
}

func placeholderFor(key string) string {
	hasToBeJSON := key == corev1.DockerConfigJsonKey || key == corev1.DockerConfigKey
	if hasToBeJSON {
		return "{}"
	}
	return Placeholder
}

// dropLastApplied removes kubectl's copy of an object, which a manifest has if it was read from a cluster.
func dropLastApplied(o runtime.Object) error {
	fields, err := meta.Accessor(o)
	if err != nil {
		return err
	}
	annotations := fields.GetAnnotations()
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	fields.SetAnnotations(annotations)
	return nil
}
