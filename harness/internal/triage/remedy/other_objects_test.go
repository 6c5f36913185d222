package remedy

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func optionOf(t *testing.T, c *kube.Client, before, after client.Object) Option {
	t.Helper()
	var e edit
	noError(t, e.change(before, after))
	findOwners(t.Context(), c, e.otherChanges)
	return Option{Changes: e.otherChanges}
}

// applyForUndo returns the undo file as it would be read back.
func applyForUndo(t *testing.T, c *kube.Client, option Option) (undo Undo) {
	t.Helper()
	save := func(u Undo) error {
		encoded, err := json.Marshal(u)
		noError(t, err)
		undo, err = ParseUndo(encoded)
		return err
	}
	noError(t, Applier{Client: c, SaveUndo: save}.Apply(t.Context(), option))
	return undo
}

func runUndo(t *testing.T, c *kube.Client, undo Undo) error {
	reversal, err := undo.Plan(t.Context(), c)
	if err != nil {
		return err
	}
	_, err = Applier{Client: c}.Revert(t.Context(), reversal)
	return err
}

func TestAnyObjectIsChangedAndRestored(t *testing.T) {
	named := metav1.ObjectMeta{Name: "a"}
	namespaced := metav1.ObjectMeta{Namespace: "b", Name: "a"}
	custom := func(size int64) client.Object {
		return &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "example.test/v1", "kind": "Widget",
			"metadata": map[string]any{"name": "a"}, "spec": map[string]any{"size": size},
		}}
	}
	boundTo := func(name string) client.Object {
		return &rbacv1.ClusterRoleBinding{ObjectMeta: named, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: name}}}
	}
	scaledTo := func(replicas int32) client.Object {
		return &appsv1.ReplicaSet{ObjectMeta: namespaced, Spec: appsv1.ReplicaSetSpec{Replicas: &replicas}}
	}
	labelled := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "a", Labels: map[string]string{"k": "v"}}}
	role := &rbacv1.Role{ObjectMeta: namespaced, Rules: []rbacv1.PolicyRule{{Verbs: []string{"get"}}}}
	for _, test := range []struct {
		object, diff  string
		before, after client.Object
	}{
		{"Namespace a", " metadata:\n   labels:\n+    k: v\n", &corev1.Namespace{ObjectMeta: named}, labelled},
		{"ClusterRoleBinding a", "-  name: old\n+  name: new\n", boundTo("old"), boundTo("new")},
		{"ReplicaSet b/a", "-  replicas: 1\n+  replicas: 0\n", scaledTo(1), scaledTo(0)},
		{"Role b/a", "+rules:\n+- verbs:\n+  - get\n", nil, role},
		{"ServiceAccount b/a", "+  name: a\n", nil, &corev1.ServiceAccount{ObjectMeta: namespaced}},
		{"Pod b/a", "+  nodeSelector:\n", nil, &corev1.Pod{ObjectMeta: namespaced, Spec: corev1.PodSpec{NodeSelector: labelled.Labels}}},
		{"PriorityClass.v1.scheduling.k8s.io a", "+value: 7\n", nil, &schedulingv1.PriorityClass{ObjectMeta: named, Value: 7}},
		{"Widget.v1.example.test a", "-  size: 1\n+  size: 2\n", custom(1), custom(2)},
	} {
		t.Run(test.object, func(t *testing.T) {
			c := fakeapi.New().Client()
			if strings.Contains(test.object, ".") {
				c = &kube.Client{Objects: fake.NewClientBuilder().Build()}
			}
			if test.before != nil {
				noError(t, c.Objects.Create(t.Context(), clone(test.before)))
			}
			option := optionOf(t, c, test.before, test.after)
			change := option.Changes[0]
			if change.Object.String() != test.object || !strings.Contains(change.Diff, test.diff) {
				t.Errorf("got %s with the diff\n%s", change.Object, change.Diff)
			}
			expect := func(want client.Object) {
				t.Helper()
				got, err := getOrNil(t.Context(), c, change.Object)
				noError(t, err)
				if (got == nil) != (want == nil) || (got != nil && !scopeOf(got, want).isEmpty()) {
					t.Errorf("got %v, want %v", got, want)
				}
			}
			undo := applyForUndo(t, c, option)
			expect(test.after)
			noError(t, runUndo(t, c, undo))
			expect(test.before)
		})
	}
}

