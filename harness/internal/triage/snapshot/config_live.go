package snapshot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// ReadConfigs gets the Secrets and ConfigMaps that the suspects refer to, and lists none. What is
// refused goes in Unseen. It is for a capture alone: a diagnosis reads no Secret.
func (s *Snapshot) ReadConfigs(ctx context.Context, client kubernetes.Interface, suspects Suspects) error {
	var refs []object.Ref
	for _, pod := range s.Pods {
		if suspects(pod) {
			refs = append(refs, ConfigRefs(pod.Namespace, &pod.Spec)...)
		}
	}
	slices.SortFunc(refs, func(a, b object.Ref) int { return cmp.Compare(a.String(), b.String()) })
	for _, ref := range slices.Compact(refs) {
		content, err := getConfig(ctx, client, ref)
		switch {
		case err == nil:
			config, values := ParseConfig(content).Split(ref.Kind)
			s.Configs, s.Values = append(s.Configs, config), append(s.Values, values...)
		case ctx.Err() != nil:
			return ctx.Err()
		case apierrors.IsForbidden(err):
			s.Unseen = append(s.Unseen, fmt.Sprintf("%s: this user may not get it", ref))
		case !apierrors.IsNotFound(err):
			s.Unseen = append(s.Unseen, fmt.Sprintf("%s: %v", ref, err))
		}
	}
	return nil
}

func getConfig(ctx context.Context, client kubernetes.Interface, ref object.Ref) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	var got metav1.Object
	var err error
	if ref.Kind == object.Secret {
		got, err = client.CoreV1().Secrets(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	} else {
		got, err = client.CoreV1().ConfigMaps(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(got)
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
			switch from := variable.ValueFrom; {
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
