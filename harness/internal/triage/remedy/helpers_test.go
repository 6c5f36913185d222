package remedy_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

func applySaving(t *testing.T, c *kube.Client, option remedy.Option, save func(remedy.Undo) error) error {
	return remedy.Applier{Client: c, SaveUndo: save}.Apply(t.Context(), option)
}

func tryApply(t *testing.T, c *kube.Client, option remedy.Option) error {
	return applySaving(t, c, option, func(remedy.Undo) error { return nil })
}

// apply returns the undo file as it would be read back.
func apply(t *testing.T, c *kube.Client, option remedy.Option) (undo remedy.Undo) {
	t.Helper()
	err := applySaving(t, c, option, func(u remedy.Undo) (err error) {
		undo, err = remedy.ParseUndo(must(json.Marshal(u)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return undo
}

// planUndo does what comes before the prompt of --undo, and returns what comes after it.
func planUndo(t *testing.T, c *kube.Client, undo remedy.Undo) (steps []remedy.UndoStep, run func() error, err error) {
	reversal, err := undo.Plan(t.Context(), c)
	run = func() error {
		_, err := remedy.Applier{Client: c}.Revert(t.Context(), reversal)
		return err
	}
	return reversal.Steps(), run, err
}

func tryRevert(t *testing.T, c *kube.Client, undo remedy.Undo) error {
	_, run, err := planUndo(t, c, undo)
	if err != nil {
		return err
	}
	return run()
}

func revert(t *testing.T, c *kube.Client, undo remedy.Undo) {
	t.Helper()
	if err := tryRevert(t, c, undo); err != nil {
		t.Fatal(err)
	}
}

var ccm = object.Ref{Kind: object.Deployment, Namespace: "kube-system", Name: "ccm"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func podSpec(text string) (spec corev1.PodSpec) {
	must(0, yaml.UnmarshalStrict([]byte(text), &spec))
	return spec
}

func deployment(spec string) *appsv1.Deployment {
	labels := map[string]string{"app": "ccm"}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: ccm.Name},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: podSpec(spec)},
		},
	}
}

func clusterWith(objects ...client.Object) *kube.Client {
	return &kube.Client{Objects: fake.NewClientBuilder().WithObjects(objects...).Build(), Server: "https://cluster.test"}
}

func daemonSetLike(d *appsv1.Deployment) *appsv1.DaemonSet {
	return &appsv1.DaemonSet{ObjectMeta: d.ObjectMeta, Spec: appsv1.DaemonSetSpec{Selector: d.Spec.Selector, Template: d.Spec.Template}}
}

func statefulSetLike(d *appsv1.Deployment) *appsv1.StatefulSet {
	spec := appsv1.StatefulSetSpec{Selector: d.Spec.Selector, Template: d.Spec.Template}
	return &appsv1.StatefulSet{ObjectMeta: d.ObjectMeta, Spec: spec}
}

func plan(t *testing.T, c *kube.Client, ref object.Ref, fix cause.FixID, detail cause.Detail, inputs remedy.Inputs) remedy.Plan {
	found := cause.Cause{ID: "some-cause", Object: ref, Detail: detail, Fixes: []cause.Fix{{ID: fix}}}
	return must(remedy.Make(t.Context(), c, found, inputs))
}

// dnsFix plans a fix that needs no detail and no input.
func dnsFix(t *testing.T, c *kube.Client, ref object.Ref) remedy.Option {
	p := plan(t, c, ref, cause.UseNodeDNS, cause.Detail{}, remedy.Inputs{})
	return must(p.Choose(""))
}

func getCCM(t *testing.T, c *kube.Client) *appsv1.Deployment {
	return must(c.Get(t.Context(), ccm)).(*appsv1.Deployment)
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func expectWrites(t *testing.T, api *fakeapi.Server, want ...string) {
	t.Helper()
	if got := api.Writes(); !slices.Equal(got, want) {
		t.Errorf("got the writes %q, want %q", got, want)
	}
}

func forbidden(why string) error {
	return apierrors.NewForbidden(corev1.Resource("pods"), ccm.Name, errors.New(why))
}

// runWithFakeClock runs a subtest under a fake clock.
func runWithFakeClock(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}
