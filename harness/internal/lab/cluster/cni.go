package cluster

import (
	"bytes"
	_ "embed"
	"fmt"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

//go:embed cni.yaml
var defaultCNI []byte

var defaultCNIImage = scenario.Image{Name: "ccm-repro.test/stand-in/cni:v1", Program: "cni"}

// DefaultCNI is the pod network of scenarios that bring none of their own. Host ports are
// worth leaving out where no pod has one: their plugin runs iptables a dozen times for each pod that stops.
func DefaultCNI(hostPorts bool) []byte {
	return bytes.Replace(defaultCNI, []byte("--host-ports=true"), fmt.Appendf(nil, "--host-ports=%t", hostPorts), 1)
}
