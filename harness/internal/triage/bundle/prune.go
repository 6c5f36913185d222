package bundle

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// How much is kept at scale 1. docs/bundle.md states these.
const (
	smallCluster    = 10
	nodeKinds       = 20
	ofEachKind      = 3
	victimWorkloads = 30
	podsOfAVictim   = 10
	systemWorkloads = 50
	pastedObjects   = 200
	loadBalancers   = 20
	eventsOfAnyOne  = 20
	otherConfigs    = 50
	logBytes        = 128 << 10
	pastedLines     = 2000
)

// A selection is what one attempt keeps.
type selection struct {
	*snapshot.Snapshot
	cluster *workloads.Cluster
	scale   int

	kept map[object.Ref]bool
	// rivals are kept only for the room and the ports that they take.
	rivals map[object.Ref]bool
	// witnesses are the pods whose normal events are kept, and their logs if they have a part in bootstrap.
	witnesses map[object.Ref]bool
	taken     map[string]int
}

// prune returns the part of s that bears on bootstrap. It shares objects with s, and changes none.
func prune(s *snapshot.Snapshot, cluster *workloads.Cluster, verdict cause.Verdict, scale int) *snapshot.Snapshot {
	p := &selection{
		Snapshot: s, cluster: cluster, scale: scale,
		kept: map[object.Ref]bool{}, rivals: map[object.Ref]bool{}, witnesses: map[object.Ref]bool{}, taken: map[string]int{},
	}
	for _, c := range verdict.Causes {
		p.kept[c.Object] = true
	}
	p.chooseInvolved()
	p.chooseNodes()
	p.chooseWorkloads()
	p.chooseRivals()
	p.chooseServices()

	kept := *s
	kept.Nodes, kept.Services = among(p, object.Node, s.Nodes), among(p, object.Service, s.Services)
	kept.Deployments, kept.ReplicaSets = among(p, object.Deployment, s.Deployments), among(p, object.ReplicaSet, s.ReplicaSets)
	kept.DaemonSets, kept.StatefulSets = among(p, object.DaemonSet, s.DaemonSets), among(p, object.StatefulSet, s.StatefulSets)
	kept.Jobs, kept.Pods, kept.Events, kept.Logs = among(p, object.Job, s.Jobs), p.pods(), p.events(), p.logs()
	kept.Configs, kept.Lines = p.configs(), s.Lines[max(0, len(s.Lines)-pastedLines*scale):]
	kept.Pruned = leftOut(s, &kept)
	return &kept
}

// room takes one of a quota's places, if one is left.
func (p *selection) room(quota string, places int) bool {
	p.taken[quota]++
	return p.taken[quota] <= places*p.scale
}

func refOf(kind string, o metav1.Object) object.Ref {
	return object.Ref{Kind: kind, Namespace: o.GetNamespace(), Name: o.GetName()}
}

func nodeOf(pod *corev1.Pod) object.Ref {
	return object.Ref{Kind: object.Node, Name: pod.Spec.NodeName}
}

func podOf(log snapshot.Log) object.Ref {
	return object.Ref{Kind: object.Pod, Namespace: log.Namespace, Name: log.Pod}
}

func among[T metav1.Object](p *selection, kind string, objects []T) []T {
	return filter(objects, func(o T) bool { return p.kept[refOf(kind, o)] })
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (p *selection) pods() []*corev1.Pod {
	var pods []*corev1.Pod
	for _, pod := range p.Pods {
		if ref := refOf(object.Pod, pod); p.kept[ref] {
			pods = append(pods, pod)
		} else if p.rivals[ref] {
			outline := pod.DeepCopy()
			snapshot.Outline(outline)
			outline.Annotations, outline.Status = nil, corev1.PodStatus{Phase: pod.Status.Phase, Conditions: pod.Status.Conditions}
			pods = append(pods, outline)
		}
	}
	return pods
}

// events keeps the newest of each kept object. Where no node is shown, any event may be all that tells of a taint.
func (p *selection) events() []*corev1.Event {
	newestFirst := slices.Clone(p.Events)
	slices.SortStableFunc(newestFirst, func(a, b *corev1.Event) int { return snapshot.EventTime(b).Compare(snapshot.EventTime(a)) })
	events := filter(newestFirst, func(event *corev1.Event) bool {
		about := object.Ref{Kind: event.InvolvedObject.Kind, Namespace: event.InvolvedObject.Namespace, Name: event.InvolvedObject.Name}
		if about.Kind == object.Node {
			about.Namespace = ""
		}
		if !p.kept[about] {
			return !p.Whole && (len(p.Nodes) == 0 || event.Type != corev1.EventTypeNormal) && len(p.Pods) < pastedObjects && p.room("stray events", pastedObjects)
		}
		return (event.Type != corev1.EventTypeNormal || p.witnesses[about]) && p.room(event.Type+" events of "+about.String(), eventsOfAnyOne)
	})
	slices.Reverse(events)
	return events
}

func (p *selection) logs() []snapshot.Log {
	bystanders := map[object.Ref]bool{}
	for _, w := range p.cluster.Workloads {
		for _, pod := range w.AllPods() {
			bystanders[refOf(object.Pod, pod)] = w.Role == workloads.NoRole
		}
	}
	logs := filter(p.Logs, func(log snapshot.Log) bool { return p.witnesses[podOf(log)] && !bystanders[podOf(log)] })
	for i, log := range logs {
		if excess := len(log.Text) - logBytes*p.scale; excess > 0 {
			_, logs[i].Text, _ = strings.Cut(log.Text[excess:], "\n")
		}
	}
	return logs
}

// configs keeps those that the involved refer to, and some more, since a missing one may only be misnamed.
func (p *selection) configs() []snapshot.Config {
	wanted := map[object.Ref]bool{}
	for _, w := range p.cluster.Workloads {
		if w.Role != workloads.NoRole && w.Spec != nil {
			for _, ref := range snapshot.ConfigRefs(w.Ref.Namespace, w.Spec) {
				wanted[ref] = true
			}
		}
	}
	return filter(p.Configs, func(config snapshot.Config) bool { return wanted[config.Ref] || p.room("configs", otherConfigs) })
}
