package input

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

var (
	describeStart  = regexp.MustCompile(`^\s*Name:[ \t]+` + namePattern + `$`)
	describeKey    = regexp.MustCompile(`^[A-Z][\w-]*( [\w-]+){0,8}:(\s|$)`)
	describedEvent = regexp.MustCompile(`^(Warning|Normal)\s+(\w+)\s+(` + agePattern + `)` + // Type, Reason and Age
		`(?: \(x(\d+) over (\S+)\))?` + // how often, and since when
		`\s+([^\s(]\S*(?:, \S+)?)\s+(.+)`) // From and Message
)

// A field is a line of 'kubectl describe', with the lines that are indented below it.
type field struct {
	text, key, value string
	indent           int
	children         []*field
}

// get returns an empty field for a key that is absent, so that calls can be chained.
func (f *field) get(key string) *field {
	if i := slices.IndexFunc(f.children, func(child *field) bool { return child.key == key }); i >= 0 {
		return f.children[i]
	}
	return &field{}
}

func (f *field) has(key string) bool { return f.get(key).key != "" }

// list returns a value that runs on over several lines.
func (f *field) list() []string {
	var items []string
	if f.value != "" && f.value != "<none>" {
		items = append(items, f.value)
	}
	for _, child := range f.children {
		below := &field{children: child.children}
		items = append(items, child.text)
		items = append(items, below.list()...)
	}
	return items
}

func (f *field) pairs() map[string]string {
	pairs := map[string]string{}
	for _, item := range f.list() {
		key, value, _ := strings.Cut(item, "=")
		pairs[key] = value
	}
	return pairs
}

func (f *field) time() metav1.Time { return describedTime(f.value) }

func describedTime(text string) metav1.Time {
	at, _ := time.Parse(time.RFC1123Z, text) // The zero time stands for unknown.
	return metav1.NewTime(at)
}

func startsDescribe(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "Name:") && describeStart.MatchString(line)
}

// readDescribedLines takes the lines of one object. Its events are its last part.
func (d *document) readDescribedLines() ([]string, error) {
	first, _ := d.peek()
	var lines []string
	size := 0
	hasEvents := false
	for {
		line, more := d.peek()
		if !more {
			return lines, d.readErr
		}
		text := strings.TrimSpace(line)
		atMargin := text != "" && plain.Indent(line) <= plain.Indent(first) && !isElision(text)
		if atMargin && len(lines) > 0 {
			if hasEvents || !describeKey.MatchString(text) || startsDescribe(line) {
				return lines, nil
			}
			hasEvents = strings.HasPrefix(text+" ", "Events: ")
		}
		whole := d.next()
		size += len(whole) + len("\n")
		if err := cmp.Or(d.countText(whole), d.checkObjectSize(size)); err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
}

// parseFields nests lines by their indentation.
func parseFields(lines []string) *field {
	root := &field{indent: -1}
	open := []*field{root}
	for _, line := range lines {
		text := strings.TrimSpace(line)
		if text == "" || isElision(text) {
			continue
		}
		key, value, _ := strings.Cut(text+" ", ": ")
		f := &field{text: text, key: key, value: strings.TrimSpace(value), indent: plain.Indent(line)}
		for open[len(open)-1].indent >= f.indent {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		parent.children = append(parent.children, f)
		open = append(open, f)
	}
	return root
}

// readDescribe reads one object of 'kubectl describe'. One of an unknown kind is read as loose text.
func (d *document) readDescribe() error {
	d.logOf = nil
	lines, err := d.readDescribedLines()
	if err != nil {
		return err
	}
	root := parseFields(lines)
	if kind := d.collectDescribed(root); kind != "" {
		// An excerpt may go on with its events after a gap.
		d.described = object.Ref{Kind: kind, Namespace: root.get("Namespace").value, Name: root.get("Name").value}
		for _, line := range root.get("Events").list() {
			d.collectDescribedEvent(d.described, line)
		}
		if root.has("Events") {
			d.described = object.Ref{}
		}
		return nil
	}
	for _, line := range lines {
		if err := d.readLoose(line); err != nil {
			return err
		}
	}
	return nil
}

// collectDescribed returns the kind of the object, or "" if it is of no known kind.
func (d *document) collectDescribed(root *field) string {
	meta := sketch(root.get("Namespace").value, root.get("Name").value, snapshot.Described)
	meta.Labels = root.get("Labels").pairs()
	meta.CreationTimestamp = root.get("CreationTimestamp").time()
	template := corev1.PodTemplateSpec{}
	// An older kubectl shows no tolerations in a template, and a spec without them would mislead.
	shown := root.get("Pod Template")
	if shown.has("Tolerations") {
		template.Labels = shown.get("Labels").pairs()
		template.Spec = describedSpec(shown)
	}
	switch {
	case root.has("Roles") || root.has("Taints"):
		d.collect(d.describedNode(meta, root))
		return object.Node
	case root.has("StrategyType"):
		wanted, _, _ := strings.Cut(root.get("Replicas").value, " ")
		replicas := atoi(cmp.Or(wanted, "1"))
		d.collect(&appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Template: template, Replicas: &replicas}})
		return object.Deployment
	case root.has("Desired Number of Nodes Scheduled"):
		d.collect(&appsv1.DaemonSet{ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Template: template}})
		return object.DaemonSet
	case root.has("Parallelism"):
		job := &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Template: template}}
		if root.has("Completed At") {
			job.Status.CompletionTime = new(root.get("Completed At").time())
		}
		d.collect(job)
		return object.Job
	case root.has("Pods Status") && !root.has("Update Strategy"):
		set := &appsv1.ReplicaSet{ObjectMeta: meta}
		setController(set, root)
		d.collect(set)
		return object.ReplicaSet
	case root.has("Node") || root.has("Containers") || root.has("Priority"):
		d.collect(describedPod(meta, root))
		return object.Pod
	}
	return ""
}

func setController(o metav1.Object, root *field) {
	if kind, name, owned := strings.Cut(root.get("Controlled By").value, "/"); owned {
		setOwner(o, kind, name)
	}
}

// collectDescribedEvent reports whether a line was a row under "Events:".
func (d *document) collectDescribedEvent(about object.Ref, line string) bool {
	row := describedEvent.FindStringSubmatch(line)
	if row == nil {
		return false
	}
	source, _, _ := strings.Cut(row[6], ",")
	d.collectEvent(&corev1.Event{
		InvolvedObject: corev1.ObjectReference{Kind: about.Kind, Namespace: about.Namespace, Name: about.Name},
		Type:           row[1],
		Reason:         row[2],
		Count:          atoi(row[4]),
		Source:         corev1.EventSource{Component: source},
		Message:        row[7],
	}, row[3], row[5])
	return true
}
