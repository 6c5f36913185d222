package diagnose_test

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// expectBestFix compares the summary of a cause's best fix, or "manual".
func expectBestFix(t *testing.T, s *snapshot.Snapshot, id cause.ID, want string) {
	t.Helper()
	found := lists.Find(diagnose.Run(s).Causes, func(c cause.Cause) bool { return c.ID == id })
	if found.ID == "" {
		t.Fatalf("%s is not found", id)
	}
	got := found.Fixes[0].Summary
	if found.Fixes[0].ID == cause.Manual {
		got = "manual"
	}
	if !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestPodSecurityIsLoweredOnlyForWhatTheTemplateBreaks(t *testing.T) {
	for name, test := range map[string]struct {
		refusal     string
		hostNetwork bool
		want        string
	}{
		"the host's network":      {`violates PodSecurity \"baseline:`, true, "privileged in the namespace cloud-system"},
		"no security context":     {`violates PodSecurity \"restricted:`, false, "baseline in the namespace cloud-system"},
		"what a webhook injected": {`violates PodSecurity \"baseline:`, false, "manual"},
		"a quota":                 {`exceeded quota: small, requested: pods=1 \"`, true, "manual"},
	} {
		t.Run(name, func(t *testing.T) {
			s := fixtures.Load(t, "admission-rejected.1", `violates PodSecurity \"baseline:`, test.refusal)
			ccmSpec(s).HostNetwork = test.hostNetwork
			expectBestFix(t, s, diagnose.AdmissionRejected, test.want)
		})
	}
}

// amounts reads "cpu=1 memory=1Gi".
func amounts(text string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for pair := range strings.FieldsSeq(text) {
		name, amount, _ := strings.Cut(pair, "=")
		list[corev1.ResourceName(name)] = resource.MustParse(amount)
	}
	return list
}

func requesting(name, text string) corev1.Container {
	return corev1.Container{Name: name, Resources: corev1.ResourceRequirements{Requests: amounts(text)}}
}

// A crowdedCluster has one node of 2 cores and 2Gi, and a CCM that waits for it.
type crowdedCluster struct {
	*snapshot.Snapshot
	pod      *corev1.Pod
	template *corev1.PodSpec
}

func (c crowdedCluster) editBoth(edit func(*corev1.PodSpec)) {
	edit(&c.pod.Spec)
	edit(c.template)
}

func (c crowdedCluster) addNeighbour(requests string, priority int32) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "neighbour"},
		Spec:       corev1.PodSpec{NodeName: "node-1", Priority: &priority, Containers: []corev1.Container{requesting("c", requests)}},
	}
	c.Pods = append(c.Pods, pod)
	return pod
}

func (c crowdedCluster) addNode(allocatable string) {
	node := c.Nodes[0].DeepCopy()
	node.Name = "node-2"
	node.Status.Allocatable = amounts(allocatable)
	c.Nodes = append(c.Nodes, node)
}

func (c crowdedCluster) deployment() *appsv1.Deployment {
	return lists.Find(c.Deployments, func(d *appsv1.Deployment) bool { return d.Name == ccmName })
}

// addOldPod gives the Deployment an earlier revision that runs on the node.
func (c crowdedCluster) addOldPod(requests string) {
	set := lists.Find(c.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return metav1.IsControlledBy(c.pod, set) }).DeepCopy()
	set.Name, set.UID = ccmName+"-old", "old"
	set.Annotations = map[string]string{"deployment.kubernetes.io/revision": "0"}
	set.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = "old"
	set.Spec.Template.Spec.Containers[0].Resources.Requests = amounts(requests)
	pod := c.pod.DeepCopy()
	pod.Name, pod.UID, pod.Labels = set.Name+"-x7k2q", "old-pod", set.Labels
	pod.OwnerReferences[0].Name, pod.OwnerReferences[0].UID = set.Name, set.UID
	pod.Spec.NodeName = "node-1"
	pod.Spec.Containers[0].Resources.Requests = amounts(requests)
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning}
	c.ReplicaSets, c.Pods = append(c.ReplicaSets, set), append(c.Pods, pod)
}

func (c crowdedCluster) becomeDaemonSet() {
	d := c.deployment()
	set := &appsv1.DaemonSet{ObjectMeta: d.ObjectMeta, Spec: appsv1.DaemonSetSpec{Selector: d.Spec.Selector, Template: d.Spec.Template}}
	c.DaemonSets, c.Deployments, c.ReplicaSets = []*appsv1.DaemonSet{set}, nil, nil
	c.pod.OwnerReferences = []metav1.OwnerReference{{Kind: object.DaemonSet, Name: set.Name, UID: set.UID, Controller: new(true)}}
	c.pod.Spec.NodeSelector = map[string]string{"tied": "here"}
	c.Nodes[0].Labels["tied"] = "here"
}

