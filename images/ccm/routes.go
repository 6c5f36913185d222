package main

import (
	"context"

	"k8s.io/apimachinery/pkg/types"
	cloudprovider "k8s.io/cloud-provider"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

type routes struct{ cloud *cloudapi.Client }

func (r routes) ListRoutes(ctx context.Context, _ string) ([]*cloudprovider.Route, error) {
	table, err := r.cloud.Routes(ctx)
	var list []*cloudprovider.Route
	for instance, cidr := range table {
		list = append(list, &cloudprovider.Route{Name: instance, TargetNode: types.NodeName(instance), DestinationCIDR: cidr})
	}
	return list, err
}

func (r routes) CreateRoute(ctx context.Context, _, _ string, route *cloudprovider.Route) error {
	return r.cloud.SetRoute(ctx, string(route.TargetNode), route.DestinationCIDR)
}

func (r routes) DeleteRoute(ctx context.Context, _ string, route *cloudprovider.Route) error {
	return r.cloud.DeleteRoute(ctx, string(route.TargetNode))
}
