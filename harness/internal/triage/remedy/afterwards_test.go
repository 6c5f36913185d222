package remedy_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// applyAndWatchPods fixes a workload of one kind. It returns what the plan's JSON announced, and the pods that Apply deleted.
func applyAndWatchPods(t *testing.T, kind string, id cause.ID, fix cause.FixID) (announced string, deleted []string) {
	d := deployment("containers: [{name: c, env: [{name: T, valueFrom: {secretKeyRef: {name: cloud, key: token}}}]}]")
	pod := func(name string, ready corev1.ConditionStatus) *corev1.Pod {
		conditions := []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}
		return &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: name, Labels: d.Spec.Template.Labels},
			Spec:       d.Spec.Template.Spec,
			Status:     corev1.PodStatus{Phase: corev1.PodRunning, Conditions: conditions},
		}
	}
	job := &batchv1.Job{ObjectMeta: d.ObjectMeta, Spec: batchv1.JobSpec{Selector: d.Spec.Selector, Template: d.Spec.Template}}
	workload := map[string]client.Object{
		object.Deployment:  d,
		object.DaemonSet:   daemonSetLike(d),
		object.StatefulSet: statefulSetLike(d),
		object.Job:         job,
		object.Pod:         pod(ccm.Name, corev1.ConditionFalse),
	}[kind]
	synctest.Test(t, func(t *testing.T) {
		c := clusterWith(
			workload,
			pod("ccm-ready", corev1.ConditionTrue),
			pod("ccm-unready", corev1.ConditionFalse),
			terminatingPod("ccm-terminating"),
		)
		c = &kube.Client{Objects: interceptor.NewClient(c.Objects.(client.WithWatch), interceptor.Funcs{
			Delete: func(ctx context.Context, inner client.WithWatch, o client.Object, options ...client.DeleteOption) error {
				if _, isPod := o.(*corev1.Pod); isPod {
					deleted = append(deleted, o.GetName())
				}
				return inner.Delete(ctx, o, options...)
			},
		})}
		found := cause.Cause{
			ID:     id,
			Traits: diagnose.RuleFor(id).Traits,
			Object: object.Ref{Kind: kind, Namespace: ccm.Namespace, Name: ccm.Name},
			Fixes:  []cause.Fix{{ID: fix}},
			Detail: cause.Detail{Config: object.Ref{Kind: object.Secret, Namespace: ccm.Namespace, Name: "cloud"}, Key: "token"},
		}
		p := must(remedy.Make(t.Context(), c, found, remedy.Inputs{CloudConfig: []byte("value")}))
		option := must(p.Choose(""))
		var fields map[string]any
		must(0, json.Unmarshal(must(json.Marshal(option)), &fields))
		announced, _ = fields["afterwards"].(string)
		apply(t, c, option)
	})
	return announced, deleted
}

func TestThePlanAnnouncesWhatApplyDoesToPods(t *testing.T) {
	for _, test := range []struct {
		kind    string
		fix     cause.FixID
		says    string
		deletes []string
	}{
		{
			kind:    object.Deployment,
			fix:     cause.SupplyConfig,
			says:    "the pods of Deployment kube-system/ccm that are not Ready are deleted",
			deletes: []string{"ccm-unready"},
		},
		{
			kind:    object.StatefulSet,
			fix:     cause.UseNodeDNS,
			says:    "all pods of StatefulSet kube-system/ccm are deleted",
			deletes: []string{"ccm-ready", "ccm-unready"},
		},
		{object.Deployment, cause.UseNodeDNS, "loses its grace period", []string{"ccm-terminating"}},
		{object.DaemonSet, cause.UseNodeDNS, "loses its grace period", []string{"ccm-terminating"}},
		{kind: object.Job, fix: cause.UseNodeDNS},
		{kind: object.Job, fix: cause.SupplyConfig},
		{kind: object.Pod, fix: cause.SupplyConfig},
	} {
		said, deleted := applyAndWatchPods(t, test.kind, diagnose.HostFileMissing, test.fix)
		saidAsWanted := strings.Contains(said, test.says) && (said == "") == (test.says == "")
		if !saidAsWanted || !slices.Equal(deleted, test.deletes) {
			t.Errorf("%s of a %s: it said %q and deleted %q, want %q and %q", test.fix, test.kind, said, deleted, test.says, test.deletes)
		}
	}
}

func TestOnlyAMissingFileOrImageForceDeletesPods(t *testing.T) {
	for _, rule := range diagnose.Rules() {
		want := rule.ID == diagnose.HostFileMissing || rule.ID == diagnose.ImageNotFound
		said, deleted := applyAndWatchPods(t, object.Deployment, rule.ID, cause.UseNodeDNS)
		if (said != "") != want || (len(deleted) > 0) != want {
			t.Errorf("%s: it said %q and deleted %q", rule.ID, said, deleted)
		}
	}
}
