// Command machine-controller stands in for the first Cluster API controller: for each Machine it
// has an actuator provide an instance. The token of the cloud is $CLOUD_TOKEN.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

const retryPeriod = 5 * time.Second

var machines = schema.GroupVersionResource{Group: "cluster.k8s.io", Version: "v1alpha1", Resource: "machines"}

func main() {
	cloud := flag.String("cloud", "", "cloud provider of the machines")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *cloud)
	stop()
	if err != nil {
		klog.Exit(err)
	}
}

func run(ctx context.Context, cloud string) error {
	config, err := rest.InClusterConfig()
	if err != nil {
		return err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	api := client.Resource(machines)
	if _, err := api.List(ctx, metav1.ListOptions{Limit: 1}); err != nil {
		return fmt.Errorf("error listing machines: %w", err)
	}
	actuate, err := newActuator(ctx, cloud, api)
	if err != nil {
		return fmt.Errorf("error creating machine actuator: %w", err)
	}

	handle := func(object any) {
		machine, isMachine := object.(*unstructured.Unstructured)
		if !isMachine {
			return
		}
		if err := actuate(ctx, machine.DeepCopy()); err != nil {
			klog.ErrorS(err, "Failed to reconcile", "machine", machine.GetName())
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				return api.List(ctx, options)
			},
			WatchFuncWithContext: api.Watch,
		},
		ObjectType:   &unstructured.Unstructured{},
		ResyncPeriod: retryPeriod,
		Handler:      cache.ResourceEventHandlerFuncs{AddFunc: handle, UpdateFunc: func(_, object any) { handle(object) }},
	})
	informer.RunWithContext(ctx)
	return nil
}
