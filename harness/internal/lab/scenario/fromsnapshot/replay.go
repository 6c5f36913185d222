// Package fromsnapshot derives a scenario from the snapshot of a stuck cluster. The snapshot is a stranger's:
// only stand-ins run, and only the fields in workload.go are taken from it.
package fromsnapshot

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// Cannot says why there is nothing that could be replayed.
type Cannot string

func (c Cannot) Error() string { return string(c) }

func cannot(format string, args ...any) error { return Cannot(fmt.Sprintf(format, args...)) }

// Derived is a scenario's folder, and how close it comes to the cluster.
type Derived struct {
	Cause               cause.Cause
	Files               map[string][]byte
	Faithful, Simulated []string
}

// A draft is a scenario in the making. It starts as a cluster that has only the faults that its pod spec
// shows, and a recipe then sets the cause up.
type draft struct {
	Derived
	source *workloads.Cluster
	recipe recipe

	scenario *scenario.Scenario
	fault    *scenario.Fault
	// subject is the workload at fault, or else the CCM. mended is what a manual fix puts in its place.
	subject, mended *workload
	// original is the subject as the input has it. It has only a role if the subject is made up.
	original *workloads.Workload
	// originalNode runs the original, or comes nearest to taking it. It may be nil.
	originalNode *corev1.Node
	// withheld are placeholders that only the manual fix brings.
	cast                   frommanifests.Cast
	placeholders           frommanifests.Placeholders
	others, withheld       []runtime.Object
	setUp, afterInstalling []scenario.Step
	denied                 string
	absent, untainted      bool
}

// Derive redacts the snapshot, and makes a scenario that fails with its first cause.
func Derive(s *snapshot.Snapshot) (Derived, error) {
	redact.Snapshot(s)
	verdict := diagnose.Run(s)
	first, broken := verdict.FirstError()
	if !broken {
		return Derived{}, cannot("there is no cause to replay, as the verdict is %s: %s", verdict.Status, verdict.Summary)
	}
	how := recipes[first.ID]
	if how.setUp == nil {
		return Derived{}, cannot("%s cannot be replayed: only the real program knows why it crashes, and a replay runs stand-ins", first.ID)
	}
	d := &draft{
		Derived: Derived{Cause: first}, source: workloads.Group(s), recipe: how, placeholders: frommanifests.Placeholders{Held: podrefs.Set{}},
		scenario: &scenario.Scenario{
			APIVersion: scenario.APIVersion, Summary: "A replay of " + string(first.ID) + ": " + first.Summary + ".", Files: map[string][]byte{},
			Faults: []scenario.Fault{{Cause: string(first.ID)}},
		},
	}
	d.fault = &d.scenario.Faults[0]
	for _, step := range []func() error{d.chooseSubject, d.shapeNode, d.letOnNode, d.castSubject, func() error { return how.setUp(d) }, d.assemble} {
		if err := step(); err != nil {
			return Derived{}, cannot("%s cannot be replayed: %v", first.ID, err)
		}
	}
	d.scenario.Differences = d.Simulated
	var err error
	if d.Files, err = scenario.Write(d.scenario); err == nil {
		_, err = scenario.Read("the derived scenario", d.Files)
	}
	if err != nil {
		return Derived{}, cannot("%s cannot be replayed, as the input holds something that Kubernetes would not take: %v", first.ID, err)
	}
	return d.Derived, nil
}

// Replays reports whether a cause has a way to be replayed.
func Replays(id cause.ID) bool { return recipes[id].setUp != nil }

func (d *draft) faithful(format string, args ...any) {
	d.Faithful = append(d.Faithful, fmt.Sprintf(format, args...))
}

func (d *draft) simulated(format string, args ...any) {
	d.Simulated = append(d.Simulated, fmt.Sprintf(format, args...))
}

// findOriginal returns the workload at fault, or the CCM where the fault is another's. It is empty if the input has neither.
func (d *draft) findOriginal() *workloads.Workload {
	atFault := d.source.Workload(d.Cause.Object)
	isSuspect := atFault != nil && d.source.IsSuspect(atFault)
	if isSuspect && !d.recipe.alwaysMainController {
		return atFault
	}
	return cmp.Or(d.source.MainController(), &workloads.Workload{})
}

func (d *draft) chooseSubject() error {
	d.original = d.findOriginal()
	ref := d.original.Ref
	isFittingMachineController := d.original.Role == workloads.MachineController && d.recipe.machineController
	switch {
	case d.recipe.anyController && d.original.Spec == nil:
		d.subject = soundCCM()
		d.original = &workloads.Workload{Role: workloads.CloudController}
		d.simulated("The cloud controller manager is made up.")
		return nil
	case d.original.Spec == nil || !isValidName(ref):
		return Cannot("the input does not show the pod spec of " + cmp.Or(ref.String(), "the cloud controller manager") + "; capture the live cluster, or a 'kubectl cluster-info dump -A'")
	case !d.original.IsCCM() && !d.recipe.anyProgram && !isFittingMachineController:
		return fmt.Errorf("%s is not a cloud controller manager, and has no stand-in that could fail so", ref)
	}
	if container := d.Cause.Detail.Container; container != "" && container != d.original.MainContainer().Name && ref == d.Cause.Object {
		if !d.recipe.anyProgram {
			return fmt.Errorf("the fault is in the container %s, and only the controller's own has a stand-in", container)
		}
		d.simulated("The fault of the container %s is moved to the controller's own.", container)
	}
	d.originalNode = d.source.NearestNode(d.original)
	d.subject = adopt(d.original)
	d.faithful("%s has its own image name, arguments, ports, network, mounts, selectors and tolerations, but for what is listed as simulated.", ref)
	if d.original.Spec.DNSPolicy == corev1.DNSNone {
		d.simulated("It uses the node's resolver in place of its own name servers.")
	}
	if d.subject.ref.Kind != ref.Kind {
		d.simulated("It is a Deployment here.")
	}
	d.simulated("It has one pod of one container, with no privileges or resources, and its host paths are under %s.", scratch)
	return nil
}

func soundCCM() *workload {
	w := madeUp(object.Deployment, "kube-system", "cloud-controller-manager", "cloud-controller-manager")
	w.role = workloads.CloudController
	w.spec.ServiceAccountName, w.spec.HostNetwork = "replay-cloud-controller-manager", true
	w.container().Args = []string{"--leader-elect=false"}
	w.tolerate(cloudTaint)
	return w
}

func (d *draft) image() *scenario.Image {
	path := scenario.Image{Name: d.subject.container().Image}.Path()
	return &d.cast.Images[slices.IndexFunc(d.cast.Images, func(image scenario.Image) bool { return image.Path() == path })]
}
