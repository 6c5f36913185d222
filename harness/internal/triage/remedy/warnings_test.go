package remedy_test

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

// badRollout is a recording whose node is initialised, and whose CCM still has a working pod of the revision before.
func badRollout(t *testing.T, recording string, earlier func(*corev1.PodSpec)) (rollout, *corev1.Pod) {
	r := rolledOut(t, recording, earlier)
	r.Nodes[0].Spec = corev1.NodeSpec{ProviderID: "example://1"}
	set := r.ReplicaSets[len(r.ReplicaSets)-1]
	old := lists.Find(r.Pods, func(pod *corev1.Pod) bool { return metav1.IsControlledBy(pod, r.current) }).DeepCopy()
	old.Name, old.UID = set.Name+"-x7k2q", "old"
	old.Labels = set.Spec.Template.Labels
	old.OwnerReferences[0].Name = set.Name
	earlier(&old.Spec)
	setWorking(old)
	r.Add(old)
	return r, old
}

func warningToFix(t *testing.T, r rollout, id cause.FixID) cause.Cause {
	t.Helper()
	verdict := diagnose.Run(r.Snapshot)
	found, hasCause := remedy.CauseToFix(verdict, id)
	if !hasCause || found.Severity != cause.Warning || verdict.Status != cause.Healthy {
		t.Fatalf("got %+v", verdict)
	}
	return found
}

