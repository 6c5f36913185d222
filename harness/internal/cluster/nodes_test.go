package cluster

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/scenario"
)

func TestADroppedKubeadmPatchIsNoticed(t *testing.T) {
	wanted := kubeletArgs(scenario.Cluster{}, scenario.Node{})
	for commandLine, sound := range map[string]bool{
		"kubelet --cloud-provider=external --node-ip=192.0.2.1":      true,
		"kubelet --node-ip=192.0.2.1":                                false,
		"kubelet --cloud-provider=external --provider-id=kind://a/b": false,
	} {
		if err := checkKubeletArgs("node-1", strings.Fields(commandLine), wanted); (err == nil) != sound {
			t.Errorf("%s: got %v", commandLine, err)
		}
	}
}
