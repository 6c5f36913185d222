package fromsnapshot

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

var (
	firstNode     = object.Ref{Kind: object.Node, Name: scenario.NodeName(0)}
	notReadyTaint = corev1.Taint{Key: corev1.TaintNodeNotReady}

	// The kubelet sets these labels itself, or they would leave the one node out of load balancers.
	labelsNotCopied = []string{
		corev1.LabelOSStable,
		corev1.LabelArchStable,
		"beta.kubernetes.io/os",
		"beta.kubernetes.io/arch",
		corev1.LabelNodeExcludeBalancers,
	}
)

// copyNode gives the scenario one node, which is like the original's.
func (d *draft) copyNode() error {
	if d.originalNode == nil {
		return d.usePlainNode()
	}
	labels := validLabels(d.originalNode.Labels, labelsNotCopied...)
	taints := lists.Filter(d.originalNode.Spec.Taints, workloads.IsPermanentTaint)
	d.scenario.Cluster.Nodes = []scenario.Node{frommanifests.NodeLike(scenario.ControlPlane, labels, taints)}
	d.subject.allowAnyArchitecture()
	d.noteFaithful("One node stands for the cluster's, with the labels and lasting taints of %s.", d.originalNode.Name)
	return nil
}

func (d *draft) usePlainNode() error {
	if d.recipe.needsNodeLabels {
		return errors.New("the input shows no node's labels")
	}
	d.scenario.Cluster.Nodes = []scenario.Node{{Role: scenario.ControlPlane}}
	d.subject.dropSelectors()
	d.noteSimulated("The node is a plain one, and nothing selects it.")
	return nil
}

// letSubjectOnNode is for an original that got its node in some other way: it is static or pinned, or came before the taint.
func (d *draft) letSubjectOnNode() error {
	if !d.original.HasScheduledPod() {
		return nil
	}
	for _, c := range d.errorsInSpec(d.subject) {
		if remove := recipes[c.ID].removeFromSpec; remove != nil {
			remove(d, c)
		}
	}
	return nil
}

// errorsInSpec lists the errors that 'repro check' would find in a workload, on the replay's node.
func (d *draft) errorsInSpec(w *workload) []cause.Cause {
	node := profile.Node{Name: firstNode.Name, Role: profile.ControlPlane, Labels: d.node().Labels, Taints: d.permanentTaints()}
	install := diagnose.Install{Objects: []runtime.Object{w.build()}, Profile: profile.Profile{Nodes: []profile.Node{node}}}
	isError := func(c cause.Cause) bool { return c.Severity == cause.Error }
	return lists.Filter(diagnose.Predict(install).Causes, isError)
}

// permanentTaints are those that the replay's node keeps once it is initialised.
func (d *draft) permanentTaints() []corev1.Taint {
	var taints []corev1.Taint
	for _, taint := range d.node().Taints {
		taints = append(taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
	}
	return lists.Filter(taints, workloads.IsPermanentTaint)
}

func (d *draft) taintNode(taint corev1.Taint) {
	node := d.node()
	node.Taints = append(node.Taints, scenario.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
}
