package assert

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// staysUp is how long the controller has to have been Ready, without a restart.
const staysUp = 2 * time.Second

// Recovery is the outcome that a scenario has to reach, by whatever means.
type Recovery struct {
	checker  Checker
	scenario *scenario.Scenario
	// wanted has each workload's size before any fix, so that removing victims is no way out.
	wanted map[object.Ref]int32
}

// NewRecovery notes the workloads that the cluster has now.
func (c Checker) NewRecovery(ctx context.Context, s *scenario.Scenario) (*Recovery, error) {
	r := &Recovery{checker: c, scenario: s, wanted: map[object.Ref]int32{}}
	if s.UserManifests != nil { // A user's other workloads may well not fit on two nodes.
		r.wanted[object.Ref{Kind: object.Deployment, Namespace: metav1.NamespaceSystem, Name: "coredns"}] = 1
		return r, nil
	}
	workloads, err := c.workloads(ctx)
	for ref, workload := range workloads {
		if wanted := ready.Wanted(workload); wanted > 0 {
			r.wanted[ref] = wanted
		}
	}
	controller := s.Recovery.Controller.Ref
	r.wanted[controller] = max(1, r.wanted[controller])
	return r, err
}

// workloads leaves out whatever another object owns.
func (c Checker) workloads(ctx context.Context) (map[object.Ref]metav1.Object, error) {
	found := map[object.Ref]metav1.Object{}
	for kind, list := range map[string]client.ObjectList{
		object.Deployment: &appsv1.DeploymentList{}, object.DaemonSet: &appsv1.DaemonSetList{}, object.StatefulSet: &appsv1.StatefulSetList{},
		object.Job: &batchv1.JobList{}, object.Pod: &corev1.PodList{},
	} {
		if err := c.Client.Objects.List(ctx, list); err != nil {
			return nil, err
		}
		err := meta.EachListItem(list, func(item runtime.Object) error {
			o, err := meta.Accessor(item)
			if err == nil && len(o.GetOwnerReferences()) == 0 {
				found[object.Ref{Kind: kind, Namespace: o.GetNamespace(), Name: o.GetName()}] = o
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// NotRecovered lists what a cluster that could be read still lacks.
type NotRecovered []string

func (n NotRecovered) Error() string { return strings.Join(n, "; ") }

// Check looks once. It returns what it saw, or a NotRecovered, or why it could not look.
func (r *Recovery) Check(ctx context.Context) ([]string, error) {
	nodes, lacks, err := r.nodes(ctx)
	if err != nil {
		return nil, err
	}
	workloads, err := r.checker.workloads(ctx)
	if err != nil {
		return nil, err
	}
	for _, ref := range slices.SortedFunc(maps.Keys(r.wanted), func(a, b object.Ref) int { return strings.Compare(a.String(), b.String()) }) {
		if workload := workloads[ref]; workload == nil {
			lacks = append(lacks, ref.String()+" does not exist")
		} else if now := ready.Wanted(workload); now < r.wanted[ref] {
			lacks = append(lacks, fmt.Sprintf("%s was scaled from %d to %d", ref, r.wanted[ref], now))
		} else if err := ready.Object(workload); err != nil {
			lacks = append(lacks, fmt.Sprintf("%s %v", ref, err))
		}
	}
	own, err := r.checker.All(ctx, r.scenario.Recovery.Checks)
	if err != nil {
		lacks = append(lacks, err.Error())
	}
	if len(lacks) > 0 {
		return nil, lacks
	}
	working := fmt.Sprintf("all %d workloads are Ready or complete", len(r.wanted))
	if r.scenario.UserManifests != nil {
		working = "cluster DNS is Ready"
	}
	return slices.Concat(nodes, []string{working}, own), nil
}

// Await waits until the cluster has recovered, and the controller has stayed up.
func (r *Recovery) Await(ctx context.Context) (seen []string, err error) {
	steady := ready.Steady{For: staysUp}
	controllers := []object.Ref{r.scenario.Recovery.Controller.Ref}
	if trial := r.scenario.UserManifests; trial != nil {
		steady.For, controllers = max(steady.For, trial.StaysUp), append(controllers, trial.Paired...)
	}
	var checked time.Time
	var lacks error
	err = kube.Await(ctx, "recovery", func(ctx context.Context) error {
		pods, down := r.checker.readyPods(ctx, controllers)
		if down != nil {
			steady.Reset()
		} else if !steady.Holds(time.Now(), pods) {
			down = fmt.Errorf("%s has not stayed up for %s", controllers[0], steady.For)
		}
		// While the controller is down, the costly look serves only to say what else is lacking.
		if down == nil || time.Since(checked) > time.Second {
			seen, lacks = r.Check(ctx)
			checked = time.Now()
		}
		return cmp.Or(lacks, down)
	})
	return seen, err
}

// readyPods wants at least one of each workload.
func (c Checker) readyPods(ctx context.Context, workloads []object.Ref) ([]*corev1.Pod, error) {
	var all []*corev1.Pod
	for _, ref := range workloads {
		pods, err := c.podsOf(ctx, ref)
		if pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return ready.Object(pod) != nil }); len(pods) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("%s has no Ready pod", ref))
		}
		all = append(all, pods...)
	}
	return all, nil
}

type instance struct {
	ProviderID string `json:"providerID"`
	InternalIP string `json:"internalIP"`
	ExternalIP string `json:"externalIP"`
}

func (r *Recovery) nodes(ctx context.Context) (seen []string, lacks NotRecovered, err error) {
	var cloud struct {
		Instances map[string]instance `json:"instances"`
	}
	if err := r.checker.cloud(ctx, &cloud); err != nil {
		return nil, nil, err
	}
	for _, name := range r.scenario.Cluster.NodeNames() {
		node, err := r.checker.Client.Typed.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err):
			lacks = append(lacks, "node "+name+" does not exist")
		case err != nil:
			return nil, nil, err
		case r.scenario.UserManifests != nil && r.scenario.UserManifests.RealController:
			if err := ready.Node(node); err != nil {
				lacks = append(lacks, err.Error())
			}
			seen = append(seen, fmt.Sprintf("%s has lost the taint, and has the providerID %s", name, node.Spec.ProviderID))
		case r.scenario.Cluster.CloudProvider != scenario.None:
			if err := matchesInstance(node, cloud.Instances[name]); err != nil {
				lacks = append(lacks, err.Error())
			}
			seen = append(seen, fmt.Sprintf("%s has lost the taint, and has the cloud's addresses and providerID %s", name, node.Spec.ProviderID))
		}
	}
	return seen, lacks, nil
}

func matchesInstance(node *corev1.Node, want instance) error {
	if err := ready.Node(node); err != nil {
		return err
	}
	if node.Spec.ProviderID != want.ProviderID {
		return fmt.Errorf("node %s has the providerID %s, and the cloud says %q", node.Name, node.Spec.ProviderID, want.ProviderID)
	}
	for _, address := range []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: want.InternalIP}, {Type: corev1.NodeExternalIP, Address: want.ExternalIP}} {
		if !slices.Contains(node.Status.Addresses, address) {
			return fmt.Errorf("node %s lacks the cloud's %s %s", node.Name, address.Type, address.Address)
		}
	}
	return nil
}
