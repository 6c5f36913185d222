package remedy

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
)

// exceededQuota is in the API server's refusal. It checks quotas last, so such an object has passed all else.
const exceededQuota = "exceeded quota"

func isOverQuota(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(err.Error(), exceededQuota)
}

// deletionFreesQuota reports whether deleting a pod or a Job frees the quota that its replacement needs, and nothing
// else is waiting to take it. No fix changes requests or limits, so the two need the same.
// It returns false when it cannot tell.
func deletionFreesQuota(ctx context.Context, c *kube.Client, old client.Object) bool {
	if old == nil || isFinishedPod(old) {
		return false
	}
	namespace := client.InNamespace(old.GetNamespace())
	var quotas corev1.ResourceQuotaList
	if err := c.Objects.List(ctx, &quotas, namespace); err != nil {
		return false
	}
	if len(quotas.Items) == 0 {
		return false // The refusal came from a webhook, whose quotas cannot be read.
	}
	var events corev1.EventList
	if err := c.Objects.List(ctx, &events, namespace); err != nil {
		return false
	}
	return !slices.ContainsFunc(quotas.Items, exceedsHardLimit) && !slices.ContainsFunc(events.Items, isQuotaRefusal)
}

// isFinishedPod reports whether this is a pod that will not run again. A quota no longer counts its resources.
func isFinishedPod(o client.Object) bool {
	pod, isPod := o.(*corev1.Pod)
	return isPod && (pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed)
}

// exceedsHardLimit reports whether a quota was set below what is in use.
func exceedsHardLimit(quota corev1.ResourceQuota) bool {
	for name, hard := range quota.Status.Hard {
		used := quota.Status.Used[name]
		if used.Cmp(hard) > 0 {
			return true
		}
	}
	return false
}

func isQuotaRefusal(event corev1.Event) bool { return strings.Contains(event.Message, exceededQuota) }
