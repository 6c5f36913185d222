package main

import (
	"context"
	"fmt"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/klog/v2"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

// An actuator provides the instance that a Machine describes.
type actuator func(ctx context.Context, machine *unstructured.Unstructured) error

func newActuator(ctx context.Context, cloud string, api dynamic.NamespaceableResourceInterface) (actuator, error) {
	switch cloud {
	case "google":
		client, err := cloudapi.SignIn(ctx, cloudapi.DefaultEndpoint, os.Getenv("CLOUD_TOKEN"))
		return provision(client, api), err
	case "test":
		return logOnly, nil
	}
	return nil, fmt.Errorf("Not recognized cloud provider: %s", cloud) //nolint:staticcheck // Capitalised in the report.
}

func provision(cloud *cloudapi.Client, api dynamic.NamespaceableResourceInterface) actuator {
	return func(ctx context.Context, machine *unstructured.Unstructured) error {
		if id, _, _ := unstructured.NestedString(machine.Object, "status", "providerID"); id != "" {
			return nil
		}
		instance, err := cloud.EnsureInstance(ctx, machine.GetName())
		if err != nil {
			return err
		}
		klog.InfoS("Machine has an instance", "machine", machine.GetName(), "providerID", instance.ProviderID)
		machine.Object["status"] = map[string]any{"providerID": instance.ProviderID}
		_, err = api.Namespace(machine.GetNamespace()).UpdateStatus(ctx, machine, metav1.UpdateOptions{})
		return err
	}
}

func logOnly(_ context.Context, machine *unstructured.Unstructured) error {
	klog.InfoS("Would create an instance", "machine", machine.GetName())
	return nil
}
