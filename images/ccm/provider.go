package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	cloudprovider "k8s.io/cloud-provider"
	"k8s.io/klog/v2"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

// settings is the format of --cloud-config. Without that file, the token is $<PROVIDER>_TOKEN.
type settings struct {
	Endpoint  string `json:"endpoint"`
	Token     string `json:"token"`
	TokenFile string `json:"tokenFile"`
}

func readSettings(name string, cloudConfig io.Reader) (settings, error) {
	builtInToken := os.Getenv("STAND_IN_TOKEN")
	tokenVariable := strings.ToUpper(name) + "_TOKEN"
	s := settings{
		Endpoint: cmp.Or(os.Getenv("STAND_IN_ENDPOINT"), cloudapi.DefaultEndpoint),
		Token:    cmp.Or(builtInToken, os.Getenv(tokenVariable)),
	}
	if cloudConfig == nil {
		return s, nil
	}
	content, err := io.ReadAll(cloudConfig)
	if err != nil {
		return s, err
	}
	if builtInToken != "" {
		return s, nil // The file was written for a real provider: it has to be readable, and is otherwise ignored.
	}
	if err := yaml.UnmarshalStrict(content, &s); err != nil {
		return s, err
	}
	if s.TokenFile != "" {
		token, err := os.ReadFile(s.TokenFile)
		if err != nil {
			return s, err
		}
		s.Token = strings.TrimSpace(string(token))
	}
	return s, nil
}

func providerFactory(name string) cloudprovider.Factory {
	return func(cloudConfig io.Reader) (cloudprovider.Interface, error) {
		s, err := readSettings(name, cloudConfig)
		if err != nil {
			return nil, fmt.Errorf("reading the cloud config: %w", err)
		}
		klog.InfoS("This is a stand-in, signing in to a simulated cloud", "endpoint", s.Endpoint)
		client, err := cloudapi.SignIn(context.Background(), s.Endpoint, s.Token)
		if err != nil {
			return nil, err
		}
		return provider{name: name, cloud: client}, nil
	}
}

// provider offers instances, load balancers and routes.
type provider struct {
	name  string
	cloud *cloudapi.Client
}

func (p provider) ProviderName() string { return p.name }

func (p provider) InstancesV2() (cloudprovider.InstancesV2, bool) {
	return instances{p.name, p.cloud}, true
}

func (p provider) Routes() (cloudprovider.Routes, bool) {
	return routes{p.cloud}, os.Getenv("STAND_IN_ROUTES") != ""
}

func (p provider) LoadBalancer() (cloudprovider.LoadBalancer, bool) {
	return loadBalancers{p.cloud}, true
}

func (provider) Initialize(cloudprovider.ControllerClientBuilder, <-chan struct{}) {}
func (provider) Instances() (cloudprovider.Instances, bool)                        { return nil, false }
func (provider) Zones() (cloudprovider.Zones, bool)                                { return nil, false }
func (provider) Clusters() (cloudprovider.Clusters, bool)                          { return nil, false }
func (provider) HasClusterID() bool                                                { return true }
