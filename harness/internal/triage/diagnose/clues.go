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
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// An origin is who wrote a clue.
type origin int

const (
	fromKubernetes origin = iota
	fromLog
	// Pasted text may be either.
	fromPaste
)

// A clue is a line about a suspect that still describes its present state.
type clue struct {
	of        *workload
	pod       *corev1.Pod // may be nil
	container string

	origin origin
	source string
	text   string
	count  int
	// fromCrash marks the log of a run that failed, and decisive the lines that say why.
	fromCrash, decisive bool
	// podRuns rules out that a pasted event about mounts, images or probes is about this pod.
	podRuns bool
	claimed bool
}

// A sign is a pattern, and where it means something.
type sign struct {
	pattern *regexp.Regexp
	origin  origin
	// common marks words that any program might print.
	common bool
}

func logSign(pattern string) sign { return sign{pattern: regexp.MustCompile(pattern), origin: fromLog} }

func kubernetesSign(pattern string) sign {
	return sign{pattern: regexp.MustCompile(pattern), origin: fromKubernetes}
}

// ofKnownSuspect keeps a sign from matching pasted lines that nothing ties to a cloud controller.
func (s sign) ofKnownSuspect() sign {
	s.common = true
	return s
}

// match returns the submatches of the first sign that the clue shows, or nil.
func (c *clue) match(signs ...sign) []string {
	for _, s := range signs {
		if (c.origin == s.origin || c.origin == fromPaste) && (s.origin != fromKubernetes || !c.podRuns) && (!s.common || !c.of.anonymous || strings.Contains(c.text, "cloud")) {
			if groups := s.pattern.FindStringSubmatch(c.text); groups != nil {
				return groups
			}
		}
	}
	return nil
}

func (c *clue) shows(signs ...sign) bool { return c.match(signs...) != nil }

// survived reports whether the container is known to have run on after printing the line.
func (c *clue) survived() bool {
	return c.origin == fromLog && !c.fromCrash && !c.decisive && len(c.pod.Status.ContainerStatuses) > 0
}

func (c *clue) evidence() cause.Evidence {
	return cause.Evidence{Source: c.source, Text: strings.TrimSpace(c.text)}
}

// nodeName is where the clue's pod runs, in words.
func (c *clue) nodeName() string {
	if c.pod == nil || c.pod.Spec.NodeName == "" {
		return "the node"
	}
	return c.pod.Spec.NodeName
}

func (v *view) gatherClues() {
	events := map[object.Ref][]*corev1.Event{}
	for _, event := range v.Events {
		about := event.InvolvedObject
		if event.Type != corev1.EventTypeNormal {
			ref := object.Ref{Kind: about.Kind, Namespace: about.Namespace, Name: about.Name}
			events[ref] = append(events[ref], event)
		}
	}
	for _, list := range events {
		slices.SortFunc(list, func(a, b *corev1.Event) int {
			return cmp.Or(snapshot.EventTime(a).Compare(snapshot.EventTime(b)), cmp.Compare(a.Message, b.Message))
		})
	}
	for _, w := range v.workloads {
		if w.role != podNetwork && !slices.Contains(v.suspects, w) {
			continue
		}
		if len(w.pods) == 0 && !w.finished {
			w.addCreationClues(events)
		}
		for _, pod := range slices.Backward(w.pods) {
			v.addStatusClues(w, pod)
			for _, event := range events[refOf(object.Pod, pod)] {
				if v.stillHolds(event, pod) {
					w.addEvent(event, pod)
				}
			}
			v.addLogClues(w, pod)
		}
	}
	v.addPastedClues()
}

// A pod that was refused does not exist, so only its owner tells of it.
func (w *workload) addCreationClues(events map[object.Ref][]*corev1.Event) {
	owners := []object.Ref{w.ref}
	sets := w.replicaSets
	if current := w.currentReplicaSet(); current != nil {
		sets = []*appsv1.ReplicaSet{current}
	}
	for _, set := range sets {
		owners = append(owners, refOf(object.ReplicaSet, set))
	}
	if w.deployment != nil {
		for _, condition := range w.deployment.Status.Conditions {
			if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
				w.clues = append(w.clues, &clue{of: w, source: "the Deployment's status", text: condition.Message})
			}
		}
	}
	for _, owner := range owners {
		for _, event := range events[owner] {
			if event.Reason == "FailedCreate" {
				w.addEvent(event, nil)
			}
		}
	}
}

func (v *view) addStatusClues(w *workload, pod *corev1.Pod) {
	for _, status := range snapshot.ContainerStatuses(pod) {
		if waiting := status.State.Waiting; waiting != nil && waiting.Reason != "CrashLoopBackOff" {
			w.clues = append(w.clues, &clue{
				of: w, pod: pod, container: status.Name, source: "kubelet", text: strings.TrimSuffix(waiting.Reason+": "+waiting.Message, ": "),
			})
		}
		// The message is the runtime's if the container could not start, and else the end of its log.
		if end := lastEnd(status); end != nil && end.Message != "" && v.isCrashing(status) {
			base := clue{of: w, pod: pod, container: status.Name, origin: fromPaste, source: "termination message", fromCrash: true}
			w.addLines(base, strings.Split(end.Message, "\n"), time.Time{})
		}
	}
}

// stillHolds tells an event about the pod's present trouble from one about trouble that it got over.
func (v *view) stillHolds(event *corev1.Event, pod *corev1.Pod) bool {
	if uid := event.InvolvedObject.UID; uid != "" && pod.UID != "" && uid != pod.UID {
		return false
	}
	if pod.Status.Phase == corev1.PodUnknown && len(pod.Status.ContainerStatuses) == 0 && event.Reason != "FailedScheduling" {
		return true // The event is all that is known of the pod.
	}
	switch event.Reason {
	case "FailedScheduling":
		return isUnscheduled(pod)
	case "FailedMount", "FailedCreatePodSandBox", "NetworkNotReady":
		return notStarted(pod)
	case "Unhealthy":
		return !v.works(pod)
	}
	// The kubelet sends an event before the status that goes with it.
	if notStarted(pod) {
		return true
	}
	if strings.HasPrefix(event.Message, "Failed to pull image") {
		return waitsFor(pod, "ErrImagePull", "ImagePullBackOff")
	}
	if strings.Contains(event.Message, "not found") && !strings.Contains(event.Message, "exec") {
		return waitsFor(pod, "CreateContainerConfigError")
	}
	return !v.works(pod)
}

var containerPath = regexp.MustCompile(`\{(.+)\}`)

func (w *workload) addEvent(event *corev1.Event, pod *corev1.Pod) {
	c := &clue{of: w, pod: pod, text: event.Message, count: max(1, int(event.Count))}
	c.source = cmp.Or(event.Source.Component, event.ReportingController, "event")
	if event.Series != nil {
		c.count = int(event.Series.Count)
	}
	if c.count > 1 {
		c.source += fmt.Sprintf(", %d times", c.count)
		if first := cmp.Or(event.FirstTimestamp.Time, event.EventTime.Time); !first.IsZero() {
			c.source += " in " + duration.HumanDuration(max(time.Second, snapshot.EventTime(event).Sub(first)))
		}
	}
	if groups := containerPath.FindStringSubmatch(event.InvolvedObject.FieldPath); groups != nil {
		c.container = groups[1]
	}
	w.clues = append(w.clues, c)
}
