package input

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input/journal"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A collection gathers what all the inputs hold.
type collection struct {
	suspects snapshot.Suspects
	// command decides which limits apply.
	command limits.Command
	clock

	mu      sync.Mutex // guards objects, configs, values and the clock while a list is being decoded
	objects map[key]runtime.Object
	configs map[object.Ref]snapshot.Config
	values  map[snapshot.Value]struct{}

	logs         []snapshot.Log
	pasted       []*pastedLog
	lines        []string
	notes        []string
	refusals     []snapshot.Refusal
	secretUnread bool
	bundles      []*snapshot.Snapshot
	pruned       map[string]int

	// ccmLines are loose lines that count even beside a dump, because their file's name or their words show that they are the CCM's.
	ccmLines []string
	// filed has the logs that their paths attribute, by the pod's name.
	filed   map[string][]*filedLog
	history journal.History
	// pastedJournalLines counts the lines of journals that are not from the log files of a bundle.
	pastedJournalLines int
	// deletedPods are the suspects that the journals mention, and that no longer exist.
	deletedPods map[string]bool

	// podByName has the first namedPods of the snapshot's pods.
	podByName map[string]*corev1.Pod
	namedPods int

	*usage
	// lists counts the complete lists of each kind.
	lists map[string]int
	// savedWhole means that a saved snapshot had all workloads, and filtered that a pasted listing went through grep.
	savedWhole, filtered bool
	// damaged means that a workload may have been lost, and partial that a node may have been.
	damaged, partial bool
}

// usage counts against the limits, over all the clusters of an input.
type usage struct {
	objectCount int64
	listItems   atomic.Int64
	// orphanLogSize is the size of the logs that were read before their pods.
	orphanLogSize int
}

type key struct {
	kind            reflect.Type
	namespace, name string
}

var podType = reflect.TypeFor[*corev1.Pod]()

func newCollection(suspects snapshot.Suspects, command limits.Command) *collection {
	return &collection{
		suspects:    suspects,
		command:     command,
		objects:     map[key]runtime.Object{},
		lists:       map[string]int{},
		usage:       &usage{},
		filed:       map[string][]*filedLog{},
		podByName:   map[string]*corev1.Pod{},
		deletedPods: map[string]bool{},
		configs:     map[object.Ref]snapshot.Config{},
		values:      map[snapshot.Value]struct{}{},
	}
}

// collect adds an object. Of two copies of one object, it keeps the more detailed, or else the newer.
func (c *collection) collect(o runtime.Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	meta, hasMeta := o.(metav1.Object)
	if !hasMeta {
		return
	}
	c.noteTimes(o, meta)
	k := key{reflect.TypeOf(o), meta.GetNamespace(), meta.GetName()}
	earlier, known := c.objects[k].(metav1.Object)
	if !known || compareCopies(meta, earlier) >= 0 {
		c.objects[k] = o
	}
}

func compareCopies(a, b metav1.Object) int {
	// Resource versions are numbers in practice, so the longer is the newer.
	return cmp.Or(
		cmp.Compare(detailLevel(a), detailLevel(b)),
		cmp.Compare(len(a.GetResourceVersion()), len(b.GetResourceVersion())),
		cmp.Compare(a.GetResourceVersion(), b.GetResourceVersion()),
	)
}

// detailLevel is 0 for an object from a table, 1 for one from 'kubectl describe', and 2 for a complete one.
func detailLevel(o metav1.Object) int {
	return slices.Index([]string{snapshot.Named, snapshot.Described, ""}, o.GetAnnotations()[snapshot.Sketch])
}

