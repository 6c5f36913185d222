package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

var tokenSecret = object.Ref{Kind: object.Secret, Namespace: fixedPod.Namespace, Name: "cloud"}

// withWrongToken makes the CCM a DaemonSet that the cloud refuses, on a tainted node. It returns the pod.
func (lab fixLab) withWrongToken(staysReady bool) object.Ref {
	pod := lab.api.Get(fixedPod).(*corev1.Pod)
	lab.api.Remove(fixedPod)
	token := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: tokenSecret.Name}, Key: "token"}
	pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "TOKEN", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: token}}}
	pod.Spec.TerminationGracePeriodSeconds = new(int64(0))
	pod.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	pod.Labels = map[string]string{"app": "ccm"}
	lab.api.Add(&appsv1.DaemonSet{ObjectMeta: pod.ObjectMeta, Spec: appsv1.DaemonSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: pod.Labels}, Template: corev1.PodTemplateSpec{Spec: pod.Spec},
	}})

	pod.OwnerReferences = []metav1.OwnerReference{{Kind: object.DaemonSet, Name: pod.Name, Controller: new(true)}}
	pod.Name += "-1"
	if staysReady {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	}
	lab.api.Add(pod)
	lab.api.Edit(object.Ref{Kind: object.Node, Name: "node-1"}, func(o client.Object) {
		taint := corev1.Taint{Key: "node.cloudprovider.kubernetes.io/uninitialized", Effect: corev1.TaintEffectNoSchedule}
		o.(*corev1.Node).Spec = corev1.NodeSpec{Taints: []corev1.Taint{taint}}
	})
	lab.api.Add(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: tokenSecret.Namespace, Name: tokenSecret.Name},
		Data:       map[string][]byte{"token": []byte("wrong")},
	})
	lab.api.Log, lab.api.Admit = "Error: could not list instances: 401 Unauthorized", nil
	return object.Ref{Kind: object.Pod, Namespace: pod.Namespace, Name: pod.Name}
}

func TestTheRightTokenIsTakenOnceTheWrongOneIsDeletedByHand(t *testing.T) {
	deleteSecret := func(lab fixLab) { lab.api.Remove(tokenSecret) }
	deleteKey := func(lab fixLab) { lab.api.Edit(tokenSecret, func(o client.Object) { o.(*corev1.Secret).Data = nil }) }
	for name, test := range map[string]struct {
		delete     func(fixLab)
		staysReady bool
	}{
		"the Secret":                         {delete: deleteSecret},
		"its key":                            {delete: deleteKey},
		"the Secret, while the pod is Ready": {delete: deleteSecret, staysReady: true},
	} {
		t.Run(name, func(t *testing.T) {
			lab := newFixLab(t)
			pod := lab.withWrongToken(test.staysReady)
			lab.check(os.WriteFile(filepath.Join(lab.folder, "token"), []byte("right"), 0o600))
			supply := []string{"--apply", "--yes", "--cloud-config", "token"}
			lab.start(supply...).exits(2, "cloud-config-invalid", "nothing was changed")

			test.delete(lab)
			lab.start().exits(1, "config-object-missing", "--cloud-config FILE")
			lab.start(supply...).ends("to revert")
			if got := string(kube.Data(lab.api.Get(tokenSecret))["token"]); got != "right" {
				t.Errorf("the token is %q", got)
			}
			if lab.api.Get(pod) != nil {
				t.Error("the pod with the wrong token is left")
			}
		})
	}
}
