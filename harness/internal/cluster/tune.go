package cluster

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// hastenDNS has the kubelet ask CoreDNS each second whether it is ready. It is in under one, and kubeadm asks every ten.
func (c *Cluster) hastenDNS(ctx context.Context) error {
	const patch = `{"spec": {"strategy": {"type": "Recreate", "rollingUpdate": null},
		"template": {"spec": {"containers": [{"name": "coredns", "readinessProbe": {"periodSeconds": 1}}]}}}}`
	_, err := c.Typed.AppsV1().Deployments(metav1.NamespaceSystem).Patch(ctx, "coredns", types.StrategicMergePatchType, []byte(patch), metav1.PatchOptions{})
	return err
}