func (c *collection) noteUnseen(note string) {
	const maxNotes = 100
	note = plain.Text(note)
	if len(c.notes) < maxNotes && !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

func (c *collection) pod(namespace, name string) *corev1.Pod {
	pod, _ := c.objects[key{podType, namespace, name}].(*corev1.Pod)
	return pod
}

// wantsLogsOf is false only for a pod that is known to be of no interest. The control plane's logs are read for their time stamps.
func (c *collection) wantsLogsOf(namespace, name string) bool {
	pod := c.pod(namespace, name)
	return pod == nil || pod.Labels["tier"] == "control-plane" || c.suspects(pod)
}

func (c *collection) addSaved(saved snapshot.File) error {
	if !strings.HasPrefix(saved.APIVersion, snapshot.FileFamily) {
		return nil
	}
	if saved.APIVersion != snapshot.FileVersion || saved.Snapshot == nil {
		return fmt.Errorf("it is a %s, and this repro reads %s; upgrade repro", saved.APIVersion, snapshot.FileVersion)
	}
	saved.Migrate()
	c.merge(saved.Snapshot)
	return nil
}

func (c *collection) merge(saved *snapshot.Snapshot) {
	for o := range saved.Objects() {
		c.collect(o)
	}
	for _, config := range saved.Configs {
		c.collectConfig(config, nil)
	}
	if saved.Pruned != nil {
		c.pruned = saved.Pruned
	}
	c.noteTime(saved.Taken)
	c.lists[object.Node]++
	c.refusals = append(c.refusals, saved.Refusals...)
	c.logs = append(c.logs, saved.Logs...)
	c.lines = append(c.lines, saved.Lines...)
	c.notes = append(c.notes, saved.Unseen...)
	c.savedWhole = c.savedWhole || saved.Whole
	c.partial = c.partial || saved.Partial
	c.filtered = c.filtered || saved.Filtered
	c.secretUnread = c.secretUnread || saved.SecretUnread
}

// snapshot puts together all that was collected.
func (c *collection) snapshot() *snapshot.Snapshot {
	c.lines = append(c.lines, c.ccmLines...)
	if s := c.soleBundle(); s != nil {
		return s
	}
	for _, bundle := range c.bundles {
		c.merge(bundle)
	}
	c.collectKubeletEvents()
	c.collectFiledLogs()
	s := &snapshot.Snapshot{
		Taken:        c.resolveTimes(),
		Whole:        (c.isWholeDump() || c.savedWhole) && !c.damaged,
		Partial:      c.partial,
		Filtered:     c.filtered,
		Configs:      c.sortedConfigs(),
		Values:       c.sortedValues(),
		Lines:        c.lines,
		Pruned:       c.pruned,
		Refusals:     c.refusals,
		SecretUnread: c.secretUnread,
		Unseen:       c.notes,
	}
	c.fillNamespaces()
	for _, o := range c.objects {
		s.Add(o)
	}
	if c.lists[object.Pod] == 0 || len(c.pasted) > 0 { // A name that fits several pods has to pick the same one each time.
		slices.SortFunc(s.Pods, comparePodNames)
	}
	if c.lists[object.Pod] == 0 && !c.savedWhole {
		c.sketchEventSubjects(s)
	}
	c.addLogs(s)
	return s
}

// isWholeDump reports whether a dump covers all namespaces. Without --all-namespaces it has two, and the CCM may be in neither.
func (c *collection) isWholeDump() bool {
	namespaces := min(c.lists[object.Pod], c.lists[object.DaemonSet], c.lists[object.Deployment])
	return c.lists[object.Node] > 0 && namespaces > 2
}

func (c *collection) addLogs(s *snapshot.Snapshot) {
	for _, log := range c.logs {
		pod := c.podFor(s, object.Ref{Kind: object.Pod, Namespace: log.Namespace, Name: log.Pod})
		if c.suspects(pod) || detailLevel(pod) == 0 {
			s.Logs = append(s.Logs, log)
		}
	}
	for _, log := range c.pasted {
		if len(log.lines) > 0 {
			pod := c.podFor(s, log.of)
			s.Logs = append(s.Logs, snapshot.Log{Namespace: pod.Namespace, Pod: pod.Name, Text: strings.Join(log.last(), "\n")})
		}
	}
}
