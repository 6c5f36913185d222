package remedy

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// rolloutStartTimeout is how long a rollout gets to start deleting pods. One that keeps its old pods for longer is not blocked by them.
const rolloutStartTimeout = 500 * time.Millisecond

func allowsForceDelete(workload object.Ref) bool {
	return workload.Kind == object.Deployment || workload.Kind == object.DaemonSet
}

// forceDeleteUnstartedPods ends the grace period of pods that a rollout is deleting, and that never had a container. They have
// nothing to shut down, yet they hold the host port or the node that the new pods need until the kubelet removes them.
// The rollout succeeds without this, so errors are ignored.
func forceDeleteUnstartedPods(ctx context.Context, c *kube.Client, workload object.Ref) {
	if !allowsForceDelete(workload) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, rolloutStartTimeout)
	defer cancel()
	_ = kube.Await(ctx, "the rollout", func(ctx context.Context) error {
		unstarted, err := listUnstartedPods(ctx, c, workload)
		if err != nil {
			return kube.Final(err)
		}
		terminating := lists.Filter(unstarted, func(pod corev1.Pod) bool { return isTerminating(&pod) })
		if len(unstarted) > 0 && len(terminating) == 0 {
			return errors.New("it has not begun")
		}
		var failures []error
		for _, pod := range terminating {
			// The precondition makes sure that no container has been reported meanwhile.
			unchanged := client.Preconditions{ResourceVersion: &pod.ResourceVersion}
			err := c.Objects.Delete(ctx, &pod, client.GracePeriodSeconds(0), unchanged)
			failures = append(failures, client.IgnoreNotFound(err))
		}
		return errors.Join(failures...)
	})
}

// listUnstartedPods returns a workload's pods that never had a container, including those that are being deleted.
func listUnstartedPods(ctx context.Context, c *kube.Client, ref object.Ref) ([]corev1.Pod, error) {
	workload, err := c.Get(ctx, ref)
	if err != nil {
		return nil, err
	}
	var pods corev1.PodList
	if err := c.Objects.List(ctx, &pods, client.InNamespace(ref.Namespace)); err != nil {
		return nil, err
	}
	owns := kube.Owns(workload)
	return lists.Filter(pods.Items, func(pod corev1.Pod) bool { return owns(&pod) && neverHadAContainer(&pod) }), nil
}

func neverHadAContainer(pod *corev1.Pod) bool {
	statuses := snapshot.ContainerStatuses(pod)
	return len(statuses) > 0 && !slices.ContainsFunc(statuses, wasCreated)
}

func wasCreated(status corev1.ContainerStatus) bool {
	return status.ContainerID != "" || status.State.Waiting == nil || status.LastTerminationState.Terminated != nil
}