func TestOnlyAnEditOfTheSameLabelStopsAChangeToANode(t *testing.T) {
	ref := object.Ref{Kind: object.Node, Name: "a"}
	before := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a", Labels: map[string]string{"ours": ""}}}
	after := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	api := fakeapi.New(before)
	c := api.Client()
	writes := 0
	api.BeforeWrite = func(string, object.Ref) {
		writes++
		if writes%3 == 0 {
			return
		}
		api.Edit(ref, func(o client.Object) {
			node := o.(*corev1.Node)
			node.Status.NodeInfo.BootID = fmt.Sprint(writes)
			node.Spec.Unschedulable = !node.Spec.Unschedulable
			metav1.SetMetaDataLabel(&node.ObjectMeta, "theirs", fmt.Sprint(writes))
		})
	}
	expectLabels := func(want map[string]string) {
		t.Helper()
		if got := api.Get(ref).GetLabels(); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	undo := applyForUndo(t, c, optionOf(t, c, before, after))
	expectLabels(map[string]string{"theirs": "2"})
	noError(t, runUndo(t, c, undo))
	expectLabels(map[string]string{"theirs": "5", "ours": ""})

	option := optionOf(t, c, before, after)
	api.Edit(ref, func(o client.Object) { o.GetLabels()["ours"] = "edited" })
	if err := (Applier{Client: c}).Apply(t.Context(), option); !errors.Is(err, errEdited) {
		t.Errorf("the fix gave %v", err)
	}
	if err := runUndo(t, c, undo); err == nil {
		t.Error("the undo overwrote an edit")
	}
	api.Remove(ref)
	noError(t, runUndo(t, c, undo))
}

func TestAChangeToAnotherObjectHasItsOwnOwnerAndPatch(t *testing.T) {
	ofRelease := map[string]string{"meta.helm.sh/release-name": "base"}
	before := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "a", Annotations: ofRelease}}
	after := before.DeepCopy()
	after.Labels = map[string]string{"k": "v"}
	change := optionOf(t, fakeapi.New().Client(), before, after).Changes[0]
	if change.Owner != "the Helm release base" || string(change.Patch) != `{"metadata":{"labels":{"k":"v"}}}` {
		t.Errorf("got %q and %s", change.Owner, change.Patch)
	}
}

func TestNoChangeOverwritesASecretsValue(t *testing.T) {
	secret := func(value string) client.Object {
		return &corev1.Secret{Data: map[string][]byte{"token": []byte(value)}}
	}
	if err := new(edit).change(secret("old"), secret("new")); !errors.Is(err, errOnlyAddsKeys) {
		t.Errorf("got %v", err)
	}
}

func TestANewStatusDoesNotKeepACreatedObjectFromBeingDeleted(t *testing.T) {
	api := fakeapi.New()
	c := api.Client()
	option := optionOf(t, c, nil, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "b", Name: "a"}})
	ref := option.Changes[0].Object
	undo := applyForUndo(t, c, option)
	api.Edit(ref, func(o client.Object) { o.(*corev1.Service).Spec.ClusterIP = "10.96.0.9" })
	reversal, err := undo.Plan(t.Context(), c)
	noError(t, err)
	api.Edit(ref, func(o client.Object) { o.(*corev1.Service).Status.Conditions = []metav1.Condition{{Type: "Ready"}} })
	_, err = Applier{Client: c}.Revert(t.Context(), reversal)
	if err != nil || api.Get(ref) != nil {
		t.Errorf("got %v and %v", err, api.Get(ref))
	}
}
