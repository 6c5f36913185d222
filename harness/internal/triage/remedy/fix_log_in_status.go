package remedy

import (
	"context"

	corev1 "k8s.io/api/core/v1"
)

// showLogInStatus has the kubelet copy the end of a failed container's log to the pod's status. The kubelet sends that
// status to the API server, so it arrives even where the API server cannot reach the kubelet.
func showLogInStatus(_ context.Context, e *edit) error {
	e.container().TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	return nil
}
