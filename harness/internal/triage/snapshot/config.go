package snapshot

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Config is a Secret or a ConfigMap without its data.
type Config struct {
	object.Ref
	Keys []string `json:"keys,omitempty"`
}

// Env is the Kind of a Value that came from a container's environment or arguments.
const Env = "env"

// Value is text that was dropped from an object, but that a log or an event may repeat.
type Value struct {
	// Kind is object.Secret, object.ConfigMap or Env.
	Kind string
	// Key is the entry's, the variable's or the flag's name.
	Key  string
	Text string
}

// ConfigRefs lists the Secrets and ConfigMaps that a pod refers to, optional ones too.
func ConfigRefs(namespace string, spec *corev1.PodSpec) []object.Ref {
	var refs []object.Ref
	add := func(kind, name string) {
		if name != "" {
			refs = append(refs, object.Ref{Kind: kind, Namespace: namespace, Name: name})
		}
	}
	for _, secret := range spec.ImagePullSecrets {
		add(object.Secret, secret.Name)
	}
	for _, c := range object.Containers(spec) {
		for _, variable := range c.Env {
			from := variable.ValueFrom
			switch {
			case from == nil:
			case from.SecretKeyRef != nil:
				add(object.Secret, from.SecretKeyRef.Name)
			case from.ConfigMapKeyRef != nil:
				add(object.ConfigMap, from.ConfigMapKeyRef.Name)
			}
		}
		for _, from := range c.EnvFrom {
			if from.SecretRef != nil {
				add(object.Secret, from.SecretRef.Name)
			} else if from.ConfigMapRef != nil {
				add(object.ConfigMap, from.ConfigMapRef.Name)
			}
		}
	}
	for _, volume := range spec.Volumes {
		switch {
		case volume.Secret != nil:
			add(object.Secret, volume.Secret.SecretName)
		case volume.ConfigMap != nil:
			add(object.ConfigMap, volume.ConfigMap.Name)
		case volume.Projected != nil:
			for _, source := range volume.Projected.Sources {
				if source.Secret != nil {
					add(object.Secret, source.Secret.Name)
				} else if source.ConfigMap != nil {
					add(object.ConfigMap, source.ConfigMap.Name)
				}
			}
		}
	}
	return refs
}
