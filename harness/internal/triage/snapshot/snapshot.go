// Package snapshot is one typed view of a cluster, whatever it was read from.
package snapshot

import (
	"iter"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Sketch annotates an object that was rebuilt from a kubectl table or from 'kubectl describe'. Its value
// says how much is known.
const Sketch = "ccm-repro/sketch"

// The values of Sketch.
const (
	// Named objects have a name and at most what a table shows. A node's taints are unknown.
	Named = "named"
	// Described objects have what 'kubectl describe' shows, which leaves out affinities.
	Described = "described"
)

// Snapshot holds the objects and logs that matter to a cluster's bootstrap.
type Snapshot struct {
	// Taken is the cluster's own time, or the newest time in a saved input.
	Taken time.Time `json:"taken"`
	// Whole means that workloads were listed in full, so that one which is absent does not exist.
	Whole bool `json:"whole"`
	// Partial means that a damaged input may have lost a node, so the rest cannot prove that the cluster is healthy.
	Partial bool `json:"partial,omitempty"`
	// Filtered means that a pasted listing went through grep or a selector.
	Filtered bool `json:"filtered,omitempty"`

	Nodes        []*corev1.Node        `json:"nodes,omitempty"`
	Pods         []*corev1.Pod         `json:"pods,omitempty"`
	Events       []*corev1.Event       `json:"events,omitempty"`
	Services     []*corev1.Service     `json:"services,omitempty"`
	Deployments  []*appsv1.Deployment  `json:"deployments,omitempty"`
	ReplicaSets  []*appsv1.ReplicaSet  `json:"replicaSets,omitempty"`
	DaemonSets   []*appsv1.DaemonSet   `json:"daemonSets,omitempty"`
	StatefulSets []*appsv1.StatefulSet `json:"statefulSets,omitempty"`
	Jobs         []*batchv1.Job        `json:"jobs,omitempty"`

	Logs []Log `json:"logs,omitempty"`
	// Histories are read only from a live cluster, and are never saved.
	Histories map[object.Ref]History `json:"-"`
	// Configs are Secrets and ConfigMaps, by name and keys.
	Configs []Config `json:"configs,omitempty"`
	// Values may be credentials, which redaction removes wherever else they occur. They are never saved.
	Values []Value `json:"-"`
	// Lines is pasted text that belongs to no known object.
	Lines []string `json:"lines,omitempty"`
	// Pruned counts, by kind, the objects that the cluster had and a bundle leaves out.
	Pruned map[string]int `json:"pruned,omitempty"`
	// Refusals are the kinds of object that the user may not list. Ask Hides about them.
	Refusals []Refusal `json:"refusals,omitempty"`
	// SecretUnread means that a capture could not read a suspect's Secret, so redaction does not know its values.
	SecretUnread bool `json:"secretUnread,omitempty"`
	// Unseen tells a person what could not be read, and why. It includes a sentence for each refusal.
	Unseen []string `json:"unseen,omitempty"`
}

// Log is the end of what one container printed.
type Log struct {
	Namespace string `json:"namespace"`
	Pod       string `json:"pod"`
	Container string `json:"container"`
	Previous  bool   `json:"previous,omitempty"`
	Text      string `json:"text"`
}

// Suspects picks the pods whose logs are worth reading.
type Suspects func(*corev1.Pod) bool

// Add appends an object, and reports whether it is of a kind that a snapshot holds.
func (s *Snapshot) Add(item runtime.Object) bool {
	switch o := item.(type) {
	case *corev1.Node:
		s.Nodes = append(s.Nodes, o)
	case *corev1.Pod:
		s.Pods = append(s.Pods, o)
	case *corev1.Event:
		s.Events = append(s.Events, o)
	case *corev1.Service:
		s.Services = append(s.Services, o)
	case *appsv1.Deployment:
		s.Deployments = append(s.Deployments, o)
	case *appsv1.ReplicaSet:
		s.ReplicaSets = append(s.ReplicaSets, o)
	case *appsv1.DaemonSet:
		s.DaemonSets = append(s.DaemonSets, o)
	case *appsv1.StatefulSet:
		s.StatefulSets = append(s.StatefulSets, o)
	case *batchv1.Job:
		s.Jobs = append(s.Jobs, o)
	default:
		return false
	}
	return true
}

// Objects yields every object.
func (s *Snapshot) Objects() iter.Seq[runtime.Object] {
	return func(yield func(runtime.Object) bool) {
		_ = each(s.Nodes, yield) &&
			each(s.Pods, yield) &&
			each(s.Events, yield) &&
			each(s.Services, yield) &&
			each(s.Deployments, yield) &&
			each(s.ReplicaSets, yield) &&
			each(s.DaemonSets, yield) &&
			each(s.StatefulSets, yield) &&
			each(s.Jobs, yield)
	}
}

// each yields the objects that are not nil, and reports whether the caller wants more.
func each[T any, Pointer interface {
	*T
	runtime.Object
}](objects []Pointer, yield func(runtime.Object) bool) bool {
	for _, o := range objects {
		if o != nil && !yield(o) {
			return false
		}
	}
	return true
}

// EventTime is when an event last happened.
func EventTime(event *corev1.Event) time.Time {
	switch {
	case event.Series != nil:
		return event.Series.LastObservedTime.Time
	case !event.LastTimestamp.IsZero():
		return event.LastTimestamp.Time
	}
	return event.EventTime.Time
}

// Find returns a workload or a Service, or nil.
func (s *Snapshot) Find(ref object.Ref) metav1.Object {
	switch ref.Kind {
	case object.Deployment:
		return findByName(s.Deployments, ref)
	case object.DaemonSet:
		return findByName(s.DaemonSets, ref)
	case object.StatefulSet:
		return findByName(s.StatefulSets, ref)
	case object.ReplicaSet:
		return findByName(s.ReplicaSets, ref)
	case object.Job:
		return findByName(s.Jobs, ref)
	case object.Pod:
		return findByName(s.Pods, ref)
	case object.Service:
		return findByName(s.Services, ref)
	}
	return nil
}

func findByName[T metav1.Object](objects []T, ref object.Ref) metav1.Object {
	for _, o := range objects {
		if o.GetName() == ref.Name && o.GetNamespace() == ref.Namespace {
			return o
		}
	}
	return nil
}
