package profilefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	cloudproviderapi "k8s.io/cloud-provider/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// This file turns the nodes of a working cluster back into fresh ones.

const saveNodes = "save all that 'kubectl get nodes -o yaml' prints"

// FromCluster makes a profile of nodes. It takes what they do not show, such as their ports, from their distribution's profile.
func FromCluster(saved *snapshot.Snapshot) (profile.Profile, error) {
	if err := checkNodesAreWhole(saved); err != nil {
		return profile.Profile{}, err
	}
	nodes := lists.Filter(saved.Nodes, isLinuxInstance)
	if len(nodes) == 0 {
		return profile.Profile{}, errors.New("it has only Windows, virtual or edge nodes: give a list that has the cloud's Linux nodes")
	}
	distribution, err := profile.Named(distributionOf(nodes))
	if err != nil {
		return profile.Profile{}, err
	}
	p := distribution
	p.Nodes = nil
	for _, node := range nodes {
		p.Nodes = append(p.Nodes, freshNode(node, distribution))
	}
	profile.SortNodes(p.Nodes)
	return p, nil
}

func checkNodesAreWhole(saved *snapshot.Snapshot) error {
	hasOnlyName := func(node *corev1.Node) bool { return node.Annotations[snapshot.Sketch] == snapshot.Named }
	unlabelled := lists.Find(saved.Nodes, func(node *corev1.Node) bool { return len(node.Labels) == 0 })
	switch {
	case saved.Partial:
		return fmt.Errorf("it is damaged, so a node may be missing (%s): %s", strings.Join(saved.Unseen, "; "), saveNodes)
	case len(saved.Nodes) == 0:
		return fmt.Errorf("it has no nodes: %s, or write a profile with apiVersion: %s", saveNodes, profile.APIVersion)
	case slices.ContainsFunc(saved.Nodes, hasOnlyName):
		return errors.New("it does not show the nodes' taints, or is cut short before a node's status: " + saveNodes)
	case unlabelled != nil:
		return fmt.Errorf("it shows no labels of the node %q: %s", unlabelled.Name, saveNodes)
	}
	return nil
}

func isLinuxInstance(node *corev1.Node) bool {
	return node.Labels[corev1.LabelOSStable] != string(corev1.Windows) && !workloads.IsOutsideCloud(node)
}

// distributionOf names the built-in profile that is nearest to a cluster.
func distributionOf(nodes []*corev1.Node) string {
	node := cmp.Or(lists.Find(nodes, workloads.IsControlPlane), nodes[0])
	info := node.Status.NodeInfo
	switch {
	case strings.Contains(info.KubeletVersion, "+k3s"):
		return "k3s"
	case strings.Contains(info.KubeletVersion, "+rke2") && roleOf(node) == profile.ControlPlane && !hasEtcd(node):
		return "rke2-split"
	case strings.Contains(info.KubeletVersion, "+rke2"):
		return "rke2"
	case strings.HasPrefix(info.OSImage, "Talos"):
		return "talos"
	case metav1.HasAnnotation(node.ObjectMeta, "cluster.x-k8s.io/machine"):
		return "cluster-api"
	}
	return profile.Default
}

func hasEtcd(node *corev1.Node) bool {
	return metav1.HasLabel(node.ObjectMeta, "node-role.kubernetes.io/etcd")
}

func roleOf(node *corev1.Node) string {
	switch {
	case workloads.IsControlPlane(node):
		return profile.ControlPlane
	case hasEtcd(node):
		return profile.Etcd
	}
	return profile.Worker
}

func freshNode(node *corev1.Node, distribution profile.Profile) profile.Node {
	role := roleOf(node)
	usual := usualNode(distribution, role)
	labels := maps.Clone(node.Labels)
	maps.DeleteFunc(labels, func(key, _ string) bool { return cloudLabel.MatchString(key) })
	return profile.Node{
		Name:          node.Name,
		Role:          role,
		Labels:        labels,
		Taints:        freshTaints(node, usual),
		HasNodeIP:     hasNodeIP(node, usual),
		Minimum:       sizeOf(node, usual),
		Ports:         usual.Ports,
		OptionalPorts: usual.OptionalPorts,
	}
}

// usualNode is the distribution's node of a role, or else its worker, which is the last.
func usualNode(distribution profile.Profile, role string) profile.Node {
	i := slices.IndexFunc(distribution.Nodes, func(node profile.Node) bool { return node.Role == role })
	if i < 0 {
		i = len(distribution.Nodes) - 1
	}
	return distribution.Nodes[i]
}

// cloudLabel matches the labels that the library's node controller adds, and those that providers and storage drivers name after them.
var cloudLabel = regexp.MustCompile(`^(topology|failure-domain|instance)\.|^(node|beta)\.kubernetes\.io/instance-type$`)

// freshTaints has the node's lasting taints, and the start-up taints that it still has or must have had.
func freshTaints(node *corev1.Node, usual profile.Node) []corev1.Taint {
	var taints []corev1.Taint
	for _, taint := range slices.Concat(node.Spec.Taints, lists.Filter(usual.Taints, workloads.IsStartupTaint)) {
		isListed := slices.ContainsFunc(taints, func(listed corev1.Taint) bool { return listed.MatchTaint(&taint) })
		if !isListed && !isPassing(taint) {
			taints = append(taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
		}
	}
	return taints
}

// drainTaint matches the taints of the tools that empty a node before it goes or restarts.
var drainTaint = regexp.MustCompile(`ClusterAutoscaler$|^karpenter\.sh/disrupt|termination|reboot`)

// isPassing is true for a taint that says how a node is today, and for the cloud's own, which is added later.
func isPassing(taint corev1.Taint) bool {
	isFromCloud := strings.HasPrefix(taint.Key, "node.cloudprovider.kubernetes.io/")
	keepsNothingOut := taint.Effect == corev1.TaintEffectPreferNoSchedule
	return isFromCloud || keepsNothingOut || workloads.IsConditionTaint(taint) || drainTaint.MatchString(taint.Key)
}

// hasNodeIP goes by the annotation in which a kubelet tells the CCM its --node-ip. One that expects no CCM leaves none.
func hasNodeIP(node *corev1.Node, usual profile.Node) bool {
	if metav1.HasAnnotation(node.ObjectMeta, cloudproviderapi.AnnotationAlphaProvidedIPAddr) {
		return true
	}
	// Only a whole object shows every annotation.
	isWhole := node.Annotations[snapshot.Sketch] == ""
	return usual.HasNodeIP && (workloads.IsSkipped(node) || !isWhole)
}

func sizeOf(node *corev1.Node, usual profile.Node) corev1.ResourceList {
	size := usual.Minimum.DeepCopy()
	for name := range size {
		if amount, isKnown := node.Status.Allocatable[name]; isKnown {
			size[name] = amount
		}
	}
	return size
}
