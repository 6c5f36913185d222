package remedy

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// lowerRequests leaves the limits alone. A container that has only a limit gets a request of its own.
func lowerRequests(ctx context.Context, e *edit) error {
	for _, container := range object.Containers(e.spec) {
		lowered := e.cause.Detail.Requests[container.Name]
		if len(lowered) == 0 {
			continue
		}
		if container.Resources.Requests == nil {
			container.Resources.Requests = corev1.ResourceList{}
		}
		maps.Copy(container.Resources.Requests, lowered)
		if err := e.checkLimitRanges(ctx, container, lowered); err != nil {
			return err
		}
	}
	return nil
}

// checkLimitRanges is needed because they judge pods, so that a dry run of their owner passes.
func (e *edit) checkLimitRanges(ctx context.Context, container *corev1.Container, lowered corev1.ResourceList) error {
	if e.client == nil {
		return nil
	}
	var ranges corev1.LimitRangeList
	if err := e.client.Objects.List(ctx, &ranges, client.InNamespace(e.workload.GetNamespace())); err != nil {
		return ignoreForbidden(err)
	}
	for _, limitRange := range ranges.Items {
		for _, item := range limitRange.Spec.Limits {
			isAboutIt := item.Type == corev1.LimitTypeContainer || (item.Type == corev1.LimitTypePod && len(e.spec.Containers) == 1)
			if isAboutIt && refusesRequests(item, lowered, container.Resources.Limits) {
				return fmt.Errorf("the LimitRange %s does not allow requests as small as those that fit", limitRange.Name)
			}
		}
	}
	return nil
}

func refusesRequests(item corev1.LimitRangeItem, requests, limits corev1.ResourceList) bool {
	for name, request := range requests {
		limit, hasLimit := limits[name]
		if !hasLimit {
			limit = item.Default[name]
		}
		ratio, hasRatio := item.MaxLimitRequestRatio[name]
		exceedsRatio := hasRatio && limit.AsApproximateFloat64() > ratio.AsApproximateFloat64()*request.AsApproximateFloat64()
		if exceedsRatio || request.Cmp(item.Min[name]) < 0 {
			return true
		}
	}
	return false
}
