package input

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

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

// Rows are recognised by their own shape, because grep leaves the heading out.
var (
	objectName = regexp.MustCompile(`^` + namePattern + `$`)
	podRow     = regexp.MustCompile(rowStart + `(?:pod/)?(` + namePattern + `)` +
		`\s+(\d+)/(\d+)\s+([A-Z][\w:/]+)\s+(\d+)(?: \(\S+ ago\))?` + // READY, STATUS and RESTARTS
		`\s+(` + agePattern + `)(?:\s+\S+\s+(` + namePattern + `))?`) // AGE, and with -o wide IP and NODE
	deploymentRow = regexp.MustCompile(rowStart + `(?:deployment\.apps/)?(` + namePattern + `)\s+\d+/(\d+)\s+\d+\s+\d+\s+` + agePattern)
	daemonSetRow  = regexp.MustCompile(rowStart + `(?:daemonset\.apps/)?(` + namePattern + `)(?:\s+\d+){5}\s+\S+\s+` + agePattern)
	nodeRow       = regexp.MustCompile(`^\s*(?:node/)?(` + namePattern + `)\s+(?:Ready|NotReady|Unknown)\S*` + // NAME and STATUS
		`\s+\S+\s+` + agePattern + `\s+v\d`) // ROLES, AGE and VERSION
	eventRow = regexp.MustCompile(rowStart + `(` + agePattern + `)(?: \(x(\d+) over (\S+)\))?` + // LAST SEEN
		`\s+(Warning|Normal)\s+(\w+)\s+(\w+)/(\S+)\s+(.+)`) // TYPE, REASON, OBJECT and MESSAGE
	// With -o wide, a message stands between SUBOBJECT and SOURCE, and FIRST SEEN, COUNT and NAME.
	wideEventColumns = regexp.MustCompile(`^(?:(spec\.\S+)\s+)?([\w./-]+)(?:, \S+)?\s{2,}(.+?)\s+(` + agePattern + `)\s+(\d+)\s+\S+$`)

	podSuffix = regexp.MustCompile(`^(.+?)(?:-([b-df-hj-np-tv-z2-9]{6,10}))?-[b-df-hj-np-tv-z2-9]{5}$`)
	agePart   = regexp.MustCompile(`(\d+)([ydhms])`)
	ageUnits  = map[string]time.Duration{
		"y": 365 * 24 * time.Hour,
		"d": 24 * time.Hour,
		"h": time.Hour,
		"m": time.Minute,
		"s": time.Second,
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
	isWholeRow := mayBeRow(line) && (d.readPodRow(line) || d.readEventRow(line) || d.readNamedRow(line))
	return isWholeRow || d.readPartialPodRow(line)
}

// isRow reports whether a line is a whole row of a table, or of the events of 'kubectl describe'.
func isRow(line string) bool {
	text := strings.TrimSpace(line)
	if strings.HasPrefix(text, "Warning") || strings.HasPrefix(text, "Normal") {
		return describedEvent.MatchString(text)
	}
	matches := func(row *regexp.Regexp) bool { return row.MatchString(line) }
	return mayBeRow(line) && slices.ContainsFunc([]*regexp.Regexp{podRow, eventRow, deploymentRow, daemonSetRow, nodeRow}, matches)
}

// mayBeRow is a quick test that spares most lines of a large log the patterns.
// Every row starts with a name or an age, and has an age among its first words.
func mayBeRow(line string) bool {
	const lastAgeColumn = 10
	column := 0
	for word := range strings.FieldsSeq(line) {
		column++
		afterNumber := strings.TrimLeft(word, "0123456789")
		hasUnit := afterNumber != word && afterNumber != "" && strings.ContainsRune("ydhms", rune(afterNumber[0]))
		if hasUnit || word[0] == '<' {
			return true
		}
		startsWithCapital := column == 1 && unicode.IsUpper(rune(word[0]))
		if startsWithCapital || column == lastAgeColumn {
			break
		}
	}
	return false
}

func (d *document) readPodRow(line string) bool {
	row := podRow.FindStringSubmatch(line)
	if row == nil {
		return false
	}
	const namespace, name, ready, containers, status, restarts, age, node = 1, 2, 3, 4, 5, 6, 7, 8
	pod := sketchPod(cmp.Or(row[namespace], d.namespace), row[name])
	pod.Spec.NodeName = row[node]
	setTableStatus(pod, row[status], row[ready] == row[containers], atoi(row[restarts]))
	d.noteAge(&pod.CreationTimestamp, row[age])
	d.collect(pod)
	return true
}

func (d *document) readEventRow(line string) bool {
	row := eventRow.FindStringSubmatch(line)
	if row == nil {
		return false
	}
	const namespace, lastSeen, count, firstSeen, eventType, reason, kind, name, message = 1, 2, 3, 4, 5, 6, 7, 8, 9
	event := &corev1.Event{
		InvolvedObject: corev1.ObjectReference{
			Kind:      object.KindNamed(row[kind]),
			Namespace: cmp.Or(row[namespace], d.namespace),
			Name:      row[name],
		},
		Type:    row[eventType],
		Reason:  row[reason],
		Message: row[message],
		Count:   atoi(row[count]),
	}
	if wide := wideEventColumns.FindStringSubmatch(event.Message); wide != nil {
		event.InvolvedObject.FieldPath = wide[1]
		event.Source.Component = wide[2]
		event.Message = wide[3]
		row[firstSeen] = wide[4]
		event.Count = atoi(wide[5])
	}
	d.collectEvent(event, row[lastSeen], row[firstSeen])
	return true
}

// readNamedRow takes the row of a Deployment, a DaemonSet or a node, which gives little more than its name.
func (d *document) readNamedRow(line string) bool {
	if row := deploymentRow.FindStringSubmatch(line); row != nil {
		meta := sketch(cmp.Or(row[1], d.namespace), row[2], snapshot.Named)
		d.collect(&appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: new(atoi(row[3]))}})
		return true
	}
	if row := daemonSetRow.FindStringSubmatch(line); row != nil {
		meta := sketch(cmp.Or(row[1], d.namespace), row[2], snapshot.Named)
		d.collect(&appsv1.DaemonSet{ObjectMeta: meta})
		return true
	}
	if row := nodeRow.FindStringSubmatch(line); row != nil {
		d.collect(&corev1.Node{ObjectMeta: sketch("", row[1], snapshot.Named)})
		return true
	}
	return false
}

func (c *collection) collectEvent(event *corev1.Event, last, first string) {
	// A newer kubectl starts the message with the container that it is about.
	fieldPath, message, _ := strings.Cut(event.Message, "}: ")
	if strings.HasPrefix(fieldPath, "spec.") {
		event.InvolvedObject.FieldPath = fieldPath + "}"
		event.Message = message
	}
	event.Name = fmt.Sprintf("%s %s %s", event.InvolvedObject.Name, event.Reason, event.Message)
	c.noteAge(&event.LastTimestamp, last)
	c.noteAge(&event.FirstTimestamp, cmp.Or(first, last))
	c.collect(event)
}

// sketch makes the metadata of an object that is known only in part.
func sketch(namespace, name, detail string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, Annotations: map[string]string{snapshot.Sketch: detail}}
}

// sketchPod makes a pod of which only the name is known. The name shows whether a Deployment made it.
func sketchPod(namespace, name string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: sketch(namespace, name, snapshot.Named), Status: corev1.PodStatus{Phase: corev1.PodUnknown}}
	parts := podSuffix.FindStringSubmatch(name)
	if parts != nil && parts[2] != "" {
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
	reason := strings.TrimPrefix(column, "Init:")
	switch reason {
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
