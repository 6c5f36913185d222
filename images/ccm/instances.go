package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	cloudprovider "k8s.io/cloud-provider"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

type instances struct {
	provider string
	cloud    *cloudapi.Client
}

func (i instances) InstanceExists(ctx context.Context, node *corev1.Node) (bool, error) {
	_, err := i.cloud.Instance(ctx, node.Name)
	if errors.Is(err, cloudapi.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// The simulated cloud cannot stop an instance.
func (instances) InstanceShutdown(context.Context, *corev1.Node) (bool, error) { return false, nil }

func (i instances) InstanceMetadata(ctx context.Context, node *corev1.Node) (*cloudprovider.InstanceMetadata, error) {
	id := node.Spec.ProviderID
	if id != "" && !strings.HasPrefix(id, i.provider+"://") {
		return nil, fmt.Errorf("invalid providerID %q: this cloud's start with %s://", id, i.provider)
	}
	instance, err := i.cloud.Instance(ctx, node.Name)
	if errors.Is(err, cloudapi.ErrNotFound) {
		return nil, cloudprovider.InstanceNotFound
	}
	if err != nil {
		return nil, err
	}
	return &cloudprovider.InstanceMetadata{
		ProviderID: instance.ProviderID,
		NodeAddresses: []corev1.NodeAddress{
			{Type: corev1.NodeInternalIP, Address: instance.InternalIP},
			{Type: corev1.NodeExternalIP, Address: instance.ExternalIP},
			{Type: corev1.NodeHostName, Address: instance.Name},
		},
	}, nil
}
