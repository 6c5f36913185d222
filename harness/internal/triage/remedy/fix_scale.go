package remedy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A recordedCount is a number of replicas that a workload has had, and what says so. It is zero if nothing does.
type recordedCount struct {
	replicas int32
	source   string
}

// scaleUp gives a workload the replicas that it had, or else one.
func scaleUp(ctx context.Context, e *edit) error {
	replicas := replicasOf(e.workload)
	if replicas == nil || *replicas != 0 {
		return errors.New("it is not scaled to zero")
	}
	fromEvent, err := e.countInEvents(ctx)
	if err != nil {
		return err
	}
	fromRevision, err := e.countInRevisions(ctx)
	if err != nil {
		return err
	}
	count := cmp.Or(fromEvent, e.countLastApplied(), fromRevision, recordedCount{1, "as nothing records how many replicas it had"})
	*replicas = count.replicas
	e.summary = fmt.Sprintf("Scale it up to %d, %s", count.replicas, count.source)
	return nil
}

// previewScaleUp has one replica, since a snapshot holds no record of the count.
func (e *edit) previewScaleUp() error {
	replicas := replicasOf(e.workload)
	if replicas == nil {
		return errNoChange
	}
	*replicas = 1
	return nil
}

func replicasOf(workload client.Object) *int32 {
	switch w := workload.(type) {
	case *appsv1.Deployment:
		return w.Spec.Replicas
	case *appsv1.StatefulSet:
		return w.Spec.Replicas
	}
	return nil
}

func parseCount(text, source string) recordedCount {
	replicas, err := strconv.ParseInt(text, 10, 32)
	if err != nil || replicas <= 0 {
		return recordedCount{}
	}
	return recordedCount{int32(replicas), source}
}

// Kubernetes has had both orders of the two numbers.
var scaledToZero = regexp.MustCompile(`Scaled down replica set (\S+) (?:from (\d+) to 0|to 0 from (\d+))$`)

// countInEvents reads the last event in which a Deployment's current ReplicaSet was scaled to zero.
func (e *edit) countInEvents(ctx context.Context) (recordedCount, error) {
	sets, err := e.ownReplicaSets(ctx)
	if err != nil {
		return recordedCount{}, err
	}
	isCurrent := map[string]bool{}
	for _, set := range sets {
		isCurrent[set.Name] = set.Annotations[revisionKey] == e.workload.GetAnnotations()[revisionKey]
	}
	var events corev1.EventList
	if err := e.client.Objects.List(ctx, &events, client.InNamespace(e.workload.GetNamespace())); err != nil {
		return recordedCount{}, ignoreForbidden(err)
	}
	var count recordedCount
	var latest time.Time
	for i := range events.Items {
		event := &events.Items[i]
		parts := scaledToZero.FindStringSubmatch(event.Message)
		isOwn := parts != nil && isCurrent[parts[1]] && event.InvolvedObject.UID == e.workload.GetUID()
		if isOwn && !snapshot.EventTime(event).Before(latest) {
			latest = snapshot.EventTime(event)
			count = parseCount(cmp.Or(parts[2], parts[3]), "the count from which an event says that it was scaled down")
		}
	}
	return count, nil
}

func (e *edit) countLastApplied() recordedCount {
	var applied struct {
		Spec struct {
			Replicas json.Number `json:"replicas"`
		} `json:"spec"`
	}
	if err := json.Unmarshal([]byte(e.workload.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &applied); err != nil {
		return recordedCount{}
	}
	return parseCount(applied.Spec.Replicas.String(), "the count that kubectl last applied")
}

// These are the annotations that a Deployment's controller keeps on its ReplicaSets.
const (
	revisionKey        = "deployment.kubernetes.io/revision"
	desiredReplicasKey = "deployment.kubernetes.io/desired-replicas"
)

// countInRevisions reads the newest ReplicaSet that still notes a count above zero.
func (e *edit) countInRevisions(ctx context.Context) (recordedCount, error) {
	sets, err := e.ownReplicaSets(ctx)
	var count recordedCount
	newest := 0
	for _, set := range sets {
		revision, _ := strconv.Atoi(set.Annotations[revisionKey]) // One without a number is passed over.
		noted := parseCount(set.Annotations[desiredReplicasKey], fmt.Sprintf("the count that it had at revision %d", revision))
		if noted.replicas > 0 && revision > newest {
			newest = revision
			count = noted
		}
	}
	return count, err
}

func (e *edit) ownReplicaSets(ctx context.Context) ([]*appsv1.ReplicaSet, error) {
	var list appsv1.ReplicaSetList
	if err := e.client.Objects.List(ctx, &list, client.InNamespace(e.workload.GetNamespace())); err != nil {
		return nil, ignoreForbidden(err)
	}
	var own []*appsv1.ReplicaSet
	for i := range list.Items {
		if metav1.IsControlledBy(&list.Items[i], e.workload) {
			own = append(own, &list.Items[i])
		}
	}
	return own, nil
}
