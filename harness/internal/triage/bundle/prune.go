package bundle

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// These limit how much is kept at scale 1. docs/bundle.md states them.
const (
	smallCluster     = 10
	maxNodeClasses   = 20
	perClass         = 3
	victimWorkloads  = 30
	podsPerVictim    = 10
	systemWorkloads  = 50
	pastedObjects    = 200
	servicesPerClass = 20
	eventsPerObject  = 20
	otherConfigs     = 50
	logBytes         = 128 << 10
	pastedLines      = 2000
)

// A selection is what is kept of a snapshot at one scale.
type selection struct {
	*snapshot.Snapshot
	cluster *workloads.Cluster
	scale   int

	kept map[object.Ref]bool
	// competitors are pods that are kept only in outline, for the resources and the ports that they take.
	competitors map[object.Ref]bool
	// detailed are the pods whose Normal events are kept too, and whose logs are kept if they have a part in bootstrap.
	detailed map[object.Ref]bool
	// quotaUsed counts the requests for each quota.
	quotaUsed map[string]int
}

// prune returns the part of s that bears on bootstrap. It shares objects with s, and changes none.
func prune(s *snapshot.Snapshot, cluster *workloads.Cluster, verdict cause.Verdict, scale int) *snapshot.Snapshot {
	p := &selection{
		Snapshot: s, cluster: cluster, scale: scale,
		kept:        map[object.Ref]bool{},
		competitors: map[object.Ref]bool{},
		detailed:    map[object.Ref]bool{},
		quotaUsed:   map[string]int{},
	}
	for _, c := range verdict.Causes {
		p.kept[c.Object] = true
	}
	p.chooseInvolved()
	p.chooseNodes()
	p.chooseWorkloads()
	p.chooseCompetitors()
	p.chooseServices()

	kept := *s
	kept.Nodes = keptOnly(p, object.Node, s.Nodes)
	kept.Services = keptOnly(p, object.Service, s.Services)
	kept.Deployments = keptOnly(p, object.Deployment, s.Deployments)
	kept.ReplicaSets = keptOnly(p, object.ReplicaSet, s.ReplicaSets)
	kept.DaemonSets = keptOnly(p, object.DaemonSet, s.DaemonSets)
	kept.StatefulSets = keptOnly(p, object.StatefulSet, s.StatefulSets)
	kept.Jobs = keptOnly(p, object.Job, s.Jobs)
	kept.Pods = p.pods()
	kept.Events = p.events()
	kept.Logs = p.logs()
	kept.Configs = p.configs()
	kept.Lines = s.Lines[max(0, len(s.Lines)-pastedLines*scale):]
	kept.Pruned = countPruned(s, &kept)
	return &kept
}

// takeQuota takes one of a quota's places, and reports whether one was left.
func (p *selection) takeQuota(quota string, places int) bool {
	p.quotaUsed[quota]++
	return p.quotaUsed[quota] <= places*p.scale
}

func nodeOf(pod *corev1.Pod) object.Ref {
	return object.Ref{Kind: object.Node, Name: pod.Spec.NodeName}
}

func podOf(log snapshot.Log) object.Ref {
	return object.Ref{Kind: object.Pod, Namespace: log.Namespace, Name: log.Pod}
}

func keptOnly[T metav1.Object](p *selection, kind string, objects []T) []T {
	return lists.Filter(objects, func(o T) bool { return p.kept[object.RefOf(kind, o)] })
}

func (p *selection) pods() []*corev1.Pod {
	var pods []*corev1.Pod
	for _, pod := range p.Pods {
		ref := object.RefOf(object.Pod, pod)
		if p.kept[ref] {
			pods = append(pods, pod)
		} else if p.competitors[ref] {
			outline := pod.DeepCopy()
			snapshot.KeepSchedulingFields(outline)
			outline.Annotations = nil
			outline.Status = corev1.PodStatus{Phase: pod.Status.Phase, Conditions: pod.Status.Conditions}
			pods = append(pods, outline)
		}
	}
	return pods
}

// events returns the events to keep, oldest first. The newest get the places in each quota.
func (p *selection) events() []*corev1.Event {
	newestFirst := slices.Clone(p.Events)
	slices.SortStableFunc(newestFirst, func(a, b *corev1.Event) int { return snapshot.EventTime(b).Compare(snapshot.EventTime(a)) })
	events := lists.Filter(newestFirst, p.takeEvent)
	slices.Reverse(events)
	return events
}

func (p *selection) takeEvent(event *corev1.Event) bool {
	about := object.SubjectOf(event)
	if about.Kind == object.Node {
		about.Namespace = ""
	}
	isNormal := event.Type == corev1.EventTypeNormal
	if p.kept[about] {
		matters := !isNormal || p.detailed[about]
		return matters && p.takeQuota(event.Type+" events of "+about.String(), eventsPerObject)
	}
	// A fragment of a cluster may have an event and lack its object. With no node, any event may be the only sign of a taint.
	isSmallFragment := !p.Whole && len(p.Pods) < pastedObjects
	matters := !isNormal || len(p.Nodes) == 0
	return isSmallFragment && matters && p.takeQuota("stray events", pastedObjects)
}

func (p *selection) logs() []snapshot.Log {
	bystanders := map[object.Ref]bool{}
	for _, w := range p.cluster.Workloads {
		for _, pod := range w.AllPods() {
			bystanders[object.RefOf(object.Pod, pod)] = w.Role == workloads.NoRole
		}
	}
	logs := lists.Filter(p.Logs, func(log snapshot.Log) bool { return p.detailed[podOf(log)] && !bystanders[podOf(log)] })
	for i, log := range logs {
		excess := len(log.Text) - logBytes*p.scale
		if excess > 0 {
			_, logs[i].Text, _ = strings.Cut(log.Text[excess:], "\n")
		}
	}
	return logs
}

// configs keeps the Secrets and ConfigMaps that the workloads with a part in bootstrap refer to.
// It keeps some others too, since a missing one may only be misnamed.
func (p *selection) configs() []snapshot.Config {
	wanted := map[object.Ref]bool{}
	for _, w := range p.cluster.Workloads {
		if w.Role != workloads.NoRole && w.Spec != nil {
			for _, ref := range podrefs.ConfigRefs(w.Ref.Namespace, w.Spec) {
				wanted[ref] = true
			}
		}
	}
	return lists.Filter(p.Configs, func(config snapshot.Config) bool { return wanted[config.Ref] || p.takeQuota("configs", otherConfigs) })
}
