// Command controller takes the place of your own CCM in this example. It knows only Acme's API, and gives providerIDs in Acme's form.
// A real one would be built on k8s.io/cloud-provider. This one has no dependency, so that it compiles in seconds.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"slices"
	"time"
)

const cloudTaint = "node.cloudprovider.kubernetes.io/uninitialized"

type node struct {
	Metadata struct{ Name, ResourceVersion string }
	Spec     struct{ Taints []taint }
}

type taint map[string]any

func isCloudTaint(t taint) bool { return t["key"] == cloudTaint }

// fields are those of a JSON object.
type fields map[string]any

type controller struct {
	provider         string
	kubernetes, acme api
}

func main() {
	provider := flag.String("cloud-provider", "", "the name that starts each providerID")
	flag.Parse()
	kubernetes, err := kubernetesAPI()
	if err != nil {
		log.Fatal(err)
	}
	c := controller{provider: *provider, kubernetes: kubernetes, acme: api{address: os.Getenv("ACME_ENDPOINT"), client: http.DefaultClient}}
	for range time.Tick(500 * time.Millisecond) {
		if err := c.initialiseNodes(context.Background()); err != nil {
			log.Print(err)
		}
	}
}

func (c controller) initialiseNodes(ctx context.Context) error {
	var nodes struct{ Items []node }
	err := c.kubernetes.call(ctx, http.MethodGet, "/nodes", nil, &nodes)
	for _, n := range nodes.Items {
		if slices.ContainsFunc(n.Spec.Taints, isCloudTaint) {
			err = errors.Join(err, c.initialise(ctx, n.Metadata.Name))
		}
	}
	return err
}

func (c controller) initialise(ctx context.Context, name string) error {
	var server struct {
		ID, Region string
		PrivateIP  string `json:"private_ip"`
		PublicIP   string `json:"public_ip"`
	}
	if err := c.acme.call(ctx, http.MethodGet, "/servers/"+name, nil, &server); err != nil {
		return err
	}
	status := fields{"addresses": []fields{
		{"type": "InternalIP", "address": server.PrivateIP},
		{"type": "ExternalIP", "address": server.PublicIP},
	}}
	var n node
	if err := c.kubernetes.call(ctx, http.MethodPatch, "/nodes/"+name+"/status", fields{"status": status}, &n); err != nil {
		return err
	}
	spec := fields{
		"providerID": fmt.Sprintf("%s:///%s/%s", c.provider, server.Region, server.ID),
		"taints":     slices.DeleteFunc(n.Spec.Taints, isCloudTaint),
	}
	// With the version, the patch fails if another controller has changed the taints since.
	patch := fields{"metadata": fields{"resourceVersion": n.Metadata.ResourceVersion}, "spec": spec}
	return c.kubernetes.call(ctx, http.MethodPatch, "/nodes/"+name, patch, &n)
}