func TestRequestsAreLoweredToWhatFits(t *testing.T) {
	const main = " for " + ccmName
	withSmallNode := func(c crowdedCluster) { c.addNode("cpu=1 memory=2Gi") }
	for name, test := range map[string]struct {
		requests string
		edit     func(crowdedCluster)
		want     string
	}{
		"half of the node":        {"cpu=100 memory=1500Mi", nil, ": 1 cpu" + main},
		"both resources":          {"cpu=100 memory=100Gi", nil, ": 1 cpu" + main + " and 1Gi memory" + main},
		"beside other pods":       {"cpu=2", func(c crowdedCluster) { c.addNeighbour("cpu=1500m", 0) }, ": 250m cpu" + main},
		"without preempting":      {"cpu=3", func(c crowdedCluster) { c.addNeighbour("cpu=1500m", -1) }, ": 250m cpu" + main},
		"no lower than the least": {"cpu=2", func(c crowdedCluster) { c.addNeighbour("cpu=1975m", 0) }, ": 20m cpu" + main},
		"too little CPU":          {"cpu=2", func(c crowdedCluster) { c.addNeighbour("cpu=1990m", 0) }, "manual"},
		"too little memory":       {"memory=1Gi", func(c crowdedCluster) { c.addNeighbour("memory=2000Mi", 0) }, "manual"},
		"a device":                {"cpu=100 example.test/gpu=1", nil, "manual"},
		"one replica, two nodes":  {"cpu=100", withSmallNode, ": 1 cpu" + main},
		"pods that are hidden":    {"cpu=100", func(c crowdedCluster) { c.Refusals = []snapshot.Refusal{{Kind: object.Pod}} }, "manual"},
		"a request from a webhook": {"cpu=100", func(c crowdedCluster) {
			c.template.Containers[0].Resources.Requests = amounts("cpu=1")
		}, "manual"},
		"only a limit": {"cpu=100", func(c crowdedCluster) {
			c.template.Containers[0].Resources = corev1.ResourceRequirements{Limits: amounts("cpu=100")}
		}, ": 1 cpu" + main},
		"a small second container": {"cpu=100", func(c crowdedCluster) {
			c.editBoth(func(spec *corev1.PodSpec) { spec.Containers = append(spec.Containers, requesting("proxy", "cpu=100m")) })
		}, ": 900m cpu" + main},
		"an init container": {"cpu=100m", func(c crowdedCluster) {
			c.editBoth(func(spec *corev1.PodSpec) { spec.InitContainers = []corev1.Container{requesting("init", "cpu=8")} })
		}, ": 1 cpu for init"},
		"an injected container": {"cpu=100m", func(c crowdedCluster) {
			c.pod.Spec.Containers = append(c.pod.Spec.Containers, requesting("mesh", "cpu=8"))
		}, "manual"},
		"two replicas": {"cpu=100", func(c crowdedCluster) {
			withSmallNode(c)
			c.deployment().Spec.Replicas = new(int32(2))
		}, ": 500m cpu" + main},
		"a cordoned node": {"cpu=100", func(c crowdedCluster) {
			withSmallNode(c)
			c.Nodes[0].Spec.Unschedulable = true
		}, ": 500m cpu" + main},
		"a DaemonSet": {"cpu=100", func(c crowdedCluster) {
			withSmallNode(c)
			c.becomeDaemonSet()
		}, ": 500m cpu" + main},
		"an old pod that stays":         {"cpu=100", func(c crowdedCluster) { c.addOldPod("cpu=1") }, ": 500m cpu" + main},
		"an old pod that is in the way": {"cpu=1500m", func(c crowdedCluster) { c.addOldPod("cpu=1500m") }, "goes first"},
	} {
		t.Run(name, func(t *testing.T) {
			s := fixtures.Load(t, "insufficient-resources.1")
			c := crowdedCluster{s, ccmPod(s), ccmSpec(s)}
			s.Pods = []*corev1.Pod{c.pod}
			s.Nodes[0].Status.Allocatable = amounts("cpu=2 memory=2Gi")
			c.editBoth(func(spec *corev1.PodSpec) { spec.Containers[0].Resources.Requests = amounts(test.requests) })
			if test.edit != nil {
				test.edit(c)
			}
			expectBestFix(t, s, diagnose.InsufficientResources, test.want)
		})
	}
}

func TestWhichNodesLoseTheExclusionLabel(t *testing.T) {
	for name, test := range map[string]struct {
		others []string
		want   string
	}{
		"the control plane alone":    {nil, "from node-1"},
		"workers first":              {[]string{"worker", "other-worker"}, "from other-worker and worker"},
		"no etcd node":               {[]string{"etcd"}, "from node-1"},
		"no node that is drained":    {[]string{"worker", "cordoned", "leaving"}, "from worker"},
		"only workers being drained": {[]string{"cordoned"}, "manual"},
		"a label that Talos sets":    {[]string{"talos"}, "manual"},
	} {
		t.Run(name, func(t *testing.T) {
			s := fixtures.Load(t, "load-balancer-no-targets.1")
			for _, other := range test.others {
				node := s.Nodes[0].DeepCopy()
				node.Name = other
				node.Labels = map[string]string{corev1.LabelNodeExcludeBalancers: "", "node-role.kubernetes.io/" + other: "true"}
				node.Spec.Unschedulable = other == "cordoned"
				if other == "talos" {
					node.Annotations = map[string]string{"talos.dev/owned-labels": `["` + corev1.LabelNodeExcludeBalancers + `"]`}
				}
				if other == "leaving" {
					node.Spec.Taints = slices.Concat(node.Spec.Taints, []corev1.Taint{{Key: "karpenter.sh/disrupted"}})
				}
				s.Nodes = append(s.Nodes, node)
			}
			expectBestFix(t, s, diagnose.LoadBalancerNoTargets, test.want)
			redact.Snapshot(s)
			expectBestFix(t, s, diagnose.LoadBalancerNoTargets, test.want)
		})
	}
}
