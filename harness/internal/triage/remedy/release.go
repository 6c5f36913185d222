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
)

// releasePatience is how long a rollout gets to start deleting. One that keeps old pods for now is not waiting on them.
const releasePatience = 500 * time.Millisecond

// release ends the grace period of pods that a rollout is deleting, and that never had a container. They have nothing
// to shut down, yet they hold the host port or the node that their successor needs until the kubelet gets round to them.
// The rollout succeeds without this, so a failure is passed over.
func release(ctx context.Context, c *kube.Client, of object.Ref) {
	if !releases(of) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, releasePatience)
	defer cancel()
	_ = kube.Await(ctx, "the rollout", func(ctx context.Context) error {
		workload, err := c.Get(ctx, of)
		if err != nil {
			return kube.Final(err)
		}
		var pods corev1.PodList
		if err := c.Objects.List(ctx, &pods, client.InNamespace(of.Namespace)); err != nil {
			return kube.Final(err)
		}
		owns := kube.Owns(workload)
		stuck := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return !owns(&pod) || !neverHadAContainer(&pod) })
		if len(stuck) > 0 && !slices.ContainsFunc(stuck, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil }) {
			return errors.New("it has not begun")
		}
		for _, pod := range stuck {
			if pod.DeletionTimestamp != nil { // The version makes sure that no container has been reported meanwhile.
				deleted := c.Objects.Delete(ctx, &pod, client.GracePeriodSeconds(0), client.Preconditions{ResourceVersion: &pod.ResourceVersion})
				err = errors.Join(err, client.IgnoreNotFound(deleted))
			}
		}
		return err
	})
}

func releases(of object.Ref) bool {
	return of.Kind == object.Deployment || of.Kind == object.DaemonSet
}

func neverHadAContainer(pod *corev1.Pod) bool {
	statuses := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	return len(statuses) > 0 && !slices.ContainsFunc(statuses, func(status corev1.ContainerStatus) bool {
		return status.ContainerID != "" || status.State.Waiting == nil || status.LastTerminationState.Terminated != nil
	})
}
