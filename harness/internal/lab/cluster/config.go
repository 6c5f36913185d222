package cluster

import (
	"encoding/json"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// registryPatch has containerd 1.7 read the hosts of registries from where containerd 2 does.
const registryPatch = `[plugins."io.containerd.grpc.v1.cri".registry]
  config_path = "/etc/containerd/certs.d"`

// anyFreePort lets the engine choose a host port. If kind chose, another program could take the port before the engine binds it.
const anyFreePort = -1

type patch = map[string]any

// KindConfig is the cluster's configuration as the kind command takes it.
func (s Spec) KindConfig() ([]byte, error) {
	config := kindConfig(s)
	config.Kind = "Cluster"
	config.APIVersion = "kind.x-k8s.io/v1alpha4"
	return json.Marshal(config)
}

// shape keeps only what a saved control plane depends on: the roles of its nodes.
// Kubelet flags are set at each start.
func shape(s *scenario.Scenario) *scenario.Scenario {
	bare := &scenario.Scenario{Cluster: scenario.Cluster{CloudProvider: scenario.None}}
	for _, node := range s.Cluster.Nodes {
		bare.Cluster.Nodes = append(bare.Cluster.Nodes, scenario.Node{Role: node.Role})
	}
	return bare
}

// savedKindConfig configures a cluster whose control plane will be saved or restored.
func savedKindConfig(spec Spec) *v1alpha4.Cluster {
	spec.Scenario = shape(spec.Scenario)
	config := kindConfig(spec)
	config.KubeadmConfigPatches = append(config.KubeadmConfigPatches, encode(restartPatch())...)
	return config
}

func kindConfig(spec Spec) *v1alpha4.Cluster {
	config := &v1alpha4.Cluster{
		// kind's own CNI tolerates every taint and bypasses kube-proxy, which would hide deadlocks.
		Networking:              v1alpha4.Networking{DisableDefaultCNI: true, APIServerPort: apiServerPort(spec)},
		KubeadmConfigPatches:    encode(clusterPatch()),
		ContainerdConfigPatches: []string{registryPatch},
	}
	for i, node := range spec.Scenario.Cluster.Nodes {
		kindNode := v1alpha4.Node{Role: v1alpha4.NodeRole(node.Role), Image: spec.Image.Name}
		registration := patch{"name": scenario.NodeName(i), "kubeletExtraArgs": kubeletArgs(spec.Scenario.Cluster, node)}
		kindNode.KubeadmConfigPatches = encode(
			patch{"kind": "InitConfiguration", "nodeRegistration": registration},
			patch{"kind": "JoinConfiguration", "nodeRegistration": registration},
		)
		if i == 0 {
			kindNode.ExtraPortMappings = []v1alpha4.PortMapping{
				{ContainerPort: controlPort, HostPort: anyFreePort, ListenAddress: "127.0.0.1"},
			}
		}
		config.Nodes = append(config.Nodes, kindNode)
	}
	return config
}

// apiServerPort leaves the choice to kind for a kept cluster. The engine would choose anew when it restarts, and break the kubeconfig.
func apiServerPort(spec Spec) int32 {
	if spec.APIServerPort == 0 && !spec.Kept {
		return anyFreePort
	}
	return int32(spec.APIServerPort)
}

func clusterPatch() patch {
	// With one control plane an election only costs time, and on a busy machine it can be lost.
	noElection := patch{"extraArgs": patch{"leader-elect": "false"}}
	// Nothing in these clusters has to survive a power cut.
	etcd := patch{"extraArgs": patch{"unsafe-no-fsync": "true"}}
	return patch{"kind": "ClusterConfiguration", "controllerManager": noElection, "scheduler": noElection, "etcd": patch{"local": etcd}}
}

// kubeletArgs returns the flags to change. A nil value removes an argument that kind would pass.
func kubeletArgs(cluster scenario.Cluster, node scenario.Node) patch {
	args := patch{}
	if cluster.CloudProvider != scenario.None {
		args["cloud-provider"] = "external"
		args["provider-id"] = nil
	}
	for name, value := range node.KubeletArgs {
		args[name] = value
		if value == "" {
			args[name] = nil
		}
	}
	return args
}

func encode(patches ...patch) []string {
	encoded := make([]string, len(patches))
	for i, p := range patches {
		content, _ := json.Marshal(p) // Maps of strings always encode.
		encoded[i] = string(content)
	}
	return encoded
}
