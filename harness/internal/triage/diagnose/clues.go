package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// collectClues gathers the statuses, events and log lines of the suspects and the CNI, oldest first.
func (v *view) collectClues() {
	events := warningsByObject(v.Events)
	for _, w := range v.Workloads {
		if w.Role != workloads.PodNetwork && !slices.Contains(v.suspects, w) {
			continue
		}
		if len(w.Pods) == 0 && !w.Finished {
			v.addCreationClues(w, events)
		}
		for _, pod := range slices.Backward(w.Pods) {
			v.addStatusClues(w, pod)
			v.addEventClues(w, pod, events[podRef(pod)])
			v.addLogClues(w, pod)
		}
	}
	v.addPastedClues()
	v.retireOvertakenClues()
}

func warningsByObject(events []*corev1.Event) map[object.Ref][]*corev1.Event {
	warnings := map[object.Ref][]*corev1.Event{}
	for _, event := range events {
		if event.Type == corev1.EventTypeNormal {
			continue
		}
		ref := object.SubjectOf(event)
		warnings[ref] = append(warnings[ref], event)
	}
	for _, list := range warnings {
		slices.SortFunc(list, func(a, b *corev1.Event) int {
			return cmp.Or(snapshot.EventTime(a).Compare(snapshot.EventTime(b)), cmp.Compare(a.Message, b.Message))
		})
	}
	return warnings
}

// addCreationClues asks a workload's owners, because a pod that the API server refused does not exist.
func (v *view) addCreationClues(w *workload, events map[object.Ref][]*corev1.Event) {
	if w.Deployment != nil {
		for _, condition := range w.Deployment.Status.Conditions {
			if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
				v.addClue(&clue{workload: w, source: "the Deployment's status", text: condition.Message})
			}
		}
	}

	sets := w.ReplicaSets
	if current := w.CurrentReplicaSet(); current != nil {
		sets = []*appsv1.ReplicaSet{current}
	}
	owners := []object.Ref{w.Ref}
	for _, set := range sets {
		owners = append(owners, object.RefOf(object.ReplicaSet, set))
	}
	for _, owner := range owners {
		for _, event := range events[owner] {
			if event.Reason == "FailedCreate" {
				v.addClue(eventClue(w, nil, event))
			}
		}
	}
}

func (v *view) addStatusClues(w *workload, pod *corev1.Pod) {
	for _, status := range snapshot.ContainerStatuses(pod) {
		waiting := status.State.Waiting
		if waiting != nil && waiting.Reason != "CrashLoopBackOff" {
			text := strings.TrimSuffix(waiting.Reason+": "+waiting.Message, ": ")
			v.addClue(&clue{workload: w, pod: pod, container: status.Name, source: "kubelet", text: text})
		}
		// The message is the runtime's if the container could not start, and else the end of its log.
		end := workloads.LastTermination(status)
		if end != nil && end.Message != "" && workloads.IsCrashing(status, v.Taken) {
			base := clue{workload: w, pod: pod, container: status.Name, origin: fromEither, source: "termination message", fromCrash: true}
			v.addLines(base, logs.TerminationLines(end.Message), time.Time{})
		}
	}
}

func (v *view) addEventClues(w *workload, pod *corev1.Pod, events []*corev1.Event) {
	for _, event := range events {
		switch {
		case isOfEarlierPod(event, pod):
		case v.stillHolds(event, pod):
			v.addClue(eventClue(w, pod, event))
		case len(v.TaintedNodes) > 0 && v.isOfCurrentRun(event, pod):
			c := eventClue(w, pod, event)
			c.entry.InnerError = c.text
			v.quotesOnly = append(v.quotesOnly, c)
		}
	}
}

func isOfEarlierPod(event *corev1.Event, pod *corev1.Pod) bool {
	uid := event.InvolvedObject.UID
	// The kubelet knows a static pod by the hash of its file, and not by the UID of its mirror.
	isOfStaticPod := string(uid) == pod.Annotations[corev1.MirrorPodAnnotationKey]
	return uid != "" && pod.UID != "" && uid != pod.UID && !isOfStaticPod
}

// isOfCurrentRun reports whether an event is recent, and was last sent after the pod's containers had started.
func (v *view) isOfCurrentRun(event *corev1.Event, pod *corev1.Pod) bool {
	// The kubelet sends an event that keeps occurring only once in 5 minutes.
	const recentEvent = 10 * time.Minute
	sent := snapshot.EventTime(event)
	started := workloads.LastStart(pod)
	return !started.IsZero() && sent.After(started) && v.isYoungerThan(sent, recentEvent)
}

// stillHolds tells an event about the pod's present trouble from one about trouble that it got over.
func (v *view) stillHolds(event *corev1.Event, pod *corev1.Pod) bool {
	onlyEventIsKnown := pod.Status.Phase == corev1.PodUnknown && len(pod.Status.ContainerStatuses) == 0
	isAboutSandbox := slices.Contains([]string{"FailedMount", "FailedCreatePodSandBox", "NetworkNotReady"}, event.Reason)
	isAboutConfig := strings.Contains(event.Message, "not found") && !strings.Contains(event.Message, "exec")

	switch {
	case event.Reason == "FailedScheduling":
		return workloads.IsUnscheduled(pod)
	case onlyEventIsKnown:
		return true
	case isAboutSandbox:
		return workloads.IsNotStarted(pod)
	case event.Reason == "Unhealthy":
		return v.Fails(pod)
	case workloads.IsNotStarted(pod):
		// The kubelet sends an event before the status that goes with it.
		return true
	case strings.HasPrefix(event.Message, "Failed to pull image"):
		return workloads.WaitsFor(pod, "ErrImagePull", "ImagePullBackOff")
	case isAboutConfig:
		return workloads.WaitsFor(pod, "CreateContainerConfigError")
	}
	return v.Fails(pod)
}

// An event names its container as in "spec.containers{name}".
var containerInFieldPath = regexp.MustCompile(`\{(.+)\}`)

func eventClue(w *workload, pod *corev1.Pod, event *corev1.Event) *clue {
	c := &clue{workload: w, pod: pod, text: event.Message, count: max(1, int(event.Count))}
	if event.Series != nil {
		c.count = int(event.Series.Count)
	}
	c.source = describeEventSource(event, c.count)
	if groups := containerInFieldPath.FindStringSubmatch(event.InvolvedObject.FieldPath); groups != nil {
		c.container = groups[1]
	}
	return c
}

// describeEventSource returns words such as "kubelet, 11 times in 6m".
func describeEventSource(event *corev1.Event, count int) string {
	source := cmp.Or(event.Source.Component, event.ReportingController, "event")
	if count <= 1 {
		return source
	}
	first := cmp.Or(event.FirstTimestamp.Time, event.EventTime.Time)
	if first.IsZero() {
		return fmt.Sprintf("%s, %d times", source, count)
	}
	span := max(time.Second, snapshot.EventTime(event).Sub(first))
	return fmt.Sprintf("%s, %d times in %s", source, count, duration.HumanDuration(span))
}
