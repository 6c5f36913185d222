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
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A collection gathers what all the inputs hold.
type collection struct {
	suspects snapshot.Suspects
	limits   limits
	clock

	mu       sync.Mutex // guards objects and the clock while a list is being decoded
	objects  map[key]runtime.Object
	logs     []snapshot.Log
	pasted   []*pastedLog
	lines    []string
	notes    []string
	refusals []snapshot.Refusal
	configs  map[object.Ref]snapshot.Config
	values   map[snapshot.Value]struct{}
	bundles  []*snapshot.Snapshot
	pruned   map[string]int
	// items is counted under strict limits only.
	items atomic.Int64

	offered, unplaced    int
	lists                map[string]int // how many whole lists of each kind there were
	savedWhole, filtered bool
	// damaged means that a workload may have been lost, and partial that a node may have been.
	damaged, partial bool
}

type key struct {
	kind            reflect.Type
	namespace, name string
}

var podType = reflect.TypeFor[*corev1.Pod]()

func newCollection(suspects snapshot.Suspects, within limits) *collection {
	return &collection{
		suspects: suspects, limits: within, objects: map[key]runtime.Object{}, lists: map[string]int{},
		configs: map[object.Ref]snapshot.Config{}, values: map[snapshot.Value]struct{}{},
	}
}

// collect keeps the fuller of two accounts of an object, or else the newer.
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
	if !known || cmp.Or(detail(meta)-detail(earlier), len(meta.GetResourceVersion())-len(earlier.GetResourceVersion()),
		cmp.Compare(meta.GetResourceVersion(), earlier.GetResourceVersion())) >= 0 {
		c.objects[k] = o
	}
}

func detail(o metav1.Object) int {
	return slices.Index([]string{snapshot.Named, snapshot.Described, ""}, o.GetAnnotations()[snapshot.Sketch])
}

func (c *collection) unseen(note string) {
	const most = 100
	if note = plain.Text(note); len(c.notes) < most && !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

func (c *collection) pod(namespace, name string) *corev1.Pod {
	pod, _ := c.objects[key{podType, namespace, name}].(*corev1.Pod)
	return pod
}

// wantsLogsOf is false only for a pod that is known to be of no interest. The control plane's logs tell the time.
func (c *collection) wantsLogsOf(namespace, name string) bool {
	pod := c.pod(namespace, name)
	return pod == nil || pod.Labels["tier"] == "control-plane" || c.suspects(pod)
}

func (c *collection) addSaved(saved snapshot.File) error {
	if !strings.HasPrefix(saved.APIVersion, "ccm-repro/snapshot/") {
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
	c.logs, c.lines, c.notes = append(c.logs, saved.Logs...), append(c.lines, saved.Lines...), append(c.notes, saved.Unseen...)
	c.savedWhole, c.partial, c.filtered = c.savedWhole || saved.Whole, c.partial || saved.Partial, c.filtered || saved.Filtered
}

func (c *collection) snapshot() *snapshot.Snapshot {
	if s := c.soleBundle(); s != nil {
		return s
	}
	for _, bundle := range c.bundles {
		c.merge(bundle)
	}
	// Without --all-namespaces a dump has two, and the CCM may live in neither.
	const namespacesOfWholeDump = 3
	wholeDump := c.lists[object.Node] > 0 && min(c.lists[object.Pod], c.lists[object.DaemonSet], c.lists[object.Deployment]) >= namespacesOfWholeDump
	s := &snapshot.Snapshot{Taken: c.settle(), Whole: (wholeDump || c.savedWhole) && !c.damaged, Partial: c.partial, Filtered: c.filtered, Lines: c.lines, Unseen: c.notes}
	s.Configs, s.Values, s.Pruned = c.sortedConfigs(), c.sortedValues(), c.pruned
	s.Refusals = c.refusals
	c.placeUnqualified()
	for _, o := range c.objects {
		s.Add(o)
	}
	if c.lists[object.Pod] == 0 || len(c.pasted) > 0 { // A name that fits several pods has to pick the same one each time.
		slices.SortFunc(s.Pods, func(a, b *corev1.Pod) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
		})
	}
	if c.lists[object.Pod] == 0 && !c.savedWhole {
		c.sketchSubjects(s)
	}
	for _, log := range c.logs {
		pod := c.podFor(s, object.Ref{Kind: object.Pod, Namespace: log.Namespace, Name: log.Pod})
		if c.suspects(pod) || detail(pod) == 0 {
			s.Logs = append(s.Logs, log)
		}
	}
	for _, log := range c.pasted {
		if len(log.lines) > 0 {
			pod := c.podFor(s, log.of)
			s.Logs = append(s.Logs, snapshot.Log{Namespace: pod.Namespace, Pod: pod.Name, Text: strings.Join(log.last(), "\n")})
		}
	}
	return s
}
