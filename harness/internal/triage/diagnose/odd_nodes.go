package diagnose

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// This file works out whether anything waits on a node that the CCM has skipped, while it has initialised others.

const clusterAPITaintKey = "node.cluster.x-k8s.io/uninitialized"

var (
	providerIDMention = regexp.MustCompile(`(?i)provider[ _-]?id`)
	// A CCM gives these labels to a node as it initialises it.
	cloudLabels = []string{corev1.LabelTopologyZone, corev1.LabelTopologyRegion, corev1.LabelInstanceTypeStable}
)

// evidenceOfWaitOn is nil unless something needs a node's providerID, or the labels that come with it.
func (v *view) evidenceOfWaitOn(node *corev1.Node) []cause.Evidence {
	if slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == clusterAPITaintKey }) {
		return fact("node "+node.Name, "keeps %s, which Cluster API removes once it has a providerID", clusterAPITaintKey)
	}
	for _, w := range v.Workloads {
		for _, pod := range w.Pods {
			if v.waitsForVolumeOn(pod, node) {
				return fact("pod "+pod.Name, "waits for a volume to be attached to %s", node.Name)
			}
			if v.waitsForLabelsOf(pod, node) {
				return fact("pod "+pod.Name, "asks for %s, and for a label that a CCM would give it", node.Name)
			}
		}
	}
	waiting := lists.Filter(v.Services, func(service *corev1.Service) bool { return v.waitsForTarget(service, node) })
	if len(waiting) == 0 {
		return nil
	}
	return fact(firstService(waiting).String(), "has no load balancer address")
}

func (v *view) waitsForVolumeOn(pod *corev1.Pod, node *corev1.Node) bool {
	if pod.Spec.NodeName != node.Name || !workloads.IsNotStarted(pod) {
		return false
	}
	return slices.ContainsFunc(v.warningsAbout(podRef(pod)), func(event *corev1.Event) bool { return event.Reason == "FailedAttachVolume" })
}

// waitsForLabelsOf reports whether a pod asks for this node and no initialised one, and also for a label that the node lacks.
func (v *view) waitsForLabelsOf(pod *corev1.Pod, node *corev1.Node) bool {
	if !workloads.IsUnscheduled(pod) {
		return false
	}
	required := workloads.RequiredLabels(&pod.Spec)
	lacksLabel := false
	for _, key := range cloudLabels {
		lacksLabel = lacksLabel || (required[key] != "" && !metav1.HasLabel(node.ObjectMeta, key))
		delete(required, key)
	}
	if !lacksLabel {
		return false
	}
	rest := &corev1.Pod{Spec: corev1.PodSpec{NodeSelector: required}}
	selected := workloads.SelectedNodes(rest, v.KnownNodes)
	return slices.Contains(selected, node) && !slices.ContainsFunc(selected, workloads.IsInitialised)
}

// waitsForTarget reports whether a Service has no address, and its events blame the node or give no other reason.
func (v *view) waitsForTarget(service *corev1.Service, node *corev1.Node) bool {
	isTarget := !metav1.HasLabel(node.ObjectMeta, corev1.LabelNodeExcludeBalancers)
	if !isTarget || !isServedByCCM(service) || ready.Object(service) == nil {
		return false
	}
	events := v.warningsAbout(object.RefOf(object.Service, service))
	if len(events) == 0 {
		return v.Age(service.CreationTimestamp.Time) >= progressTimeout
	}
	return slices.ContainsFunc(events, func(event *corev1.Event) bool {
		return providerIDMention.MatchString(event.Message) || v.nodeNamedIn(event.Message) == node
	})
}

func (v *view) warningsAbout(ref object.Ref) []*corev1.Event {
	return lists.Filter(v.Events, func(event *corev1.Event) bool {
		return event.Type != corev1.EventTypeNormal && ref == object.SubjectOf(event)
	})
}
