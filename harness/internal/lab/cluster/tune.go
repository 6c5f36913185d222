package cluster

import (
	"context"
	"maps"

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
	return patch{
		"kind":              "ClusterConfiguration",
		"apiServer":         patch{"extraArgs": patch{"enable-priority-and-fairness": "false", "etcd-servers": plainEtcd}},
		"controllerManager": patch{"extraArgs": controllers},
		"scheduler":         patch{"extraArgs": serving, "extraVolumes": []patch{{"name": "pki", "hostPath": pki, "mountPath": pki, "readOnly": true}}},
		// etcd's one member need not wait for other votes.
		"etcd": patch{"local": patch{"extraArgs": patch{"heartbeat-interval": "40", "election-timeout": "200", "listen-client-urls": "https://0.0.0.0:2379," + plainEtcd}}},
	}
}
