package remedy_test

import (
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

const tokenFromSecret = `
containers:
- name: c
  image: example.test/cloud-controller-manager
  env: [{name: T, valueFrom: {secretKeyRef: {name: cloud, key: token}}}]`

var tokenSecret = object.Ref{Kind: object.Secret, Namespace: ccm.Namespace, Name: "cloud"}

func supplyToken(t *testing.T, api *fakeapi.Server, ref object.Ref) remedy.Undo {
	detail := cause.Detail{Config: tokenSecret, Key: "token"}
	p := plan(t, api.Client(), ref, cause.SupplyConfig, detail, remedy.Inputs{CloudConfig: []byte("wrong")})
	return apply(t, api.Client(), must(p.Choose("")))
}

func starting() corev1.PodStatus { return corev1.PodStatus{Phase: corev1.PodPending} }

func backingOff() corev1.PodStatus {
	return corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{{
		ContainerID: "containerd://1", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}},
	}}}
}

func readyPod() corev1.PodStatus {
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}}
	return corev1.PodStatus{
		Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
		ContainerStatuses: []corev1.ContainerStatus{{State: running}},
	}
}

func betweenCrashes() corev1.PodStatus {
	status := readyPod()
	status.ContainerStatuses[0].LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 1}
	return status
}

// addPod gives a workload a pod of its present template, as its controllers would.
func addPod(api *fakeapi.Server, ref object.Ref, status corev1.PodStatus) object.Ref {
	workload := api.Get(ref)
	owners := []metav1.OwnerReference{{Kind: ref.Kind, Name: ref.Name, UID: workload.GetUID(), Controller: new(true)}}
	labels := map[string]string{"app": "ccm"}
	if d, isDeployment := workload.(*appsv1.Deployment); isDeployment {
		labels[appsv1.DefaultDeploymentUniqueLabelKey] = "hash"
		d.Spec.Template.Labels = labels
		api.Add(&appsv1.ReplicaSet{
			ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name + "-hash", OwnerReferences: owners},
			Spec:       appsv1.ReplicaSetSpec{Replicas: new(int32(1)), Template: d.Spec.Template},
		})
		owners[0].Kind, owners[0].Name = object.ReplicaSet, ref.Name+"-hash"
	}
	pod := object.Ref{Kind: object.Pod, Namespace: ref.Namespace, Name: ref.Name + "-1"}
	api.Add(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, Labels: labels, OwnerReferences: owners},
		Spec:       *object.PodSpec(workload), Status: status,
	})
	return pod
}

func replicasOfSet(api *fakeapi.Server) int32 {
	return *api.Get(object.Ref{Kind: object.ReplicaSet, Namespace: ccm.Namespace, Name: "ccm-hash"}).(*appsv1.ReplicaSet).Spec.Replicas
}

func TestAnUndoReplacesThePodsThatATokenDidNotHelp(t *testing.T) {
	tainted := []corev1.Taint{{Key: "node.cloudprovider.kubernetes.io/uninitialized", Effect: corev1.TaintEffectNoSchedule}}
	for name, test := range map[string]struct {
		status   func() corev1.PodStatus
		taints   []corev1.Taint
		replaced bool
	}{
		"it may start at any moment":        {starting, nil, true},
		"it backs off":                      {backingOff, nil, true},
		"it is Ready between two crashes":   {betweenCrashes, nil, true},
		"it runs, and initialises no node":  {readyPod, tainted, true},
		"it runs, and has initialised them": {readyPod, nil, false},
	} {
		runWithFakeClock(t, name, func(t *testing.T) {
			node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-1"}, Spec: corev1.NodeSpec{Taints: test.taints}}
			unrelated := &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: "shop"}, Status: backingOff(),
				Spec: podSpec("containers: [{name: shop, envFrom: [{secretRef: {name: cloud}}]}]"),
			}
			api := fakeapi.New(deployment(tokenFromSecret), node, unrelated)
			undo := supplyToken(t, api, ccm)
			pod := addPod(api, ccm, test.status())
			revert(t, api.Client(), undo)

			want := []string{"POST " + tokenSecret.String(), "DELETE " + tokenSecret.String()}
			if test.replaced {
				want = append(want, "DELETE "+pod.String())
			}
			expectWrites(t, api, want...)
		})
	}
}

func TestAnUndoRecreatesABarePodOrAJobThatHasTheWrongToken(t *testing.T) {
	for ref, workload := range map[object.Ref]client.Object{barePod: slowPod(tokenFromSecret), bareJob: job(tokenFromSecret)} {
		runWithFakeClock(t, ref.Kind, func(t *testing.T) {
			api := fakeapi.New(workload)
			undo := supplyToken(t, api, ref)
			if ref == barePod {
				api.Edit(ref, func(o client.Object) { o.(*corev1.Pod).Status = backingOff() })
			} else {
				addPod(api, ref, backingOff())
			}
			revert(t, api.Client(), undo)
			expectWrites(t, api, "POST "+tokenSecret.String(), "DELETE "+tokenSecret.String(), "DELETE "+ref.String(), "POST "+ref.String())
		})
	}
}

func TestAnUndoLeavesNoPodOfAWrongTemplate(t *testing.T) {
	d := deployment(hostFile)
	set := statefulSetLike(d)
	for _, ref := range []object.Ref{ccm, {Kind: object.StatefulSet, Namespace: ccm.Namespace, Name: ccm.Name}} {
		runWithFakeClock(t, ref.Kind, func(t *testing.T) {
			api := fakeapi.New(d, set)
			undo := apply(t, api.Client(), fileFix(t, api.Client(), ref, "wrong"))
			pod := addPod(api, ref, backingOff())
			revert(t, api.Client(), undo)
			if api.Get(pod) != nil {
				t.Error("the pod is left")
			}
			if ref == ccm && replicasOfSet(api) != 0 {
				t.Error("its ReplicaSet would bring it back")
			}
		})
	}
}

func TestAFixReplacesAPodThatAnEarlierTryLeftBehind(t *testing.T) {
	runWithFakeClock(t, "Deployment", func(t *testing.T) {
		api := fakeapi.New(deployment(hostFile))
		apply(t, api.Client(), fileFix(t, api.Client(), ccm, "wrong"))
		pod := addPod(api, ccm, backingOff())
		api.Add(deployment(hostFile))
		api.Remove(fileSecret)

		option := fileFix(t, api.Client(), ccm, "right")
		apply(t, api.Client(), option)
		if !slices.Contains(api.Writes(), "DELETE "+pod.String()) || option.Afterwards == "" {
			t.Errorf("it said %q, and wrote %q", option.Afterwards, api.Writes())
		}
	})
}
