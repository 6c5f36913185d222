package remedy_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// terminatingPod is a pod that is being deleted, and never had a container.
func terminatingPod(name string) *corev1.Pod {
	waiting := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{}}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ccm.Namespace, Name: name, Labels: map[string]string{"app": "ccm"},
			DeletionTimestamp: new(metav1.Now()), Finalizers: []string{"example.test/grace-period"},
		},
		Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{State: waiting}}},
	}
}

// forceDeletedPods applies a fix while each deletion gets the same answer, and returns the pods that it tried to delete.
func forceDeletedPods(t *testing.T, c *kube.Client, kind string, answer error) (pods []string) {
	watched := &kube.Client{Objects: interceptor.NewClient(c.Objects.(client.WithWatch), interceptor.Funcs{
		Delete: func(_ context.Context, _ client.WithWatch, o client.Object, options ...client.DeleteOption) error {
			how := new(client.DeleteOptions).ApplyOptions(options)
			if how.GracePeriodSeconds == nil || *how.GracePeriodSeconds != 0 {
				t.Errorf("%s keeps its grace period", o.GetName())
			}
			if p := how.Preconditions; p == nil || p.ResourceVersion == nil || *p.ResourceVersion != o.GetResourceVersion() {
				t.Errorf("%s would be deleted even if it had a container by now", o.GetName())
			}
			pods = append(pods, o.GetName())
			return answer
		},
	})}
	ref := object.Ref{Kind: kind, Namespace: ccm.Namespace, Name: ccm.Name}
	found := cause.Cause{Traits: diagnose.RuleFor(diagnose.HostFileMissing).Traits, Object: ref, Fixes: []cause.Fix{{ID: cause.UseNodeDNS}}}
	p := must(remedy.Make(t.Context(), c, found, remedy.Inputs{}))
	option := must(p.Choose(""))
	if err := tryApply(t, watched, option); err != nil {
		t.Error(err)
	}
	return pods
}

func TestOnlyTerminatingPodsThatNeverHadAContainerAreForceDeleted(t *testing.T) {
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	ended := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
	objects := []client.Object{deployment("containers: [{name: c}]"), terminatingPod("ccm-stuck")}
	for name, change := range map[string]func(*corev1.Pod){
		"staying":     func(p *corev1.Pod) { p.DeletionTimestamp = nil },
		"running":     func(p *corev1.Pod) { p.Status.ContainerStatuses[0].State = running },
		"created":     func(p *corev1.Pod) { p.Status.ContainerStatuses[0].ContainerID = "containerd://1" },
		"crashed":     func(p *corev1.Pod) { p.Status.ContainerStatuses[0].LastTerminationState = ended },
		"initialised": func(p *corev1.Pod) { p.Status.InitContainerStatuses = []corev1.ContainerStatus{{State: ended}} },
		"unreported":  func(p *corev1.Pod) { p.Status.ContainerStatuses = nil },
		"unrelated":   func(p *corev1.Pod) { p.Labels = nil },
		"elsewhere":   func(p *corev1.Pod) { p.Namespace = "default" },
	} {
		pod := terminatingPod("ccm-" + name)
		change(pod)
		objects = append(objects, pod)
	}
	synctest.Test(t, func(t *testing.T) {
		if got := forceDeletedPods(t, clusterWith(objects...), object.Deployment, nil); !slices.Equal(got, []string{"ccm-stuck"}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestADaemonSetsPodIsForceDeletedAndAStatefulSetsIsNot(t *testing.T) {
	d := deployment("containers: [{name: c}]")
	for kind, want := range map[string][]string{object.DaemonSet: {"ccm-0"}, object.StatefulSet: nil} {
		synctest.Test(t, func(t *testing.T) {
			c := clusterWith(terminatingPod("ccm-0"), daemonSetLike(d), statefulSetLike(d))
			if got := forceDeletedPods(t, c, kind, nil); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", kind, got, want)
			}
		})
	}
}

func TestAPodIsForceDeletedOnlyIfTheRolloutSoonDeletesIt(t *testing.T) {
	for delay, want := range map[time.Duration][]string{200 * time.Millisecond: {"ccm-1"}, time.Minute: nil} {
		synctest.Test(t, func(t *testing.T) {
			pod := terminatingPod("ccm-1")
			pod.DeletionTimestamp = nil
			c := clusterWith(deployment("containers: [{name: c}]"), pod)
			rollout := time.AfterFunc(delay, func() { must(0, c.Objects.Delete(t.Context(), pod)) })
			defer rollout.Stop()
			if got := forceDeletedPods(t, c, object.Deployment, nil); !slices.Equal(got, want) {
				t.Errorf("after %s: got %q, want %q", delay, got, want)
			}
		})
	}
}

func TestARefusedForceDeleteDoesNotFailTheFix(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := clusterWith(deployment("containers: [{name: c}]"), terminatingPod("ccm-1"))
		refusal := apierrors.NewForbidden(corev1.Resource("pods"), "ccm-1", errors.New("no role allows it"))
		tried := forceDeletedPods(t, c, object.Deployment, refusal)
		policy := getCCM(t, c).Spec.Template.Spec.DNSPolicy
		if len(tried) == 0 || policy != corev1.DNSDefault {
			t.Errorf("got the policy %q after trying %q", policy, tried)
		}
	})
}
