// Package kube connects to a Kubernetes API server, applies manifests and waits on conditions.
package kube

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Client reaches one cluster.
type Client struct {
	Typed kubernetes.Interface
	// Watches is Typed without the config's time-out for one request, which would cut each watch short.
	Watches kubernetes.Interface
	// Objects takes objects of any kind.
	Objects  client.Client
	Metadata metadata.Interface
	// Server is its address, and holds no credential.
	Server string
}

// New makes a client without contacting the server.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{}
	config.Wrap(maskCredentials)
	protobuf := rest.CopyConfig(config)
	config.RateLimiter = newLimiter()
	protobuf.RateLimiter = newLimiter()
	protobuf.AcceptContentTypes = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
	typed, err := kubernetes.NewForConfig(protobuf)
	if err != nil {
		return nil, err
	}
	protobuf.Timeout = 0
	watches, err := kubernetes.NewForConfig(protobuf)
	if err != nil {
		return nil, err
	}
	objects, err := client.New(config, client.Options{FieldOwner: "repro"})
	if err != nil {
		return nil, err
	}
	// On a user's cluster the metadata client makes one request at a time, so it needs no rate limit.
	config.RateLimiter = nil
	config.QPS = -1
	metadataOnly, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return &Client{
		Typed:    typed,
		Watches:  watches,
		Objects:  objects,
		Metadata: metadataOnly,
		Server:   WithoutUserInfo(config.Host),
	}, nil
}

// FromFile makes a client from one kubeconfig file, and ignores the user's own kubeconfig.
func FromFile(kubeconfig string) (*Client, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	return New(config)
}
