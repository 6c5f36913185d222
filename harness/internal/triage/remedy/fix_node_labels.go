package remedy

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func includeNodes(ctx context.Context, e *edit) error {
	for _, name := range e.cause.Detail.Nodes {
		before := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		if e.client == nil { // A preview shows this label alone.
			before.Labels = map[string]string{corev1.LabelNodeExcludeBalancers: ""}
		} else if err := e.client.Objects.Get(ctx, client.ObjectKey{Name: name}, before); err != nil {
			return fmt.Errorf("reading the node %s: %w", name, err)
		}
		after := before.DeepCopy()
		delete(after.Labels, corev1.LabelNodeExcludeBalancers)
		if err := e.change(before, after); err != nil {
			return err
		}
	}
	return nil
}
