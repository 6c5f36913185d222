package cluster

import (
	"context"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// speedUpDNSProbe has the kubelet ask CoreDNS each second whether it is ready.
// CoreDNS is ready in under a second, and kubeadm has it asked only every ten.
func (c *Cluster) speedUpDNSProbe(ctx context.Context) error {
	const patch = `{"spec": {"strategy": {"type": "Recreate", "rollingUpdate": null},
		"template": {"spec": {"containers": [{"name": "coredns", "readinessProbe": {"periodSeconds": 1}}]}}}}`
	deployments := c.Typed.AppsV1().Deployments(metav1.NamespaceSystem)
	_, err := deployments.Patch(ctx, "coredns", types.StrategicMergePatchType, []byte(patch), metav1.PatchOptions{})
	return err
}

// restartPatch takes the waits out of a saved control plane's start.
func restartPatch() patch {
	const pki = "/etc/kubernetes/pki"
	// The API server connects to etcd once for each kind. On the node's own loopback, that need not cost a handshake each.
	const plainEtcd = "http://127.0.0.1:2378"
	// Each would otherwise make an RSA key for its health port, which nobody verifies.
	serving := patch{"tls-cert-file": pki + "/apiserver.crt", "tls-private-key-file": pki + "/apiserver.key"}
	// The default limit on requests is for a shared API server, and costs seconds when all controllers start at once.
	controllers := patch{"kube-api-qps": "1000", "kube-api-burst": "1000"}
	maps.Copy(controllers, serving)
	apiServer := patch{"enable-priority-and-fairness": "false", "etcd-servers": plainEtcd}
	pkiVolume := patch{"name": "pki", "hostPath": pki, "mountPath": pki, "readOnly": true}
	// etcd's one member need not wait for other votes.
	etcd := patch{"heartbeat-interval": "40", "election-timeout": "200", "listen-client-urls": "https://0.0.0.0:2379," + plainEtcd}
	return patch{
		"kind":              "ClusterConfiguration",
		"apiServer":         patch{"extraArgs": apiServer},
		"controllerManager": patch{"extraArgs": controllers},
		"scheduler":         patch{"extraArgs": serving, "extraVolumes": []patch{pkiVolume}},
		"etcd":              patch{"local": patch{"extraArgs": etcd}},
	}
}
