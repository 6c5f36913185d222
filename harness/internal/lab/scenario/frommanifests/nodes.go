package frommanifests

import (
	"fmt"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// mostNodes is as many kind nodes as a profile may need.
const mostNodes = 6

// A kubelet sets these to what its machine is.
var platformLabels = []string{corev1.LabelOSStable, corev1.LabelArchStable, "beta.kubernetes.io/os", "beta.kubernetes.io/arch"}

// profileNodes returns the kind nodes that stand for a profile's, and says how they differ from those.
func profileNodes(options Options, prediction diagnose.Prediction) (nodes []scenario.Node, changes []string, err error) {
	files, err := nodeFiles(options.NodeFiles)
	if err != nil {
		return nil, nil, err
	}
	all := options.Profile.Nodes
	distinct := distinctNodes(all, prediction.Cluster)
	if len(distinct) > mostNodes {
		return nil, nil, fmt.Errorf("the profile %s has %d nodes that differ in role, in taints or in what selects them, "+
			"and at most %d are booted: list fewer, or use 'repro check'", options.Profile.Name, len(distinct), mostNodes)
	}
	if len(distinct) < len(all) {
		changes = append(changes, fmt.Sprintf("the profile's %d nodes are booted as %d, one of each kind", len(all), len(distinct)))
	}

	// Nothing on kind removes another controller's start-up taint. In a real cluster it stays too, if the CCM cannot be scheduled.
	keepsEveryTaint := slices.ContainsFunc(prediction.Causes, isBlockedByTaint)
	for i, from := range distinct {
		var taints []corev1.Taint
		for _, taint := range from.Taints {
			if workloads.IsPermanentTaint(taint) || (keepsEveryTaint && workloads.IsStartupTaint(taint)) {
				taints = append(taints, taint)
			} else {
				changes = append(changes, fmt.Sprintf("%s lacks the taint %s, which nothing would remove", scenario.NodeName(i), taint.Key))
			}
		}
		role := profile.Worker
		if i == 0 {
			role = scenario.ControlPlane
		}
		node := NodeLike(role, labelsOnKind(from, prediction.Cluster), taints)
		node.Files = files
		nodes = append(nodes, node)
	}
	return nodes, changes, nil
}

func isBlockedByTaint(c cause.Cause) bool {
	return c.ID == diagnose.MissingToleration && c.Severity == cause.Error
}

func nodeFiles(paths []string) (map[string]string, error) {
	files := map[string]string{}
	for _, file := range paths {
		if !path.IsAbs(file) {
			return nil, fmt.Errorf("--node-file is a path on the node, which starts with /, and %q does not", file)
		}
		files[file] = Placeholder
	}
	return files, nil
}

// distinctNodes keeps the first of the nodes that have the same role and taints, and that the same workloads select.
func distinctNodes(nodes []profile.Node, cluster *workloads.Cluster) []profile.Node {
	selectedBy := map[string][]int{}
	for i, w := range cluster.Workloads {
		if w.Spec == nil {
			continue
		}
		for _, node := range workloads.SelectedNodes(w.PodToSchedule(), cluster.Nodes) {
			selectedBy[node.Name] = append(selectedBy[node.Name], i)
		}
	}
	isSeen := map[string]bool{}
	return lists.Filter(nodes, func(node profile.Node) bool {
		var taints []string
		for _, taint := range node.Taints {
			taints = append(taints, taint.ToString())
		}
		slices.Sort(taints)
		kind := fmt.Sprint(node.Role, taints, selectedBy[node.Name])
		isFirst := !isSeen[kind]
		isSeen[kind] = true
		return isFirst
	})
}

// labelsOnKind leaves a kind node its own platform, and its own host name unless a workload asks for a node by that.
func labelsOnKind(node profile.Node, cluster *workloads.Cluster) map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, node.Labels)
	for _, key := range platformLabels {
		delete(labels, key)
	}
	asksForHost := func(w *workloads.Workload) bool {
		return w.Spec != nil && workloads.RequiredLabels(w.Spec)[corev1.LabelHostname] != ""
	}
	delete(labels, corev1.LabelHostname)
	if slices.ContainsFunc(cluster.Workloads, asksForHost) {
		labels[corev1.LabelHostname] = cluster.Node(node.Name).Labels[corev1.LabelHostname]
	}
	return labels
}

// NodeLike describes a kind node that has these labels and taints in place of kubeadm's.
func NodeLike(role string, labels map[string]string, taints []corev1.Taint) scenario.Node {
	node := scenario.Node{Role: role, Labels: labels, Bare: true}
	for _, taint := range taints {
		node.Taints = append(node.Taints, scenario.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
	}
	return node
}
