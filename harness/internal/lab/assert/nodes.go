package assert

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// instance is what the simulated cloud knows of a node.
type instance struct {
	ProviderID string `json:"providerID"`
	InternalIP string `json:"internalIP"`
	ExternalIP string `json:"externalIP"`
}

// checkNodes returns a line for each node that has been initialised, and a problem for each that has not.
func (r *Recovery) checkNodes(ctx context.Context) (seen []string, problems NotRecovered, err error) {
	var cloud struct {
		Instances map[string]instance `json:"instances"`
	}
	if err := r.checker.readCloud(ctx, &cloud); err != nil {
		return nil, nil, err
	}
	for _, name := range r.scenario.Cluster.NodeNames() {
		node, err := r.checker.Client.Typed.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			problems = append(problems, "node "+name+" does not exist")
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		line, problem := r.checkNode(node, cloud.Instances[name])
		if problem != nil {
			problems = append(problems, problem.Error())
		} else if line != "" {
			seen = append(seen, line)
		}
	}
	return seen, problems, nil
}

// checkNode has nothing to check, and nothing to say, in a cluster without a cloud provider.
func (r *Recovery) checkNode(node *corev1.Node, want instance) (seen string, problem error) {
	switch {
	case r.scenario.Recovery.ProviderID != nil:
		return checkOverFake(node, want, *r.scenario.Recovery.ProviderID)
	case r.scenario.Cluster.CloudProvider == scenario.None:
		return "", nil
	}
	seen = fmt.Sprintf("%s has lost the taint, and has the cloud's addresses and providerID %s", node.Name, node.Spec.ProviderID)
	return seen, matchesInstance(node, want)
}

// checkOverFake is for a controller that asks a fake of the user's own, and gives providerIDs in its own form.
func checkOverFake(node *corev1.Node, want instance, form scenario.Pattern) (seen string, problem error) {
	if err := ready.Node(node); err != nil {
		return "", err
	}
	pattern, err := form.With(scenario.InstanceID, path.Base(want.ProviderID))
	if err != nil {
		return "", err
	}
	providerID := node.Spec.ProviderID
	if !pattern.Match(providerID) {
		return "", fmt.Errorf("node %s has the providerID %s, which does not match %q", node.Name, providerID, pattern)
	}
	fakeAsksCloud := strings.Contains(form.String(), scenario.InstanceID)
	if !fakeAsksCloud {
		return fmt.Sprintf("%s has lost the taint, and has the providerID %s", node.Name, providerID), nil
	}
	seen = fmt.Sprintf("%s has lost the taint, and has the cloud's addresses, and its id in the providerID %s", node.Name, providerID)
	return seen, hasAddresses(node, want)
}

func matchesInstance(node *corev1.Node, want instance) error {
	if err := ready.Node(node); err != nil {
		return err
	}
	if node.Spec.ProviderID != want.ProviderID {
		return fmt.Errorf("node %s has the providerID %s, and the cloud says %q", node.Name, node.Spec.ProviderID, want.ProviderID)
	}
	return hasAddresses(node, want)
}

func hasAddresses(node *corev1.Node, want instance) error {
	addresses := []corev1.NodeAddress{
		{Type: corev1.NodeInternalIP, Address: want.InternalIP},
		{Type: corev1.NodeExternalIP, Address: want.ExternalIP},
	}
	for _, address := range addresses {
		cloudHasIt := address.Address != ""
		if cloudHasIt && !slices.Contains(node.Status.Addresses, address) {
			return fmt.Errorf("node %s lacks the cloud's %s %s", node.Name, address.Type, address.Address)
		}
	}
	return nil
}
