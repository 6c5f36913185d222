package wait

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// progress is how far a cluster is from what is waited for.
type progress struct {
	// problems say what does not work yet.
	problems []error
	// unmet are the targets and controllers that do not work yet.
	unmet []object.Ref
	// nodesUnmet is set where nodes are waited for, and not all are initialised.
	nodesUnmet bool
	// needsNoCCM is set where nodes are waited for, and have been up for a while with no sign of a CCM.
	needsNoCCM bool
	// cloudNodes is how many nodes count, where nodes are waited for.
	cloudNodes int
	// pods must not restart while success holds: those of the targets that are met, and one of each controller.
	pods []*corev1.Pod
}

func (p progress) String() string {
	reasons := make([]string, len(p.problems))
	for i, err := range p.problems {
		reasons[i] = err.Error()
	}
	return strings.Join(reasons, "; ")
}

func (p progress) isComplete() bool { return len(p.problems) == 0 }

// has reports whether one of the problems has this reason.
func (p progress) has(reason error) bool {
	return slices.ContainsFunc(p.problems, func(problem error) bool { return errors.Is(problem, reason) })
}

// describeForbidden says which of the things that are waited for this user cannot see, or "".
func (o Options) describeForbidden(s *snapshot.Snapshot, p progress) string {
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

func (o Options) progressOf(s *snapshot.Snapshot) progress {
	var p progress
	var cluster *workloads.Cluster
	if o.Nodes {
		cluster = workloads.Group(s)
		p.addNodes(cluster)
	}
	for _, ref := range o.Targets {
		pods, err := checkTarget(s, ref)
		p.pods = append(p.pods, pods...)
		if err != nil {
			p.problems = append(p.problems, fmt.Errorf("%s %w", ref, err))
			p.unmet = append(p.unmet, ref)
		}
	}
	if o.Nodes && !p.nodesUnmet {
		p.addControllers(cluster)
	}
	return p
}

func (p *progress) addNodes(cluster *workloads.Cluster) {
	p.cloudNodes = len(cluster.CloudNodes)
	err := cmp.Or(checkNodes(cluster), checkOddNodes(cluster))
	if err != nil {
		p.problems = append(p.problems, err)
		p.nodesUnmet = true
	}
	showsSystem := !cluster.Hides(object.Pod, metav1.NamespaceSystem)
	p.needsNoCCM = cluster.NeedsNoCCM() && showsSystem && !slices.ContainsFunc(cluster.KnownNodes, cluster.IsNew)
}

// addControllers requires a working CCM. Nodes stay initialised after their CCM has broken, but the next node would hang.
func (p *progress) addControllers(cluster *workloads.Cluster) {
	for _, controller := range cluster.RequiredControllers() {
		if controller.Working != nil {
			p.pods = append(p.pods, controller.Working)
			continue
		}
		for _, ref := range controller.Workloads {
			if !slices.Contains(p.unmet, ref) {
				p.unmet = append(p.unmet, ref)
				p.problems = append(p.problems, fmt.Errorf("the nodes are initialised, but %s has no pod that is Ready and stays up", ref))
			}
		}
	}
}

// checkNodes looks only at the nodes that a CCM of this cluster should initialise.
func checkNodes(cluster *workloads.Cluster) error {
	nodes := cluster.CloudNodes
	var problems []string
	for _, node := range nodes {
		if err := ready.Node(node); err != nil {
			problems = append(problems, err.Error())
		}
	}
	switch {
	case len(cluster.Nodes) == 0:
		return errors.New("there is no node")
	case len(nodes) == 0:
		return errors.New("there is no node that a CCM should initialise")
	case len(problems) == 0:
		return nil
	case len(problems) == 1:
		return errors.New(problems[0])
	}
	return fmt.Errorf("%s, and %d more of %d are not initialised", slices.Min(problems), len(problems)-1, len(nodes))
}

// checkOddNodes lets a node that the CCM has skipped pass, unless the rules find that something waits on it.
func checkOddNodes(cluster *workloads.Cluster) error {
	if len(cluster.OddNodes) == 0 {
		return nil
	}
	for _, c := range diagnose.Run(cluster.Snapshot).Causes {
		isAtFault := func(node *corev1.Node) bool { return c.Object == object.RefOf(object.Node, node) }
		node := lists.Find(cluster.OddNodes, isAtFault)
		if node != nil && c.Severity == cause.Error && !c.Traits.AllowsNodeInitialisation {
			return ready.Node(node)
		}
	}
	return nil
}

// checkTarget returns the running pods of a target that works, or else an error that is worded to follow its name.
func checkTarget(s *snapshot.Snapshot, ref object.Ref) ([]*corev1.Pod, error) {
	target := s.Find(ref)
	if target == nil {
		return nil, errors.New("is not found")
	}
	if err := ready.Object(target); err != nil {
		return nil, err
	}
	if ref.Kind == object.Job {
		return nil, nil
	}
	owns := kube.Owns(target)
	running := lists.Filter(s.Pods, func(pod *corev1.Pod) bool {
		return owns(pod) && pod.DeletionTimestamp == nil && pod.Status.Phase == corev1.PodRunning
	})
	isCrashing := func(status corev1.ContainerStatus) bool { return workloads.IsCrashing(status, s.Taken) }
	for _, pod := range running {
		if slices.ContainsFunc(pod.Status.ContainerStatuses, isCrashing) {
			return nil, errors.New("has a container that has not yet outlasted its last crash")
		}
	}
	return running, nil
}
