package cluster

import (
	"context"
	"errors"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

const (
	adminConfig     = "etc/kubernetes/admin.conf"
	nodeAPIPort     = 6443
	kindEntryPrefix = "kind-"
)

// writeKubeconfig takes the API server's address from the real port binding. kind's own export prefers
// a label of Docker Desktop's, which has the port that was asked for, and that may be zero.
func (c *Cluster) writeKubeconfig(ctx context.Context) error {
	admin, err := c.callOnNode(ctx, scenario.NodeName(0), "cat "+adminConfig, nil)
	if err != nil {
		return err
	}
	address, err := c.spec.Engine.PublishedAddress(ctx, containerName(c.Name(), 0), nodeAPIPort)
	if err != nil {
		return err
	}
	config, err := externalKubeconfig(admin, kindEntryPrefix+c.Name(), "https://"+address)
	if err != nil {
		return err
	}
	return clientcmd.WriteToFile(config, c.Kubeconfig())
}

// externalKubeconfig gives the one context of kubeadm's kubeconfig another name and server.
func externalKubeconfig(admin []byte, name, server string) (api.Config, error) {
	inside, err := clientcmd.Load(admin)
	if err != nil {
		return api.Config{}, err
	}
	current := inside.Contexts[inside.CurrentContext]
	if current == nil || inside.Clusters[current.Cluster] == nil || inside.AuthInfos[current.AuthInfo] == nil {
		return api.Config{}, errors.New(adminConfig + " names no cluster or no user")
	}
	cluster := inside.Clusters[current.Cluster]
	cluster.Server = server
	return api.Config{
		Clusters:       map[string]*api.Cluster{name: cluster},
		AuthInfos:      map[string]*api.AuthInfo{name: inside.AuthInfos[current.AuthInfo]},
		Contexts:       map[string]*api.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, nil
}
