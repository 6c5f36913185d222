package input

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const (
	namePattern = `[a-z0-9][a-z0-9.-]*`
	agePattern  = `(?:(?:\d+[ydhms])+|<unknown>|<invalid>)`
	rowStart    = `^\s*(?:(` + namePattern + `)\s+)??`
)

// Rows are told by their own shape, because grep leaves the heading out.
var (
	objectName    = regexp.MustCompile(`^` + namePattern + `$`)
	podRow        = regexp.MustCompile(rowStart + `(?:pod/)?(` + namePattern + `)\s+(\d+)/(\d+)\s+([A-Z][\w:/]+)\s+(\d+)(?: \(\S+ ago\))?\s+(` + agePattern + `)(?:\s+\S+\s+(` + namePattern + `))?`)
	deploymentRow = regexp.MustCompile(rowStart + `(?:deployment\.apps/)?(` + namePattern + `)\s+\d+/(\d+)\s+\d+\s+\d+\s+` + agePattern)
	daemonSetRow  = regexp.MustCompile(rowStart + `(?:daemonset\.apps/)?(` + namePattern + `)(?:\s+\d+){5}\s+\S+\s+` + agePattern)
	nodeRow       = regexp.MustCompile(`^\s*(?:node/)?(` + namePattern + `)\s+(?:Ready|NotReady|Unknown)\S*\s+\S+\s+` + agePattern + `\s+v\d`)
	eventRow      = regexp.MustCompile(rowStart + `(` + agePattern + `)(?: \(x(\d+) over (\S+)\))?\s+(Warning|Normal)\s+(\w+)\s+(\w+)/(\S+)\s+(.+)`)

	podSuffix = regexp.MustCompile(`^(.+?)(?:-([b-df-hj-np-tv-z2-9]{6,10}))?-[b-df-hj-np-tv-z2-9]{5}$`)
	agePart   = regexp.MustCompile(`(\d+)([ydhms])`)
	ageUnits  = map[string]time.Duration{"y": 365 * 24 * time.Hour, "d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second}
	kindNames = map[string]string{
		"pod": object.Pod, "replicaset": object.ReplicaSet, "daemonset": object.DaemonSet, "deployment": object.Deployment,
		"job": object.Job, "node": object.Node, "service": object.Service, "statefulset": object.StatefulSet,
	}
)

// readRow takes a line of 'kubectl get', and reports whether it was one.
func (d *document) readRow(line string) bool {
	if !strings.Contains(line, "  ") && !strings.Contains(line, "\t") && !strings.Contains(line, "/") {
		return false
	}
	if strings.HasPrefix(line, "|") { // A Markdown table.
		line = strings.ReplaceAll(line, "|", " ")
	}
	if row := podRow.FindStringSubmatch(line); row != nil {
		pod := sketchPod(cmp.Or(row[1], d.namespace), row[2])
		pod.Spec.NodeName = row[8]
		setTableStatus(pod, row[5], row[3] == row[4], atoi(row[6]))
		d.dateBack(&pod.CreationTimestamp, row[7])
		d.collect(pod)
	} else if row := eventRow.FindStringSubmatch(line); row != nil {
		about := corev1.ObjectReference{Kind: kindNames[strings.ToLower(row[7])], Namespace: cmp.Or(row[1], d.namespace), Name: row[8]}
		d.collectEvent(&corev1.Event{InvolvedObject: about, Type: row[5], Reason: row[6], Message: row[9], Count: atoi(row[3])}, row[2], row[4])
	} else if row := deploymentRow.FindStringSubmatch(line); row != nil {
		d.collect(&appsv1.Deployment{ObjectMeta: sketch(cmp.Or(row[1], d.namespace), row[2], snapshot.Named), Spec: appsv1.DeploymentSpec{Replicas: new(atoi(row[3]))}})
	} else if row := daemonSetRow.FindStringSubmatch(line); row != nil {
		d.collect(&appsv1.DaemonSet{ObjectMeta: sketch(cmp.Or(row[1], d.namespace), row[2], snapshot.Named)})
	} else if row := nodeRow.FindStringSubmatch(line); row != nil {
		d.collect(&corev1.Node{ObjectMeta: sketch("", row[1], snapshot.Named)})
	} else {
		return false
	}
	return true
}

func (c *collection) collectEvent(event *corev1.Event, last, first string) {
	// A newer kubectl starts the message with the container that it is about.
	if fieldPath, message, _ := strings.Cut(event.Message, "}: "); strings.HasPrefix(fieldPath, "spec.") {
		event.InvolvedObject.FieldPath, event.Message = fieldPath+"}", message
	}
	event.Name = fmt.Sprintf("%s %s %s", event.InvolvedObject.Name, event.Reason, event.Message)
	c.dateBack(&event.LastTimestamp, last)
	c.dateBack(&event.FirstTimestamp, cmp.Or(first, last))
	c.collect(event)
}

func sketch(namespace, name, detail string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, Annotations: map[string]string{snapshot.Sketch: detail}}
}

// sketchPod knows a pod by its name alone, which shows whether a Deployment made it.
func sketchPod(namespace, name string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: sketch(namespace, name, snapshot.Named), Status: corev1.PodStatus{Phase: corev1.PodUnknown}}
	if parts := podSuffix.FindStringSubmatch(name); parts != nil && parts[2] != "" {
		setOwner(pod, object.ReplicaSet, parts[1]+"-"+parts[2])
		pod.Labels = map[string]string{appsv1.DefaultDeploymentUniqueLabelKey: parts[2]}
	}
	return pod
}

func setOwner(o metav1.Object, kind, name string) {
	o.SetOwnerReferences([]metav1.OwnerReference{{Kind: kind, Name: name, Controller: new(true)}})
}

// setTableStatus turns the STATUS column back into the state that kubectl made it from.
func setTableStatus(pod *corev1.Pod, column string, allReady bool, restarts int32) {
	status := corev1.ContainerStatus{RestartCount: restarts}
	pod.Status.Phase = corev1.PodRunning
	switch reason := strings.TrimPrefix(column, "Init:"); reason {
	case "Pending":
		pod.Status.Phase = corev1.PodPending
		return
	case "Completed":
		pod.Status.Phase = corev1.PodSucceeded
		return
	case "Terminating", "Evicted", "Unknown", "ContainerStatusUnknown":
		pod.DeletionTimestamp = &metav1.Time{}
		return
	case "Running":
		status.State.Running = &corev1.ContainerStateRunning{}
		setReady(pod, allReady)
	case "Error", "OOMKilled", "StartError":
		status.State.Terminated = &corev1.ContainerStateTerminated{Reason: reason, ExitCode: unknownExitCode}
	default:
		if strings.Contains(reason, "/") { // Such as Init:0/1.
			reason = "PodInitializing"
		}
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: reason}
		if reason != "CrashLoopBackOff" {
			pod.Status.Phase = corev1.PodPending
		}
	}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{status}
}

const unknownExitCode = -1

func setReady(pod *corev1.Pod, ready bool) {
	if ready {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	}
}

// atoi is 0 for anything but a number.
func atoi(text string) int32 {
	number, _ := strconv.ParseInt(text, 10, 32)
	return int32(number)
}

func parseAge(text string) (age time.Duration) {
	for _, part := range agePart.FindAllStringSubmatch(text, -1) {
		age += time.Duration(atoi(part[1])) * ageUnits[part[2]]
	}
	return age
}
