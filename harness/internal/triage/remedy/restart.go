package remedy

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// A restart deletes pods that would otherwise sit out a back-off, or keep an old template.
type restart struct {
	workload object.Ref
	// evenIfReady is for pods that hold a template or a value that has changed.
	evenIfReady bool
}

// deletesPods is false for a bare pod, which would not come back, and for a Job, which would count the deletion as a failure.
func (r restart) deletesPods() bool {
	return r.workload.Kind != "" && !needsRecreating(r.workload)
}

func (r restart) run(ctx context.Context, c *kube.Client) error {
	if !r.deletesPods() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	workload, err := waitForObservedGeneration(ctx, c, r.workload)
	if err != nil {
		return err
	}
	pods, err := c.PodsOf(ctx, workload)
	if err != nil {
		return err
	}
	if !r.evenIfReady {
		pods = slices.DeleteFunc(pods, isWorking)
	}
	return deletePods(ctx, c, pods)
}

// waitForObservedGeneration returns a workload once its controller has seen its latest spec.
func waitForObservedGeneration(ctx context.Context, c *kube.Client, ref object.Ref) (workload client.Object, err error) {
	err = kube.Await(ctx, "its controller to see the change", func(ctx context.Context) (err error) {
		workload, err = c.Get(ctx, ref)
		switch {
		case isRefusal(err):
			return kube.Final(err)
		case err == nil && errors.Is(ready.Object(workload), ready.ErrNotObserved):
			return ready.ErrNotObserved
		}
		return err
	})
	return workload, err
}

// deletePods deletes by UID, so it leaves alone a new pod of the same name, such as a StatefulSet creates.
func deletePods(ctx context.Context, c *kube.Client, pods []*corev1.Pod) error {
	var failures []error
	for _, pod := range pods {
		err := c.Objects.Delete(ctx, pod, client.Preconditions{UID: &pod.UID})
		if !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// isWorking reports whether a pod has succeeded or is Ready, and is not just between two crashes.
func isWorking(pod *corev1.Pod) bool {
	isCrashing := func(status corev1.ContainerStatus) bool { return workloads.IsCrashing(status, time.Now()) }
	return ready.Object(pod) == nil && !slices.ContainsFunc(snapshot.ContainerStatuses(pod), isCrashing)
}

// usesConfig reports whether a pod refers to a Secret or a ConfigMap.
func usesConfig(pod *corev1.Pod, config object.Ref) bool {
	return slices.Contains(podrefs.ConfigRefs(pod.Namespace, &pod.Spec), config)
}
