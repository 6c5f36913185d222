package cluster

import (
	"context"
	"errors"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/scenario"
)

const (
	adminConfig     = "etc/kubernetes/admin.conf"
	nodeAPIPort     = 6443
	kindEntryPrefix = "kind-"
)

// writeKubeconfig writes what kind would export, which would take it eight commands of the engine.
func (c *Cluster) writeKubeconfig(ctx context.Context) error {
	admin, err := c.seed.File(scenario.NodeName(0), adminConfig)
	if err != nil {
		return err
	}
	address, err := c.spec.Engine.PublishedAddress(ctx, containerName(c.Name(), 0), nodeAPIPort)
	if err != nil {
		return err
	}
	config, err := fromOutside(admin, kindEntryPrefix+c.Name(), "https://"+address)
	if err != nil {
		return err
	}
	return clientcmd.WriteToFile(config, c.Kubeconfig())
}

// fromOutside gives the one context of kubeadm's kubeconfig another name and server.
func fromOutside(admin []byte, name, server string) (api.Config, error) {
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
