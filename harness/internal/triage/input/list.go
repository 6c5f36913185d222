package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

var errNoKind = errors.New("an item of a list whose kind is missing or misspelt")

// A list decodes the items of one document on all cores.
type list struct {
	*collection
	workers      errgroup.Group
	fromYAML     bool
	firstOfOwner sync.Map

	guard    sync.Mutex // guards the fields below
	itemKind string
	isList   bool
	// withoutKind has the items that wait for the list's kind, which YAML gives last.
	withoutKind [][]byte
	problems    []error
}

func (d *document) newList() *list {
	l := &list{collection: d.collection}
	if d.itemKind != "" {
		l.setKind(d.itemKind + "List")
	}
	l.workers.SetLimit(goruntime.GOMAXPROCS(0))
	return l
}

func (l *list) setKind(kind string) {
	l.guard.Lock()
	defer l.guard.Unlock()
	if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
		l.itemKind = itemKind
		l.isList = true
	}
}

// add decodes an item in the background. toJSON converts it first, unless that is nil.
func (l *list) add(item []byte, toJSON func([]byte) ([]byte, error)) error {
	l.objectCount++
	if err := l.checkCounts(); err != nil {
		return err
	}
	l.workers.Go(func() error {
		if err := l.convertAndDecode(item, toJSON); err != nil {
			l.guard.Lock()
			defer l.guard.Unlock()
			l.problems = append(l.problems, err)
		}
		return nil
	})
	return nil
}

func (l *list) checkCounts() error {
	return cmp.Or(
		l.command.Enforce(limits.Objects, l.objectCount),
		l.command.Enforce(limits.ListItems, l.listItems.Load()),
	)
}

func (l *list) convertAndDecode(item []byte, toJSON func([]byte) ([]byte, error)) error {
	if toJSON != nil {
		converted, err := toJSON(item)
		if err != nil {
			return err
		}
		item = converted
	}
	if err := l.countListItems(item); err != nil {
		return err
	}
	return l.decode(item)
}

func (l *list) decode(item []byte) error {
	l.guard.Lock()
	kind := l.itemKind
	l.guard.Unlock()
	if kind == "" {
		kind = validKindOf(item)
	}
	if kind == "" {
		l.guard.Lock()
		defer l.guard.Unlock()
		l.withoutKind = append(l.withoutKind, item)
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
	snapshot.DropUnusedFields(decoded)
	switch o := decoded.(type) {
	case *corev1.Pod:
		if !l.suspects(o) {
			l.collectValues(snapshot.ContainerValues(o.Spec.InitContainers, o.Spec.Containers))
			snapshot.KeepSchedulingFields(o)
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
	own := corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: corev1.PodSpec{Containers: pod.Spec.Containers}}
	first, _ := l.firstOfOwner.LoadOrStore(pod.GenerateName, own)
	sibling, _ := first.(corev1.PodTemplateSpec)
	if maps.Equal(sibling.Labels, pod.Labels) && reflect.DeepEqual(sibling.Spec.Containers, pod.Spec.Containers) {
		pod.Labels = sibling.Labels
		pod.Spec.Containers = sibling.Spec.Containers
	}
}

// finish waits for the items, and decodes the rest of the document, which may be an object itself.
func (l *list) finish(header []byte) error {
	_ = l.workers.Wait() // Workers put their errors in problems.
	if err := l.countListItems(header); err != nil {
		return err
	}
	headerErr := l.addHeader(header)
	_ = l.workers.Wait()
	if err := l.checkCounts(); err != nil {
		return err
	}
	if len(l.problems) > 0 {
		// The workers finish in any order, and the note has to be the same each time.
		first := slices.MinFunc(l.problems, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
		l.noteUnseen(fmt.Sprintf("%d objects that do not parse, such as %v", len(l.problems), first))
		l.damaged = true
		l.partial = true
	}
	return headerErr
}

// addHeader takes what a document holds beside its items. That is a list's kind, a saved snapshot or a single object.
func (l *list) addHeader(header []byte) error {
	if l.isList {
		l.lists[l.itemKind]++
		return l.addItemsWithoutKind()
	}
	if header == nil {
		return nil
	}
	if kindOf(header) == "" {
		var saved snapshot.File
		err := json.Unmarshal(header, &saved)
		if err == nil && saved.APIVersion != "" {
			return l.addSaved(saved)
		}
	}
	return l.add(header, nil)
}

func (l *list) addItemsWithoutKind() error {
	items := l.withoutKind
	if l.itemKind == "" { // A plain List has no kind to give them.
		for _, item := range items {
			if bytes.HasPrefix(item, []byte("{")) {
				l.problems = append(l.problems, errNoKind)
			}
		}
		return nil
	}
	l.objectCount -= int64(len(items)) // They are about to be counted again.
	for _, item := range items {
		if err := l.add(item, nil); err != nil {
			return err
		}
	}
	return nil
}
