package podflags

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
)

// The ports of k8s.io/cloud-provider. The second is gone since v0.24, and the third came with v0.27.
const (
	DefaultSecurePort  = "10258"
	InsecurePort       = "10253"
	DefaultWebhookPort = "10260"
)

// SecurePort is the one on which a CCM serves HTTPS.
func SecurePort(container *corev1.Container) string {
	port, _ := Value(container, "secure-port")
	return cmp.Or(port, DefaultSecurePort)
}

// WebhookPort is the one on which a CCM would serve webhooks.
func WebhookPort(container *corev1.Container) string {
	port, _ := Value(container, "webhook-secure-port")
	return cmp.Or(port, DefaultWebhookPort)
}

// ProbedPort is the number of the port that a probe asks, or "" if it asks none or is nil.
func ProbedPort(container *corev1.Container, probe *corev1.Probe) string {
	var port string
	switch {
	case probe == nil:
	case probe.HTTPGet != nil:
		port = probe.HTTPGet.Port.String()
	case probe.TCPSocket != nil:
		port = probe.TCPSocket.Port.String()
	}
	for _, named := range container.Ports {
		if named.Name != "" && named.Name == port {
			return strconv.Itoa(int(named.ContainerPort))
		}
	}
	return port
}
