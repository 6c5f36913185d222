package wait

import (
	"errors"

	"al.essio.dev/pkg/shellescape"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

func describeCommands(refs []object.Ref) []string {
	commands := []string{}
	for _, ref := range refs {
		commands = append(commands, "kubectl describe "+shellescape.QuoteCommand(ref.KubectlArgs()))
	}
	return commands
}

// oldPodCommands returns commands that list the outdated pods of workloads with the OnDelete strategy.
func oldPodCommands(s *snapshot.Snapshot, refs []object.Ref) []string {
	var commands []string
	for _, ref := range refs {
		workload := s.Find(ref)
		if workload == nil || !errors.Is(ready.Object(workload), ready.ErrOnDelete) {
			continue
		}
		words := []string{"kubectl", "get", "pods", "-n", ref.Namespace, "-l", oldPodSelector(workload)}
		commands = append(commands, shellescape.QuoteCommand(words))
	}
	return commands
}

func oldPodSelector(workload metav1.Object) string {
	switch w := workload.(type) {
	case *appsv1.DaemonSet:
		generation := w.Annotations[appsv1.DeprecatedTemplateGeneration]
		return metav1.FormatLabelSelector(w.Spec.Selector) + ",pod-template-generation!=" + generation
	case *appsv1.StatefulSet:
		return metav1.FormatLabelSelector(w.Spec.Selector) + "," + appsv1.StatefulSetRevisionLabel + "!=" + w.Status.UpdateRevision
	}
	return ""
}
