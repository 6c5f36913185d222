package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	cloudproviderapi "k8s.io/cloud-provider/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// A nodeEntry is a node as it is written. Each error about it starts with the name of a field.
type nodeEntry struct {
	Role          string            `yaml:"role"`
	Name          string            `yaml:"name"`
	Labels        map[string]string `yaml:"labels"`
	Taints        []taintEntry      `yaml:"taints"`
	NodeIP        bool              `yaml:"nodeIP"`
	Minimum       map[string]string `yaml:"minimum"`
	Ports         map[string]string `yaml:"ports"`
	OptionalPorts map[string]string `yaml:"optionalPorts"`
}

type taintEntry struct {
	Key    string `yaml:"key"`
	Value  string `yaml:"value"`
	Effect string `yaml:"effect"`
}

var effects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

func (e nodeEntry) node() (Node, error) {
	if !slices.Contains(roles, e.Role) {
		return Node{}, fmt.Errorf("role is %q: write %s", e.Role, lists.Join(roles, "or"))
	}
	taints, taintsErr := parseTaints(e.Taints)
	minimum, minimumErr := parseMinimum(e.Minimum)
	ports, portsErr := parsePorts("ports", e.Ports)
	optionalPorts, optionalPortsErr := parsePorts("optionalPorts", e.OptionalPorts)
	node := Node{
		Name:          cmp.Or(e.Name, e.Role),
		Role:          e.Role,
		Labels:        e.Labels,
		Taints:        taints,
		HasNodeIP:     e.NodeIP,
		Minimum:       minimum,
		Ports:         ports,
		OptionalPorts: optionalPorts,
	}
	return node, cmp.Or(checkLabels(e.Labels), taintsErr, minimumErr, portsErr, optionalPortsErr)
}

func checkLabels(labels map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if err := checkKeyAndValue(key, labels[key]); err != nil {
			return fmt.Errorf("labels: %w", err)
		}
	}
	return nil
}

func checkKeyAndValue(key, value string) error {
	if len(validation.IsQualifiedName(key)) > 0 {
		return fmt.Errorf("%q is not a name that Kubernetes takes, as example.com/pool is", key)
	}
	if len(validation.IsValidLabelValue(value)) > 0 {
		return fmt.Errorf("%q is not a valid value, which has up to 63 letters, digits, hyphens, underscores and dots", value)
	}
	return nil
}

// parseTaints leaves the cloud's taint out, since every fresh node gets that one.
func parseTaints(entries []taintEntry) ([]corev1.Taint, error) {
	var taints []corev1.Taint
	for i, entry := range entries {
		if err := checkKeyAndValue(entry.Key, entry.Value); err != nil {
			return nil, fmt.Errorf("taints[%d]: %w", i, err)
		}
		if !slices.Contains(effects, entry.Effect) {
			return nil, fmt.Errorf("taints[%d].effect is %q: write %s", i, entry.Effect, lists.Join(effects, "or"))
		}
		if entry.Key != cloudproviderapi.TaintExternalCloudProvider {
			taints = append(taints, corev1.Taint{Key: entry.Key, Value: entry.Value, Effect: corev1.TaintEffect(entry.Effect)})
		}
	}
	return taints, nil
}

func parseMinimum(amounts map[string]string) (corev1.ResourceList, error) {
	minimum := corev1.ResourceList{}
	for _, key := range slices.Sorted(maps.Keys(amounts)) {
		name := corev1.ResourceName(key)
		if name != corev1.ResourceCPU && name != corev1.ResourceMemory {
			return nil, fmt.Errorf("minimum has %q: write cpu or memory", key)
		}
		amount, err := resource.ParseQuantity(amounts[key])
		if err != nil || amount.Sign() <= 0 {
			return nil, fmt.Errorf("minimum.%s is %q: write an amount such as 2, 500m or 4Gi", key, amounts[key])
		}
		minimum[name] = amount
	}
	return minimum, nil
}

func parsePorts(field string, holders map[string]string) (map[int32]string, error) {
	ports := map[int32]string{}
	for _, key := range slices.Sorted(maps.Keys(holders)) {
		port, err := strconv.ParseUint(key, 10, 16)
		if err != nil || port == 0 {
			return nil, fmt.Errorf("%s has %q: write a number from 1 to 65535", field, key)
		}
		ports[int32(port)] = cmp.Or(holders[key], "another program")
	}
	return ports, nil
}
