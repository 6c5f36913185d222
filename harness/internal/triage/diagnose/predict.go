package diagnose

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// Install is a set of manifests, and what is known of where they will go.
type Install struct {
	Objects []runtime.Object
	Profile profile.Profile
	// Architectures each have to work, and the nodes have the first. Without any, the nodes have the profile's,
	// or else amd64 unless the CCM asks for arm64, and the other of the two is only warned of.
	Architectures []string
	// Library is the version of k8s.io/cloud-provider that the CCM is built with, if that is known.
	Library upstream.Version
	// Images has what registries said, if they were asked.
	Images map[string]Image
}

// Image is a registry's answer.
type Image struct {
	Exists    bool
	Platforms []string
	// Refusal is set where the registry would not say.
	Refusal string
}

// Prediction is what the rules expect of an install.
type Prediction struct {
	// Causes have the errors first. Notes are causes that the installer is trusted to prevent.
	Causes, Notes []cause.Cause
	// Cluster has the manifests' workloads on the profile's nodes.
	Cluster *workloads.Cluster
	// Controller is the workload that initialises nodes, or ought to. It is nil if none is meant for that.
	Controller *workloads.Workload
}

// A plannedInstall is the part of a view that only manifests have.
type plannedInstall struct {
	Install
	// manifests has the objects by name.
	manifests podrefs.Set
	// profileNodes has the profile's nodes by name.
	profileNodes map[string]profile.Node
	// architecture is that of the nodes.
	architecture string
}

const (
	amd64 = "amd64"
	arm64 = "arm64"
)

// Predict places manifests on a profile's fresh nodes, and runs the rules on them.
func Predict(install Install) Prediction {
	prediction := runRulesOnManifests(install)
	redactPrediction(prediction, install)
	return prediction
}

// runRulesOnManifests gives a prediction that still has the credentials of what it quotes.
func runRulesOnManifests(install Install) Prediction {
	v := viewOfInstall(install)
	for _, rule := range runOrder() {
		v.apply(rule, rule.find)
		if rule.predict != nil {
			v.apply(rule, rule.predict)
		}
	}

	prediction := Prediction{Cluster: v.Cluster, Controller: v.intendedController()}
	hasCCM := prediction.Controller != nil
	for _, f := range v.findings {
		// Without a CCM, which may be in other files, only its installer is judged.
		isJudged := f.workload != nil && (hasCCM || f.workload.Role == workloads.Installer)
		switch {
		case !isJudged:
			continue
		case f.note:
			prediction.Notes = append(prediction.Notes, v.toCause(f))
		default:
			prediction.Causes = append(prediction.Causes, v.toCause(f))
		}
	}
	sortCauses(prediction.Causes)
	sortCauses(prediction.Notes)
	return prediction
}

// intendedController is the main controller, unless each CCM in the manifests leaves initialisation to another on purpose.
func (v *view) intendedController() *workload {
	main := v.MainController()
	if main == nil || !v.isForLifecycleAlone(main) {
		return main
	}
	return lists.Find(v.Workloads, func(w *workload) bool { return w.IsCCM() && !v.isForLifecycleAlone(w) })
}

// isForLifecycleAlone reports whether a controller in manifests only deletes nodes, as one does that runs beside another provider's CCM.
func (v *view) isForLifecycleAlone(w *workload) bool {
	return v.isPrediction() && podflags.OnlyNodeLifecycle(w.MainContainer())
}

func viewOfInstall(install Install) *view {
	s := &snapshot.Snapshot{Whole: true}
	for _, o := range install.Objects {
		if object.PodSpec(o) != nil {
			s.Add(o)
		}
	}
	architecture := chooseArchitecture(install, workloads.Group(s).MainController())
	s.Nodes = freshNodes(install.Profile, architecture)

	v := newView(s, signatures.Set{}, nil)
	v.install = &plannedInstall{Install: install, manifests: podrefs.NewSet(install.Objects), architecture: architecture}
	v.install.profileNodes = map[string]profile.Node{}
	for _, node := range install.Profile.Nodes {
		v.install.profileNodes[node.Name] = node
	}
	return v
}

func chooseArchitecture(install Install, ccm *workload) string {
	if len(install.Architectures) > 0 {
		return install.Architectures[0]
	}
	for _, node := range install.Profile.Nodes {
		if architecture := node.Labels[corev1.LabelArchStable]; architecture != "" {
			return architecture
		}
	}
	if ccm != nil && ccm.Spec != nil && workloads.RequiredLabels(ccm.Spec)[corev1.LabelArchStable] == arm64 {
		return arm64
	}
	return amd64
}

// freshNodes have the cloud's taint. They lack the not-ready taint: it goes by itself, so what waits for that is only noted.
func freshNodes(p profile.Profile, architecture string) []*corev1.Node {
	nodes := make([]*corev1.Node, len(p.Nodes))
	for i, node := range p.Nodes {
		labels := map[string]string{
			corev1.LabelHostname:      node.Name,
			corev1.LabelOSStable:      "linux",
			corev1.LabelArchStable:    architecture,
			"beta.kubernetes.io/os":   "linux",
			"beta.kubernetes.io/arch": architecture,
		}
		maps.Copy(labels, node.Labels)
		nodes[i] = &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: node.Name, Labels: labels},
			Spec:       corev1.NodeSpec{Taints: slices.Concat([]corev1.Taint{workloads.CloudTaint}, node.Taints)},
		}
	}
	return nodes
}

// profileOf returns what the profile says of one of its fresh nodes.
func (p *plannedInstall) profileOf(node *corev1.Node) profile.Node {
	return p.profileNodes[node.Name]
}

func (p *plannedInstall) isControlPlane(node *corev1.Node) bool {
	return p.profileOf(node).Role == profile.ControlPlane
}

func (p *plannedInstall) lacksNodeIP(node *corev1.Node) bool { return !p.profileOf(node).HasNodeIP }

// isPrediction reports whether the rules run on manifests, and not on a cluster.
func (v *view) isPrediction() bool { return v.install != nil }

// isOptional reports whether a cluster would come up whatever became of a workload in the manifests.
func (v *view) isOptional(w *workload) bool {
	return w.Role == workloads.MachineController || (v.IsSecondaryController(w) && !v.DelegatesToNodeManager(w))
}
