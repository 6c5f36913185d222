package remedy

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

func TestAChangeShowsNoCredentialAndAppliesTheRealOne(t *testing.T) {
	token, ordinary := strings.Repeat("t0", 8), strings.Repeat("e1", 8)
	before := &appsv1.Deployment{}
	before.Spec.Template.Spec.Containers = []corev1.Container{{
		Name: "ccm", Args: []string{"--token", token, "--port=0"}, Env: []corev1.EnvVar{{Name: "A", Value: ordinary}},
	}}
	after := before.DeepCopy()
	after.Spec.Template.Spec.Containers[0].Args[2] = "--v=2"
	change, err := newChange(object.Ref{Kind: object.Deployment, Name: "ccm"}, before, after)
	if err != nil {
		t.Fatal(err)
	}
	shown := change.Diff + string(change.Patch)
	leaks := strings.Contains(shown, token) || strings.Contains(shown, ordinary)
	if leaks || !strings.Contains(change.Diff, "--v=2") || !change.Redacted {
		t.Errorf("it shows %s, and Redacted is %t", shown, change.Redacted)
	}
	c := object.PodSpec(change.after).Containers[0]
	if c.Args[1] != token || c.Env[0].Value != ordinary {
		t.Errorf("it would apply %+v", c)
	}
}
