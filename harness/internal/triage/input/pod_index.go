package input

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// A podIndex finds the pods that the inputs show, by the little that a path or a journal says of them.
type podIndex struct {
	byName map[string][]*corev1.Pod
	// workloads has the names of their workloads.
	workloads map[string]bool
	suspects  []*corev1.Pod
}

func (c *collection) indexPods() podIndex {
	index := podIndex{byName: map[string][]*corev1.Pod{}, workloads: map[string]bool{}}
	var pods []*corev1.Pod
	for _, o := range c.objects {
		if pod, isPod := o.(*corev1.Pod); isPod {
			pods = append(pods, pod)
		}
	}
	slices.SortFunc(pods, comparePodNames)
	for _, pod := range pods {
		index.byName[pod.Name] = append(index.byName[pod.Name], pod)
		index.workloads[workloadName(pod.Name)] = true
		if c.suspects(pod) {
			index.suspects = append(index.suspects, pod)
		}
	}
	return index
}

func comparePodNames(a, b *corev1.Pod) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
}

// find returns the pod of a name, or nil. An empty namespace, on either side, fits any.
func (index podIndex) find(namespace, name string) *corev1.Pod {
	for _, pod := range index.byName[name] {
		if fitsNamespace(pod, namespace) {
			return pod
		}
	}
	return nil
}

func fitsNamespace(pod *corev1.Pod, namespace string) bool {
	return namespace == "" || pod.Namespace == "" || pod.Namespace == namespace
}

// runningProgram returns a suspect with a container, an image or a workload of that name, or nil.
// It prefers the one on the node, which is given by name or by address.
func (index podIndex) runningProgram(namespace, program, node string) *corev1.Pod {
	isProgram := func(container corev1.Container) bool {
		return container.Name == program || programOf(container.Image) == program
	}
	var found *corev1.Pod
	for _, pod := range index.suspects {
		runsIt := slices.ContainsFunc(pod.Spec.Containers, isProgram) || slices.ContainsFunc(pod.Spec.InitContainers, isProgram)
		if !fitsNamespace(pod, namespace) || (!runsIt && workloadName(pod.Name) != program) {
			continue
		}
		if node != "" && (pod.Spec.NodeName == node || pod.Status.HostIP == node) {
			return pod
		}
		found = cmp.Or(found, pod)
	}
	return found
}

// isAlwaysSuspect is false for a pod that is a suspect only while it fails, as that of a CNI is.
// A pod of which only the name is known is not Ready, and would pass for failing.
func (c *collection) isAlwaysSuspect(pod *corev1.Pod) bool {
	working := *pod
	working.Status = corev1.PodStatus{Phase: corev1.PodRunning}
	setReady(&working, true)
	return c.suspects(&working)
}
