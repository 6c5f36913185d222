package input

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// fillNamespaces gives an object that was pasted without a namespace that of another object with its name.
func (c *collection) fillNamespaces() {
	var unqualified []key
	for k, o := range c.objects {
		_, isNode := o.(*corev1.Node)
		if k.namespace == "" && !isNode {
			unqualified = append(unqualified, k)
		}
	}
	if len(unqualified) == 0 {
		return
	}
	namespaces := map[string]string{}
	note := func(name, namespace string) {
		if namespace != "" && (namespaces[name] == "" || namespace < namespaces[name]) {
			namespaces[name] = namespace
		}
	}
	for k, o := range c.objects {
		note(k.name, k.namespace)
		if pod, isPod := o.(*corev1.Pod); isPod {
			note(workloadName(pod.Name), k.namespace)
		} else if event, isEvent := o.(*corev1.Event); isEvent {
			note(event.InvolvedObject.Name, event.InvolvedObject.Namespace)
		}
	}
	for _, k := range unqualified {
		o := c.objects[k]
		if event, isEvent := o.(*corev1.Event); isEvent {
			about := &event.InvolvedObject
			about.Namespace = cmp.Or(about.Namespace, namespaces[about.Name], namespaces[workloadName(about.Name)])
		} else if meta, hasMeta := o.(metav1.Object); hasMeta {
			delete(c.objects, k)
			meta.SetNamespace(cmp.Or(namespaces[k.name], namespaces[workloadName(k.name)]))
			c.collect(o)
		}
	}
}

// workloadName is a pod's name without the suffixes that its controllers added.
func workloadName(podName string) string {
	if parts := podSuffix.FindStringSubmatch(podName); parts != nil {
		return parts[1]
	}
	return podName
}

// sketchEventSubjects adds the objects that only events mention.
// It skips a pod if the input lists other pods of the same workload, because that pod has been deleted.
func (c *collection) sketchEventSubjects(s *snapshot.Snapshot) {
	shown := map[string]bool{}
	for _, pod := range s.Pods {
		shown[workloadName(pod.Name)] = true
	}
	slices.SortFunc(s.Events, func(a, b *corev1.Event) int {
		return cmp.Or(snapshot.EventTime(a).Compare(snapshot.EventTime(b)), cmp.Compare(a.Name, b.Name))
	})
	for _, event := range s.Events {
		about := object.SubjectOf(event)
		switch {
		case about.Kind == object.Pod && !shown[workloadName(about.Name)]:
			pod := c.podFor(s, about)
			switch {
			case event.Reason == "Killing" && strings.HasPrefix(event.Message, "Stopping"):
				pod.DeletionTimestamp = &metav1.Time{}
			case event.Reason == "Started":
				pod.Status.Phase = corev1.PodRunning
			case event.Reason == "FailedScheduling" && pod.Spec.NodeName == "":
				pod.Status.Phase = corev1.PodPending
			case pod.Status.Phase != corev1.PodRunning:
				pod.Status.Phase = corev1.PodUnknown
				pod.Spec.NodeName = "the node"
			}
		case event.Reason != "FailedCreate":
		case about.Kind == object.DaemonSet && s.Find(about) == nil:
			s.Add(&appsv1.DaemonSet{ObjectMeta: sketch(about.Namespace, about.Name, snapshot.Named)})
		case about.Kind == object.ReplicaSet && strings.Contains(about.Name, "-"):
			set := &appsv1.ReplicaSet{ObjectMeta: sketch(about.Namespace, about.Name, snapshot.Named)}
			setOwner(set, object.Deployment, about.Name[:strings.LastIndex(about.Name, "-")])
			s.Add(set)
		}
	}
}

// podFor returns the pod that a name stands for, and sketches one if no input shows it.
func (c *collection) podFor(s *snapshot.Snapshot, ref object.Ref) *corev1.Pod {
	if pod := c.pod(ref.Namespace, ref.Name); pod != nil {
		return pod
	}
	if ref.Kind == object.Pod && ref.Namespace == "" {
		if pod := c.firstPodNamed(s, ref.Name); pod != nil {
			return pod
		}
	}
	if ref.Kind != object.Pod {
		for _, pod := range s.Pods {
			isOfWorkload := workloadName(pod.Name) == ref.Name && pod.DeletionTimestamp == nil
			if (pod.Name == ref.Name || isOfWorkload) && fitsNamespace(pod, ref.Namespace) {
				return pod
			}
		}
	}
	if pod := c.pod("", ref.Name); pod != nil {
		return pod
	}
	pod := sketchPod(ref.Namespace, ref.Name)
	if ref.Kind != object.Pod {
		setOwner(pod, ref.Kind, ref.Name)
	}
	c.objects[key{podType, ref.Namespace, ref.Name}] = pod
	s.Add(pod)
	return pod
}

// firstPodNamed looks in any namespace. It indexes the pods that were added since its last call.
func (c *collection) firstPodNamed(s *snapshot.Snapshot, name string) *corev1.Pod {
	for _, pod := range s.Pods[c.namedPods:] {
		c.podByName[pod.Name] = cmp.Or(c.podByName[pod.Name], pod)
	}
	c.namedPods = len(s.Pods)
	return c.podByName[name]
}
