package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A list decodes the items of one document on all cores.
type list struct {
	*collection
	workers      errgroup.Group
	fromYAML     bool
	firstOfOwner sync.Map

	guard    sync.Mutex
	itemKind string
	isList   bool
	// unnamed items wait for the list's kind, which YAML gives last.
	unnamed  [][]byte
	problems []error
}

func (d *document) newList() *list {
	l := &list{collection: d.collection}
	l.workers.SetLimit(goruntime.GOMAXPROCS(0))
	return l
}

func (l *list) setKind(kind string) {
	l.guard.Lock()
	defer l.guard.Unlock()
	if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
		l.itemKind, l.isList = itemKind, true
	}
}

// add decodes an item, after toJSON if it is in another form.
func (l *list) add(item []byte, toJSON func([]byte) ([]byte, error)) error {
	if l.offered++; l.offered > maxObjects {
		return errObjects
	} else if l.items.Load() > maxStrictItems {
		return errStrictItems
	}
	l.workers.Go(func() error {
		var err error
		if toJSON != nil {
			item, err = toJSON(item)
		}
		if err == nil {
			err = l.weigh(item)
		}
		if err == nil {
			err = l.decode(item)
		}
		if err != nil {
			l.guard.Lock()
			defer l.guard.Unlock()
			l.problems = append(l.problems, err)
		}
		return nil
	})
	return nil
}

func (l *list) decode(item []byte) error {
	l.guard.Lock()
	kind := l.itemKind
	l.guard.Unlock()
	if kind == "" {
		kind = kindOf(item)
	}
	if kind == "" {
		l.guard.Lock()
		defer l.guard.Unlock()
		l.unnamed = append(l.unnamed, item)
		return nil
	}
	if kind == object.Secret || kind == object.ConfigMap {
		l.collectConfig(snapshot.ParseConfig(item).Split(kind))
		return nil
	}
	decoded, err := decodeObject(kind, item)
	if err != nil {
		return fmt.Errorf("a %s: %w", kind, err)
	}
	l.collectValues(snapshot.AppliedValues(decoded))
	snapshot.Slim(decoded)
	switch o := decoded.(type) {
	case *corev1.Pod:
		if !l.suspects(o) {
			l.collectValues(snapshot.ContainerValues(o.Spec.InitContainers, o.Spec.Containers))
			snapshot.Outline(o)
			l.shareWithSibling(o)
		}
	case *corev1.Node:
		// YAML that is cut short still parses. The status comes last, so without it the taints may be lost too.
		if l.fromYAML && len(o.Spec.Taints) == 0 && !bytes.Contains(item, []byte(`"status":`)) {
			metav1.SetMetaDataAnnotation(&o.ObjectMeta, snapshot.Sketch, snapshot.Named)
		}
	}
	l.collect(decoded)
	return nil
}

// shareWithSibling keeps one copy of what a workload's pods have in common, which halves a large cluster's memory.
func (l *list) shareWithSibling(pod *corev1.Pod) {
	first, _ := l.firstOfOwner.LoadOrStore(pod.GenerateName, corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: corev1.PodSpec{Containers: pod.Spec.Containers}})
	if sibling, known := first.(corev1.PodTemplateSpec); known && maps.Equal(sibling.Labels, pod.Labels) && reflect.DeepEqual(sibling.Spec.Containers, pod.Spec.Containers) {
		pod.Labels, pod.Spec.Containers = sibling.Labels, sibling.Spec.Containers
	}
}

// finish waits for the items, and takes in the rest of the document, which may be an object itself.
func (l *list) finish(header []byte) error {
	_ = l.workers.Wait() // Problems are gathered, not returned.
	err := l.weigh(header)
	if err != nil {
		return err
	}
	if l.isList {
		unnamed := l.unnamed
		l.offered -= len(unnamed)
		for _, item := range unnamed {
			err = cmp.Or(err, l.add(item, nil))
		}
		l.lists[l.itemKind]++
	} else if saved := (snapshot.File{}); kindOf(header) == "" && json.Unmarshal(header, &saved) == nil && saved.APIVersion != "" {
		err = l.addSaved(saved)
	} else if header != nil {
		err = l.add(header, nil)
	}
	_ = l.workers.Wait()
	if l.items.Load() > maxStrictItems {
		return errStrictItems
	}
	if len(l.problems) > 0 {
		first := slices.MinFunc(l.problems, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
		l.unseen(fmt.Sprintf("%d objects that do not parse, such as %v", len(l.problems), first))
		l.damaged, l.partial = true, true
	}
	return err
}

// kindOf stops reading at the kind, which comes early.
func kindOf(item []byte) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(item), lenient)
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return ""
	}
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadToken()
		if err == nil && name.String() == "kind" && decoder.PeekKind() == '"' {
			kind, _ := decoder.ReadToken()
			return kind.String()
		}
		if err != nil || decoder.SkipValue() != nil {
			break
		}
	}
	return ""
}

var constructors = map[string]func() runtime.Object{
	object.Node: empty[corev1.Node], object.Pod: empty[corev1.Pod], object.Service: empty[corev1.Service], "Event": empty[corev1.Event],
	object.Deployment: empty[appsv1.Deployment], object.ReplicaSet: empty[appsv1.ReplicaSet], object.DaemonSet: empty[appsv1.DaemonSet],
	object.StatefulSet: empty[appsv1.StatefulSet], object.Job: empty[batchv1.Job],
}

func empty[T any, Pointer interface {
	*T
	runtime.Object
}]() runtime.Object {
	return Pointer(new(T))
}

// decodeObject returns nil for a kind that says nothing of bootstrap.
func decodeObject(kind string, item []byte) (runtime.Object, error) {
	construct := constructors[kind]
	if construct == nil {
		return nil, nil
	}
	decoded := construct()
	if err := jsonv2.Unmarshal(item, decoded, lenient); err != nil {
		return nil, err
	}
	if event, isEvent := decoded.(*corev1.Event); isEvent && event.InvolvedObject.Name == "" {
		var newer eventsv1.Event
		if err := jsonv2.Unmarshal(item, &newer, lenient); err != nil {
			return nil, err
		}
		event.InvolvedObject, event.Message, event.Source, event.Count = newer.Regarding, newer.Note, newer.DeprecatedSource, newer.DeprecatedCount
		event.FirstTimestamp, event.LastTimestamp = newer.DeprecatedFirstTimestamp, newer.DeprecatedLastTimestamp
	}
	return decoded, nil
}
