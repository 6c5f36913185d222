package wait

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

var targetKinds = map[string]string{
	"deployment": object.Deployment, "deploy": object.Deployment,
	"daemonset": object.DaemonSet, "ds": object.DaemonSet,
	"statefulset": object.StatefulSet, "sts": object.StatefulSet,
	"job": object.Job, "pod": object.Pod, "po": object.Pod,
	"service": object.Service, "svc": object.Service,
}

// ParseTarget reads KIND/NAME, with the kind spelt in any way that kubectl takes.
func ParseTarget(text string) (object.Ref, error) {
	word, name, _ := strings.Cut(text, "/")
	if name == "" || strings.Contains(name, "/") {
		return object.Ref{}, fmt.Errorf("cannot wait for %q: write KIND/NAME, as in deployment/coredns, and give the namespace with -n", text)
	}
	word, _, _ = strings.Cut(strings.ToLower(word), ".")
	kind := cmp.Or(targetKinds[word], targetKinds[strings.TrimSuffix(word, "s")])
	if kind == "" {
		return object.Ref{}, fmt.Errorf("cannot wait for a %q; %s", word,
			suggest.Hint(word, []string{"deployment", "daemonset", "statefulset", "job", "pod", "service"}))
	}
	return object.Ref{Kind: kind, Name: name}, nil
}

// progress is how far a cluster is from what is waited for.
type progress struct {
	lacks []error
	unmet []object.Ref
	// nodesUnmet is set where nodes are waited for, and not all are initialised.
	nodesUnmet bool
	// pods must not restart while success holds: those of the targets that are met, and one of each controller.
	pods []*corev1.Pod
}

func (p progress) String() string {
	reasons := make([]string, len(p.lacks))
	for i, err := range p.lacks {
		reasons[i] = err.Error()
	}
	return strings.Join(reasons, "; ")
}

// has reports whether something is lacking for this reason.
func (p progress) has(reason error) bool {
	return slices.ContainsFunc(p.lacks, func(lack error) bool { return errors.Is(lack, reason) })
}

// refusal says which of the things that are waited for this user cannot see, or "".
func (o Options) refusal(s *snapshot.Snapshot, p progress) string {
	refusal := ""
	if p.nodesUnmet {
		refusal = s.RefusalOf(object.Node, "")
	}
	for _, ref := range o.Targets {
		if slices.Contains(p.unmet, ref) {
			refusal = cmp.Or(refusal, s.RefusalOf(ref.Kind, ref.Namespace))
		}
	}
	return refusal
}

func (o Options) measure(s *snapshot.Snapshot) progress {
	var p progress
	if o.Nodes {
		if err := nodesInitialised(s.Nodes); err != nil {
			p.lacks, p.nodesUnmet = append(p.lacks, err), true
		}
	}
	for _, ref := range o.Targets {
		pods, err := works(s, ref)
		if p.pods = append(p.pods, pods...); err != nil {
			p.lacks, p.unmet = append(p.lacks, fmt.Errorf("%s %w", ref, err)), append(p.unmet, ref)
		}
	}
	if o.Nodes && !p.nodesUnmet {
		p.addControllers(s)
	}
	return p
}

// addControllers asks for a CCM that works. Nodes stay initialised after theirs has broken, and the next one would hang.
func (p *progress) addControllers(s *snapshot.Snapshot) {
	for _, controller := range workloads.Group(s).RequiredControllers() {
		if controller.Working != nil {
			p.pods = append(p.pods, controller.Working)
			continue
		}
		for _, ref := range controller.Workloads {
			if !slices.Contains(p.unmet, ref) {
				p.unmet = append(p.unmet, ref)
				p.lacks = append(p.lacks, fmt.Errorf("the nodes are initialised, but %s has no pod that is Ready and stays up", ref))
			}
		}
	}
}

func nodesInitialised(nodes []*corev1.Node) error {
	var lacks []string
	for _, node := range nodes {
		if err := ready.Node(node); err != nil {
			lacks = append(lacks, err.Error())
		}
	}
	switch {
	case len(nodes) == 0:
		return errors.New("there is no node")
	case len(lacks) == 0:
		return nil
	case len(lacks) == 1:
		return errors.New(lacks[0])
	}
	return fmt.Errorf("%s, and %d more of %d are not initialised", slices.Min(lacks), len(lacks)-1, len(nodes))
}

func works(s *snapshot.Snapshot, ref object.Ref) ([]*corev1.Pod, error) {
	target := s.Find(ref)
	if target == nil {
		return nil, errors.New("is not found")
	}
	if err := ready.Object(target); err != nil || ref.Kind == object.Job {
		return nil, err
	}
	var pods []*corev1.Pod
	owns := kube.Owns(target)
	for _, pod := range s.Pods {
		if !owns(pod) || pod.DeletionTimestamp != nil || pod.Status.Phase != corev1.PodRunning {
			continue
		}
		if slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool { return workloads.IsCrashing(status, s.Taken) }) {
			return nil, errors.New("has a container that has not yet outlasted its last crash")
		}
		pods = append(pods, pod)
	}
	return pods, nil
}
