package remedy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

var (
	errAlreadyMade = errors.New("this change is already made")
	errStaticPod   = errors.New("this is a static pod: make the change in its file on the node")
	// errNeedsCluster is how a fix ends in a preview, if it rests on something that a snapshot does not hold.
	errNeedsCluster = errors.New("it has to read the cluster")
)

// Vet tries each automatic fix on a snapshot's own copy of the workload, so that no report offers what Make would refuse.
// A fix that is refused becomes a manual one, and one whose outcome the snapshot does not settle is marked PlanFirst.
func Vet(ctx context.Context, s *snapshot.Snapshot, causes []cause.Cause) {
	for i, found := range causes {
		fixes := slices.Clone(found.Fixes) // Causes may share them.
		for j, fix := range fixes {
			if fix.ID != cause.Manual {
				fixes[j] = vetFix(ctx, s, found, fix)
			}
		}
		causes[i].Fixes = fixes
	}
}

func vetFix(ctx context.Context, s *snapshot.Snapshot, found cause.Cause, fix cause.Fix) cause.Fix {
	workload, _ := s.Find(found.Object).(client.Object)
	if !hasContainers(workload) {
		workload = nil
	}
	if err := checkRecipient(found, fix.ID); err != nil {
		return byHand(fix, []string{whyByHand(workload, err)})
	}
	if workload == nil && !needsNoWorkload[fix.ID] {
		return vetUnseen(s, found, fix)
	}
	e, err := try(ctx, s, workload, found, fix.ID)
	isSketchy := !s.Whole && !isCompleteWorkload(workload)
	switch {
	case errors.Is(err, errNeedsCluster):
		return planFirst(fix, asksCluster)
	case err != nil && isSketchy && !errors.Is(err, errStaticPod):
		return planFirst(fix, asksCluster) // What the fix misses may only be missing from kubectl's text.
	case err != nil:
		return byHand(fix, manualSteps(found, workload, err))
	case e.needs != "":
		fix.Needs = e.needs
	case readsRegistry(fix.ID):
		return planFirst(fix, asksRegistry)
	case e.isUnsettled:
		return planFirst(fix, asksCluster)
	}
	return fix
}

// vetUnseen is for a cause whose pod spec the snapshot lacks, as pasted text does.
func vetUnseen(s *snapshot.Snapshot, found cause.Cause, fix cause.Fix) cause.Fix {
	switch {
	case found.Object.Kind != "" && !isWorkloadKind(found.Object.Kind):
		return byHand(fix, manualSteps(found, nil, cannotEdit(found.Object)))
	case readsRegistry(fix.ID):
		return planFirst(fix, asksRegistry)
	case s.Whole || fix.ID == cause.SetPodRange:
		return planFirst(fix, asksCluster)
	}
	return fix
}

// try runs a fix with placeholders for its inputs. It fails where Make would, whatever the inputs were.
func try(ctx context.Context, s *snapshot.Snapshot, workload client.Object, found cause.Cause, id cause.FixID) (*edit, error) {
	e := newPreview(s, workload, found)
	err := e.fixWithPlaceholders(ctx, id)
	switch {
	case errors.Is(err, errNoChange):
		return e, nil
	case err != nil:
		return e, err
	case !e.edits(workload) && len(e.otherChanges) > 0:
		return e, nil
	case !e.edits(workload):
		return e, errAlreadyMade
	}
	return e, checkTakesNewSpec(s, found.Object, workload)
}

// checkTakesNewSpec fails for a workload that can be neither patched nor recreated with another spec.
func checkTakesNewSpec(s *snapshot.Snapshot, ref object.Ref, workload client.Object) error {
	if err := checkEditable(ref, workload); err != nil || !needsRecreating(ref) {
		return err
	}
	nodeName := object.PodSpec(workload).NodeName
	node := lists.Find(s.Nodes, func(node *corev1.Node) bool { return node.Name == nodeName })
	return checkDeletableOn(node, workload)
}

// checkEditable fails for a workload whose spec no fix can change.
func checkEditable(ref object.Ref, workload client.Object) error {
	if _, static := workload.GetAnnotations()[corev1.MirrorPodAnnotationKey]; static {
		return errStaticPod
	}
	if isTerminating(workload) {
		return fmt.Errorf("%s is being deleted: make the change in whatever creates it again", ref)
	}
	return nil
}

func cannotEdit(ref object.Ref) error {
	return fmt.Errorf("repro cannot edit %s; make this change by hand", ref)
}

func readsRegistry(id cause.FixID) bool {
	return id == cause.UseListedTag || id == cause.PinOlderVersion || id == cause.UseImageEntrypoint
}

const (
	asksRegistry = "the plan asks the registry whether it can"
	asksCluster  = "the plan asks the cluster whether it can"
)

func planFirst(fix cause.Fix, why string) cause.Fix {
	fix.Summary += " (" + why + ")"
	fix.PlanFirst = true
	return fix
}

func byHand(fix cause.Fix, steps []string) cause.Fix {
	return cause.Fix{ID: cause.Manual, Summary: fix.Summary, Steps: steps}
}

// manualSteps says why a fix is refused, and how a person makes the change. The workload may be nil.
func manualSteps(found cause.Cause, workload client.Object, refusal error) []string {
	return append([]string{whyByHand(workload, refusal)}, editSteps(found, workload, refusal)...)
}

func whyByHand(workload client.Object, refusal error) string {
	return "It is not automatic here, because " + redact.ForObjects(workload).Text(refusal.Error()) + "."
}

// editSteps is empty where there is nothing to edit, or one of the cause's own manual fixes says how.
func editSteps(found cause.Cause, workload client.Object, refusal error) []string {
	isWorkload := found.Object.Kind == "" || isWorkloadKind(found.Object.Kind)
	if !isWorkload || errors.Is(refusal, errAlreadyMade) || isTerminating(workload) {
		return nil
	}
	step := diagnose.EditStep(found.Object, workload)
	hasStep := func(fix cause.Fix) bool { return slices.Contains(fix.Steps, step) }
	if slices.ContainsFunc(found.Fixes, hasStep) {
		return nil
	}
	return []string{step}
}

// VetFirst is for causes that were found with more than 'repro fix' knows, such as an awaited workload or a user's signatures.
// It makes the first cause's fixes manual, unless 'repro fix' would take that same cause.
func VetFirst(s *snapshot.Snapshot, causes []cause.Cause) {
	isAutomatic := func(fix cause.Fix) bool { return fix.ID != cause.Manual }
	if len(causes) == 0 || !slices.ContainsFunc(causes[0].Fixes, isAutomatic) {
		return
	}
	found := causes[0]
	taken, _ := CauseToFix(diagnose.Run(s), "")
	if taken.ID == found.ID && taken.Object == found.Object {
		if taken.Severity == cause.Warning { // Its fixes need their ids.
			causes[0].Fixes = taken.Fixes
			causes[0].Detail = taken.Detail
		}
		return
	}
	refusal := errors.New("'repro fix' mends only what plain 'repro diagnose' reports, which finds no error")
	if taken.Severity == cause.Error {
		refusal = fmt.Errorf("'repro fix' would first mend what plain 'repro diagnose' reports, which is %s", taken.ID)
	}
	workload, _ := s.Find(found.Object).(client.Object)
	fixes := slices.Clone(found.Fixes)
	for i, fix := range fixes {
		if isAutomatic(fix) {
			fixes[i] = byHand(fix, manualSteps(found, workload, refusal))
		}
	}
	causes[0].Fixes = fixes
}
