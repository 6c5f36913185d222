package assert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

const (
	// staysUp is how long the controller has to have been Ready, without a restart.
	staysUp = 2 * time.Second
	// checkIntervalWhileDown limits how often the whole cluster is read while the controller is not up yet.
	checkIntervalWhileDown = time.Second
)

// Recovery is the outcome that a scenario has to reach, by whatever means.
type Recovery struct {
	checker  Checker
	scenario *scenario.Scenario
	// wanted has each workload's size before any fix, so that deleting or scaling down a victim does not pass.
	wanted map[object.Ref]int32
}

// NewRecovery records the workloads that the cluster has now, with their sizes.
func (c Checker) NewRecovery(ctx context.Context, s *scenario.Scenario) (*Recovery, error) {
	r := &Recovery{checker: c, scenario: s, wanted: map[object.Ref]int32{}}
	if s.Recovery.BootstrapOnly { // A user's other workloads may well not fit on two nodes.
		clusterDNS := object.Ref{Kind: object.Deployment, Namespace: metav1.NamespaceSystem, Name: "coredns"}
		r.wanted[clusterDNS] = 1
		return r, nil
	}
	workloads, err := c.workloads(ctx)
	if err != nil {
		return nil, err
	}
	for ref, workload := range workloads {
		if wanted := ready.Wanted(workload); wanted > 0 {
			r.wanted[ref] = wanted
		}
	}
	controller := s.Recovery.Controller.Ref
	r.wanted[controller] = max(1, r.wanted[controller])
	return r, nil
}

// workloads lists the workloads and pods that no other object owns.
func (c Checker) workloads(ctx context.Context) (map[object.Ref]metav1.Object, error) {
	lists := map[string]client.ObjectList{
		object.Deployment:  &appsv1.DeploymentList{},
		object.DaemonSet:   &appsv1.DaemonSetList{},
		object.StatefulSet: &appsv1.StatefulSetList{},
		object.Job:         &batchv1.JobList{},
		object.Pod:         &corev1.PodList{},
	}
	found := map[object.Ref]metav1.Object{}
	for kind, list := range lists {
		if err := c.Client.Objects.List(ctx, list); err != nil {
			return nil, err
		}
		err := meta.EachListItem(list, func(item runtime.Object) error {
			o, err := meta.Accessor(item)
			if err == nil && len(o.GetOwnerReferences()) == 0 {
				found[object.RefOf(kind, o)] = o
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// NotRecovered lists the problems of a cluster that could be read.
type NotRecovered []string

func (n NotRecovered) Error() string { return strings.Join(n, "; ") }

// Check reads the cluster once, and returns what it saw. The error is a NotRecovered, or says why the cluster could not be read.
func (r *Recovery) Check(ctx context.Context) ([]string, error) {
	seenOfNodes, problems, err := r.checkNodes(ctx)
	if err != nil {
		return nil, err
	}
	workloads, err := r.checker.workloads(ctx)
	if err != nil {
		return nil, err
	}
	byName := func(a, b object.Ref) int { return strings.Compare(a.String(), b.String()) }
	for _, ref := range slices.SortedFunc(maps.Keys(r.wanted), byName) {
		if err := checkWorkload(workloads[ref], r.wanted[ref]); err != nil {
			problems = append(problems, fmt.Sprintf("%s %v", ref, err))
		}
	}
	seenByScenario, err := r.checker.All(ctx, r.scenario.Recovery.Checks)
	if err != nil {
		problems = append(problems, err.Error())
	}
	if len(problems) > 0 {
		return nil, problems
	}
	seenOfWorkloads := fmt.Sprintf("all %d workloads are Ready or complete", len(r.wanted))
	if r.scenario.Recovery.BootstrapOnly {
		seenOfWorkloads = "cluster DNS is Ready"
	}
	return slices.Concat(seenOfNodes, []string{seenOfWorkloads}, seenByScenario), nil
}

// checkWorkload says why a workload has not recovered, in words that follow its name. The workload is nil if it is gone.
func checkWorkload(workload metav1.Object, firstSize int32) error {
	if workload == nil {
		return errors.New("does not exist")
	}
	if size := ready.Wanted(workload); size < firstSize {
		return fmt.Errorf("was scaled from %d to %d", firstSize, size)
	}
	return ready.Object(workload)
}

// Await waits until the cluster has recovered, and the controller has stayed up.
func (r *Recovery) Await(ctx context.Context) (seen []string, err error) {
	wanted := r.scenario.Recovery
	steady := ready.Steady{For: max(staysUp, wanted.StaysUp.Duration)}
	controllers := []object.Ref{wanted.Controller.Ref}
	for _, paired := range wanted.Paired {
		controllers = append(controllers, paired.Ref)
	}
	var lastCheck time.Time
	var clusterErr error
	err = kube.Await(ctx, "recovery", func(ctx context.Context) error {
		pods, controllerErr := r.checker.readyPods(ctx, controllers)
		if controllerErr != nil {
			steady.Reset()
		} else if !steady.Holds(time.Now(), pods) {
			controllerErr = fmt.Errorf("%s has not stayed up for %s", controllers[0], steady.For)
		}
		// Check is costly, and while the controller is down it only adds detail to the error.
		if controllerErr == nil || time.Since(lastCheck) > checkIntervalWhileDown {
			seen, clusterErr = r.Check(ctx)
			lastCheck = time.Now()
		}
		return cmp.Or(clusterErr, controllerErr)
	})
	return seen, err
}

// readyPods lists the Ready pods of some workloads, and fails if one of them has none.
func (c Checker) readyPods(ctx context.Context, workloads []object.Ref) ([]*corev1.Pod, error) {
	var all []*corev1.Pod
	for _, ref := range workloads {
		pods, err := c.podsOf(ctx, ref)
		if err != nil {
			return nil, err
		}
		pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return ready.Object(pod) != nil })
		if len(pods) == 0 {
			return nil, fmt.Errorf("%s has no Ready pod", ref)
		}
		all = append(all, pods...)
	}
	return all, nil
}
