package snapshot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
)

// ReadConfigs gets the Secrets and ConfigMaps that the suspects refer to, and lists none. What is
// refused goes in Unseen. Only a capture calls it, since a diagnosis reads no Secret.
func (s *Snapshot) ReadConfigs(ctx context.Context, client kubernetes.Interface, suspects Suspects) error {
	var refs []object.Ref
	for _, pod := range s.Pods {
		if suspects(pod) {
			refs = append(refs, podrefs.ConfigRefs(pod.Namespace, &pod.Spec)...)
		}
	}
	slices.SortFunc(refs, func(a, b object.Ref) int { return cmp.Compare(a.String(), b.String()) })
	for _, ref := range slices.Compact(refs) {
		content, err := getConfig(ctx, client, ref)
		switch {
		case err == nil:
			config, values := ParseConfig(content).Split(ref.Kind)
			s.Configs = append(s.Configs, config)
			s.Values = append(s.Values, values...)
		case ctx.Err() != nil:
			return ctx.Err()
		case apierrors.IsForbidden(err):
			s.Unseen = append(s.Unseen, fmt.Sprintf("%s: this user may not get it", ref))
			s.SecretUnread = s.SecretUnread || ref.Kind == object.Secret
		case !apierrors.IsNotFound(err):
			s.Unseen = append(s.Unseen, fmt.Sprintf("%s: %v", ref, err))
			s.SecretUnread = s.SecretUnread || ref.Kind == object.Secret
		}
	}
	return nil
}

func getConfig(ctx context.Context, client kubernetes.Interface, ref object.Ref) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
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
