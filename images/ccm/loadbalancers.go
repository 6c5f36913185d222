package main

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

type loadBalancers struct{ cloud *cloudapi.Client }

func (loadBalancers) GetLoadBalancerName(_ context.Context, _ string, service *corev1.Service) string {
	return service.Namespace + "-" + service.Name
}

func (l loadBalancers) GetLoadBalancer(
	ctx context.Context, cluster string, service *corev1.Service,
) (*corev1.LoadBalancerStatus, bool, error) {
	balancer, err := l.cloud.LoadBalancer(ctx, l.GetLoadBalancerName(ctx, cluster, service))
	if errors.Is(err, cloudapi.ErrNotFound) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	return status(balancer), true, nil
}

func (l loadBalancers) EnsureLoadBalancer(
	ctx context.Context, cluster string, service *corev1.Service, nodes []*corev1.Node,
) (*corev1.LoadBalancerStatus, error) {
	targets := make([]string, len(nodes))
	for i, node := range nodes {
		targets[i] = node.Name
	}
	slices.Sort(targets)
	balancer, err := l.cloud.EnsureLoadBalancer(ctx, l.GetLoadBalancerName(ctx, cluster, service), targets)
	if err != nil {
		return nil, err
	}
	return status(balancer), nil
}

func (l loadBalancers) UpdateLoadBalancer(ctx context.Context, cluster string, service *corev1.Service, nodes []*corev1.Node) error {
	_, err := l.EnsureLoadBalancer(ctx, cluster, service, nodes)
	return err
}

func (l loadBalancers) EnsureLoadBalancerDeleted(ctx context.Context, cluster string, service *corev1.Service) error {
	return l.cloud.DeleteLoadBalancer(ctx, l.GetLoadBalancerName(ctx, cluster, service))
}

func status(balancer cloudapi.LoadBalancer) *corev1.LoadBalancerStatus {
	return &corev1.LoadBalancerStatus{Ingress: []corev1.LoadBalancerIngress{{IP: balancer.Address}}}
}