func TestABadRolloutOnInitialisedNodesGoesBackOnRequest(t *testing.T) {
	for recording, earlier := range map[string]func(*corev1.PodSpec){
		"controller-crashing.1":  otherImage,
		"image-pull-failed.1":    otherImage,
		"cloud-config-invalid.1": otherSecret,
		"unknown-flag.1":         fewerFlags,
	} {
		t.Run(recording, func(t *testing.T) {
			r, old := badRollout(t, recording, earlier)
			found := warningToFix(t, r, cause.RollBack)
			if got := rollbackOf(found).Summary; !strings.Contains(got, "revision 1, which still has a pod that works") {
				t.Errorf("it offers %q", got)
			}
			api := fakeapi.New(r.deployment, old, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: old.Namespace, Name: "earlier"}})
			p := must(remedy.Make(t.Context(), api.Client(), found, remedy.Inputs{Image: "other", RegistryMirror: remedy.NoRegistry}))
			if unasked, _ := p.Choose(""); len(unasked.Changes) > 0 {
				t.Errorf("%s is chosen unasked", unasked.ID)
			}
			apply(t, api.Client(), must(p.Choose(cause.RollBack)))
			want := r.deployment.Spec.DeepCopy()
			earlier(&want.Template.Spec)
			if got := &api.Get(found.Object).(*appsv1.Deployment).Spec; !equality.Semantic.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestATemplateThatWorksInAnotherPodDoesNotGoBack(t *testing.T) {
	r, _ := badRollout(t, "controller-crashing.1", otherImage)
	replica := lists.Find(r.Pods, func(pod *corev1.Pod) bool { return metav1.IsControlledBy(pod, r.current) }).DeepCopy()
	replica.Name, replica.UID = replica.Name+"2", "replica"
	setWorking(replica)
	r.Add(replica)
	causes := diagnose.Run(r.Snapshot).Causes
	if len(causes) != 1 || rollbackOf(causes[0]).ID != "" {
		t.Errorf("got %+v", causes)
	}
}

func TestOnlyAWarningThatHasTheNamedFixIsTaken(t *testing.T) {
	warning := func(id cause.ID, fix cause.FixID) cause.Cause {
		return cause.Cause{ID: id, Severity: cause.Warning, Fixes: []cause.Fix{{ID: fix}}}
	}
	warnings := []cause.Cause{warning("a", cause.Manual), warning("b", cause.DropFlag), warning("c", cause.RollBack)}
	for id, want := range map[cause.FixID]cause.ID{"": "b", cause.RollBack: "c", cause.ScaleUp: ""} {
		if got, _ := remedy.CauseToFix(cause.Verdict{Causes: warnings}, id); got.ID != want {
			t.Errorf("for %q, got %q, want %q", id, got.ID, want)
		}
		withError := slices.Concat([]cause.Cause{{ID: "first", Severity: cause.Error}}, warnings)
		if got, _ := remedy.CauseToFix(cause.Verdict{Causes: withError}, id); got.ID != "first" {
			t.Errorf("for %q, got %q before the error", id, got.ID)
		}
	}
}

func TestTheFixOfAWarningTakesNoWorkingPodAway(t *testing.T) {
	d := deployment("{hostNetwork: true, nodeName: node-1, containers: [{name: c, ports: [{containerPort: 10258}]}]}")
	set := object.Ref{Kind: object.StatefulSet, Namespace: ccm.Namespace, Name: ccm.Name}
	for _, ref := range []object.Ref{ccm, set} {
		for severity, takesPod := range map[cause.Severity]bool{cause.Error: true, cause.Warning: false} {
			runWithFakeClock(t, ref.Kind+" with "+string(severity), func(t *testing.T) {
				api := fakeapi.New(d, statefulSetLike(d))
				pod := addPod(api, ref, readyPod())
				found := cause.Cause{Severity: severity, Object: ref, Fixes: []cause.Fix{{ID: cause.UseNodeDNS}}}
				option := must(planFor(t, api, found).Choose(cause.UseNodeDNS))
				apply(t, api.Client(), option)
				isDeleted := slices.Contains(api.Writes(), "DELETE "+pod.String())
				if got := isDeleted || strings.Contains(option.Changes[0].Diff, "maxUnavailable"); got != takesPod {
					t.Errorf("it wrote %q, with the diff\n%s", api.Writes(), option.Changes[0].Diff)
				}
			})
		}
	}
}

func TestAnUndoLeavesTheReplicaSetOfAPodThatWorks(t *testing.T) {
	runWithFakeClock(t, "Deployment", func(t *testing.T) {
		api := fakeapi.New(deployment(hostFile))
		undo := apply(t, api.Client(), fileFix(t, api.Client(), ccm, "right"))
		working := api.Get(addPod(api, ccm, readyPod()))
		working.SetName("ccm-2")
		api.Add(working)
		addPod(api, ccm, starting())
		revert(t, api.Client(), undo)
		if replicasOfSet(api) == 0 {
			t.Error("the only pod that works is taken away")
		}
	})
}

func TestAWaitForABadRolloutPrintsTheCommandOfTheWarning(t *testing.T) {
	r, _ := badRollout(t, "unknown-flag.1", fewerFlags)
	causes := diagnose.Run(r.Snapshot, warningToFix(t, r, "").Object).Causes
	remedy.VetFirst(r.Snapshot, causes)
	text := vettedText(t, r.Snapshot, causes)
	for _, want := range []string{"repro fix --apply --fix drop-flag\n", "repro fix --apply --fix roll-back"} {
		if causes[0].Severity != cause.Error || !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func TestAStoppedCCMIsScaledUpBeforeANodeWaits(t *testing.T) {
	s := fixtures.Load(t, "healthy.recovered")
	d := lists.Find(s.Deployments, func(d *appsv1.Deployment) bool { return d.Name == deniedName })
	d.Spec.Replicas = new(int32(0))
	s.Pods = slices.DeleteFunc(s.Pods, func(pod *corev1.Pod) bool { return strings.HasPrefix(pod.Name, d.Name) })
	found := warningToFix(t, rollout{Snapshot: s}, cause.ScaleUp)
	api := fakeapi.New(d)
	apply(t, api.Client(), must(planFor(t, api, found).Choose(cause.ScaleUp)))
	if got := *api.Get(found.Object).(*appsv1.Deployment).Spec.Replicas; got != 1 {
		t.Errorf("it has %d replicas", got)
	}
}
