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

// setUpWrongToken makes the CCM a DaemonSet that the cloud refuses, on a tainted node. It returns the pod.
func (env fixEnv) setUpWrongToken(staysReady bool) object.Ref {
	pod := env.api.Get(fixedPod).(*corev1.Pod)
	env.api.Remove(fixedPod)
	token := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: tokenSecret.Name}, Key: "token"}
	pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "TOKEN", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: token}}}
	pod.Spec.TerminationGracePeriodSeconds = new(int64(0))
	pod.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	pod.Labels = map[string]string{"app": "ccm"}
	env.api.Add(&appsv1.DaemonSet{ObjectMeta: pod.ObjectMeta, Spec: appsv1.DaemonSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: pod.Labels}, Template: corev1.PodTemplateSpec{Spec: pod.Spec},
	}})

	pod.OwnerReferences = []metav1.OwnerReference{{Kind: object.DaemonSet, Name: pod.Name, Controller: new(true)}}
	pod.Name += "-1"
	if staysReady {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	}
	env.api.Add(pod)
	env.api.Edit(object.Ref{Kind: object.Node, Name: "node-1"}, func(o client.Object) {
		taint := corev1.Taint{Key: "node.cloudprovider.kubernetes.io/uninitialized", Effect: corev1.TaintEffectNoSchedule}
		o.(*corev1.Node).Spec = corev1.NodeSpec{Taints: []corev1.Taint{taint}}
	})
	env.api.Add(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: tokenSecret.Namespace, Name: tokenSecret.Name},
		Data:       map[string][]byte{"token": []byte("wrong")},
	})
	env.api.Log = "Error: could not list instances: 401 Unauthorized"
	env.api.Admit = nil
	return object.Ref{Kind: object.Pod, Namespace: pod.Namespace, Name: pod.Name}
}

func TestTheRightTokenIsTakenOnceTheWrongOneIsDeletedByHand(t *testing.T) {
	deleteSecret := func(env fixEnv) { env.api.Remove(tokenSecret) }
	deleteKey := func(env fixEnv) { env.api.Edit(tokenSecret, func(o client.Object) { o.(*corev1.Secret).Data = nil }) }
	for name, test := range map[string]struct {
		delete     func(fixEnv)
		staysReady bool
	}{
		"the Secret":                         {delete: deleteSecret},
		"its key":                            {delete: deleteKey},
		"the Secret, while the pod is Ready": {delete: deleteSecret, staysReady: true},
	} {
		t.Run(name, func(t *testing.T) {
			env := newFixEnv(t)
			pod := env.setUpWrongToken(test.staysReady)
			env.check(os.WriteFile(filepath.Join(env.folder, "token"), []byte("right"), 0o600))
			giveToken := []string{"--apply", "--yes", "--cloud-config", "token"}
			env.start("--cloud-config", "token").expectExit(1, "cloud-config-invalid", "from the new Secret", "nothing was changed")

			test.delete(env)
			env.start().expectExit(1, "config-object-missing", "--cloud-config FILE")
			env.start(giveToken...).wait("to revert")
			if got := string(kube.Data(env.api.Get(tokenSecret))["token"]); got != "right" {
				t.Errorf("the token is %q", got)
			}
			if env.api.Get(pod) != nil {
				t.Error("the pod with the wrong token is left")
			}
		})
	}
}
