package snapshot

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// History is what the ControllerRevisions of a DaemonSet or a StatefulSet record.
type History struct {
	Revisions []Revision
	// Unread says why there are no revisions, if they could not be read.
	Unread string
}

// Revision is a template that a workload has, or once had.
type Revision struct {
	Number int64
	// Name and Created are those of its ReplicaSet or ControllerRevision.
	Name     string
	Created  time.Time
	Template corev1.PodTemplateSpec
}

// readHistories reads the revisions of each suspect that is a DaemonSet or a StatefulSet, and has been changed.
func (s *Snapshot) readHistories(ctx context.Context, client kubernetes.Interface, suspects Suspects) {
	read := func(kind string, owner metav1.Object, template corev1.PodTemplateSpec) {
		pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		pod.Namespace = owner.GetNamespace()
		pod.OwnerReferences = []metav1.OwnerReference{{Kind: kind, Name: owner.GetName(), Controller: new(true)}}
		if owner.GetGeneration() <= 1 || !suspects(pod) {
			return
		}
		if s.Histories == nil {
			s.Histories = map[object.Ref]History{}
		}
		ref := object.RefOf(kind, owner)
		s.Histories[ref] = readHistory(ctx, client, owner)
	}
	for _, set := range s.DaemonSets {
		read(object.DaemonSet, set, set.Spec.Template)
	}
	for _, set := range s.StatefulSets {
		read(object.StatefulSet, set, set.Spec.Template)
	}
}

func readHistory(ctx context.Context, client kubernetes.Interface, owner metav1.Object) History {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	list, err := client.AppsV1().ControllerRevisions(owner.GetNamespace()).List(ctx, metav1.ListOptions{})
	if apierrors.IsForbidden(err) {
		return History{Unread: "this user may not list controllerrevisions"}
	}
	if err != nil {
		return History{Unread: err.Error()}
	}
	var history History
	for i := range list.Items {
		stored := &list.Items[i]
		if !metav1.IsControlledBy(stored, owner) {
			continue
		}
		revision, err := decodeRevision(stored)
		if err != nil {
			return History{Unread: fmt.Sprintf("ControllerRevision %s: %v", stored.Name, err)}
		}
		history.Revisions = append(history.Revisions, revision)
	}
	return history
}

// decodeRevision reads the patch that a ControllerRevision holds, which replaces the whole template.
func decodeRevision(stored *appsv1.ControllerRevision) (Revision, error) {
	var patch struct {
		Spec struct {
			Template corev1.PodTemplateSpec `json:"template"`
		} `json:"spec"`
	}
	err := json.Unmarshal(stored.Data.Raw, &patch)
	return Revision{Number: stored.Revision, Name: stored.Name, Created: stored.CreationTimestamp.Time, Template: patch.Spec.Template}, err
}
