package remedy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const revisionKey = "deployment.kubernetes.io/revision"

// A rollout is a recording, to which a test adds the time before it.
type rollout struct {
	*snapshot.Snapshot
	deployment *appsv1.Deployment
	current    *appsv1.ReplicaSet
	// start is when the recorded revision came. The one before it came an hour earlier, and so on.
	start time.Time
}

// rolledOut gives a recording's workload earlier revisions, the oldest first. Its tainted node has joined with the rollout.
func rolledOut(t *testing.T, recording string, earlier ...func(*corev1.PodSpec)) rollout {
	r := rollout{Snapshot: fixtures.Load(t, recording)}
	found, _ := diagnose.Run(r.Snapshot).FirstError()
	r.deployment = r.Find(found.Object).(*appsv1.Deployment)
	r.current = lists.Find(r.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return metav1.IsControlledBy(set, r.deployment) })
	r.start = r.current.CreationTimestamp.Time
	for i, edit := range earlier {
		set := r.current.DeepCopy()
		hash := fmt.Sprintf("old%d", i+1)
		set.Name = r.deployment.Name + "-" + hash
		set.Spec.Template.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = hash
		set.Annotations[revisionKey] = fmt.Sprint(i + 1)
		set.CreationTimestamp.Time = r.start.Add(time.Duration(i-len(earlier)) * time.Hour)
		edit(&set.Spec.Template.Spec)
		r.Add(set)
	}
	r.current.Annotations[revisionKey] = fmt.Sprint(len(earlier) + 1)
	r.deployment.Annotations[revisionKey] = fmt.Sprint(len(earlier) + 1)
	r.Nodes[0].CreationTimestamp.Time = r.start
	return r
}

// initialised adds a node that joined at a time around the rollout, and got its first ordinary pod some time later.
func initialised(joined, firstPod time.Duration) func(rollout) {
	return func(r rollout) {
		node := r.Nodes[0].DeepCopy()
		node.Name = "older"
		node.CreationTimestamp.Time = r.start.Add(joined)
		node.Spec = corev1.NodeSpec{ProviderID: "example://older"}
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
		pod.Spec = podSpec("{nodeName: older, containers: [{name: web}], tolerations: [{key: node.kubernetes.io/not-ready}]}")
		pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, StartTime: &metav1.Time{Time: r.start.Add(firstPod)}}
		r.Add(node)
		r.Add(pod)
	}
}

func otherImage(spec *corev1.PodSpec) { spec.Containers[0].Image += "-earlier" }
func fewerFlags(spec *corev1.PodSpec) { spec.Containers[0].Args = []string{"--cloud-provider=example"} }
func moreVerbose(spec *corev1.PodSpec) {
	spec.Containers[0].Args = append(spec.Containers[0].Args, "--v=4")
}
func otherSecret(spec *corev1.PodSpec) {
	spec.Containers[0].Env[0].ValueFrom.SecretKeyRef.Name = "earlier"
}

func rollbackOf(found cause.Cause) cause.Fix {
	return lists.Find(found.Fixes, func(fix cause.Fix) bool { return fix.ID == cause.RollBack })
}

func TestGoingBackNeedsEvidence(t *testing.T) {
	type edits = []func(*corev1.PodSpec)
	const flag, token, crash = "unknown-flag.1", "cloud-config-invalid.1", "controller-crashing.1"
	worked := initialised(-50*time.Minute, -49*time.Minute)
	const address, mismatch = "node-ip-missing.1", "node-ip-mismatch.1"
	noAddress := func(spec *corev1.PodSpec) { spec.Containers[0].Env = spec.Containers[0].Env[1:] }
	intolerant := func(spec *corev1.PodSpec) { fewerFlags(spec); spec.Tolerations = nil }
	for name, test := range map[string]struct {
		recording string
		earlier   edits
		past      func(rollout)
		want      string
	}{
		"a new flag":              {flag, edits{fewerFlags}, nil, "revision 1, which differs in --"},
		"a flag, then more":       {flag, edits{fewerFlags, moreVerbose}, nil, "revision 1, which differs in --"},
		"the last of two":         {flag, edits{fewerFlags, fewerFlags}, nil, "revision 2,"},
		"past one with a fault":   {flag, edits{fewerFlags, intolerant}, nil, "revision 1,"},
		"an upgrade":              {flag, edits{otherImage}, worked, "when older was initialised, and differs in its image"},
		"an upgrade that crashes": {crash, edits{otherImage}, worked, "differs in its image"},
		"another Secret":          {token, edits{otherSecret}, worked, "differs in where its settings come from"},
		"the node's address":      {address, edits{noAddress}, worked, "differs in whether it asks for its node's address"},
		"another network":         {mismatch, edits{otherSecret}, worked, "differs in where its settings come from"},
		"long service": {crash, edits{otherImage}, func(r rollout) {
			r.ReplicaSets[len(r.ReplicaSets)-1].CreationTimestamp.Time = r.start.Add(-48 * time.Hour)
			initialised(-100*time.Hour, -99*time.Hour)(r)
		}, "was current for 48 hours"},

		"no rollout":                   {flag, nil, worked, ""},
		"no sign of work":              {flag, edits{otherImage}, nil, ""},
		"an unrelated change":          {token, edits{moreVerbose}, worked, ""},
		"a revoked token and an image": {token, edits{otherImage}, worked, ""},
		"an address and an image":      {address, edits{otherImage}, worked, ""},
		"a wrong address and an image": {mismatch, edits{otherImage}, worked, ""},
		"the same settings worked":     {token, edits{otherSecret, otherImage}, worked, ""},
		"initialised only later":       {token, edits{otherSecret}, initialised(-50*time.Minute, time.Second), ""},
		"the current one has worked":   {flag, edits{fewerFlags}, initialised(time.Second, 2*time.Second), ""},
		"a node waited then too": {flag, edits{fewerFlags}, func(r rollout) {
			r.Nodes[0].CreationTimestamp.Time = r.start.Add(-time.Minute)
		}, ""},
		"its pods failed too": {flag, edits{fewerFlags}, func(r rollout) {
			pod := corev1.ObjectReference{Kind: object.Pod, Namespace: r.deployment.Namespace, Name: r.deployment.Name + "-old1-x7k2q"}
			r.Add(&corev1.Event{InvolvedObject: pod, Type: corev1.EventTypeWarning, Reason: "BackOff", Count: 5})
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := rolledOut(t, test.recording, test.earlier...)
			if test.past != nil {
				test.past(r)
			}
			found, broken := diagnose.Run(r.Snapshot).FirstError()
			got := rollbackOf(found).Summary
			if !broken || !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
				t.Errorf("%q offers %q, want %q", found.ID, got, test.want)
			}
		})
	}
}

// servedLong gives a workload a history in which one edit of its spec after the other was current for two days, the oldest first.
// The last gave way before the tainted nodes joined. It adds an initialised node with one taint.
func servedLong(s *snapshot.Snapshot, ref object.Ref, taint string, earlier ...func(*corev1.PodSpec)) {
	const service = 48 * time.Hour
	current := corev1.PodTemplateSpec{Spec: *object.PodSpec(s.Find(ref).(client.Object))}
	created := s.Taken.Add(-time.Hour - time.Duration(len(earlier))*service)

	node := s.Nodes[0].DeepCopy()
	node.Name = "older"
	node.CreationTimestamp.Time = created
	node.Spec = corev1.NodeSpec{ProviderID: "example://older", Taints: []corev1.Taint{{Key: taint, Effect: corev1.TaintEffectNoSchedule}}}
	s.Add(node)

	var history snapshot.History
	for i := range len(earlier) + 1 {
		template := current.DeepCopy()
		if i < len(earlier) {
			earlier[i](&template.Spec)
		}
		// The numbers are above those of the recorded ReplicaSets.
		revision := snapshot.Revision{Number: int64(11 + i), Name: fmt.Sprintf("old%d", 11+i), Created: created, Template: *template}
		history.Revisions = append(history.Revisions, revision)
		created = created.Add(service)
	}
	s.Histories = map[object.Ref]snapshot.History{ref: history}
}

func expectRollback(t *testing.T, s *snapshot.Snapshot, id cause.ID, want string) {
	t.Helper()
	causes := diagnose.Run(s).Causes
	found := lists.Find(causes, func(c cause.Cause) bool { return c.ID == id })
	got := rollbackOf(found).Summary
	if found.Severity != cause.Error || !strings.Contains(got, want) || (got == "") != (want == "") {
		t.Errorf("%s offers %q, want %q; the causes are %+v", id, got, want, causes)
	}
}

func setWorking(pod *corev1.Pod) {
	pod.Status.Phase = corev1.PodRunning
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	pod.Status.ContainerStatuses = nil
}

func TestABlockedRolloutGoesBackToThePodThatStillWorks(t *testing.T) {
	s := fixtures.Load(t, "rollout-blocked.1")
	found, _ := diagnose.Run(s).FirstError()
	s.Taken = s.Taken.Add(10 * time.Minute)
	servedLong(s, found.Object, "dedicated", otherImage, moreVerbose)
	old := lists.Find(s.Pods, func(pod *corev1.Pod) bool {
		return strings.HasPrefix(pod.Name, found.Object.Name) && pod.Spec.NodeName != ""
	})
	old.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = "old11"
	expectRollback(t, s, diagnose.RolloutBlocked, "")

	setWorking(old)
	expectRollback(t, s, diagnose.RolloutBlocked, "revision 11,")
}

func TestACNIGoesBackUnlessItWorksOnANode(t *testing.T) {
	s := fixtures.Load(t, "hetzner-pending-cni.1")
	found, _ := diagnose.Run(s).FirstError()
	servedLong(s, found.Object, corev1.TaintNodeNotReady, otherImage)
	expectRollback(t, s, diagnose.CNINotReady, "differs in its image")

	setWorking(lists.Find(s.Pods, func(pod *corev1.Pod) bool { return strings.HasPrefix(pod.Name, found.Object.Name) }))
	expectRollback(t, s, diagnose.CNINotReady, "")
}

func TestNoRecordingHasARevisionToGoBackTo(t *testing.T) {
	for _, name := range fixtures.Names(t, "*.[0-9]") {
		for _, found := range diagnose.Run(fixtures.Load(t, name)).Causes {
			if fix := rollbackOf(found); fix.ID != "" {
				t.Errorf("%s never worked, and is offered: %s", name, fix.Summary)
			}
		}
	}
}

func TestGoingBackComesAfterAPreciseFixAndIsUndone(t *testing.T) {
	r := rolledOut(t, "unknown-flag.1", fewerFlags)
	found, _ := diagnose.Run(r.Snapshot).FirstError()
	api := fakeapi.New(r.deployment)
	p := must(remedy.Make(t.Context(), api.Client(), found, remedy.Inputs{}))
	if best := must(p.Choose("")); best.ID == cause.RollBack {
		t.Error("it goes back unasked")
	}
	expectTemplate := func(want *corev1.PodTemplateSpec) {
		t.Helper()
		if got := &api.Get(found.Object).(*appsv1.Deployment).Spec.Template; !equality.Semantic.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	undo := apply(t, api.Client(), must(p.Choose(cause.RollBack)))
	earlier := r.deployment.Spec.Template.DeepCopy()
	fewerFlags(&earlier.Spec)
	expectTemplate(earlier)
	revert(t, api.Client(), undo)
	expectTemplate(&r.deployment.Spec.Template)
}

func TestOtherKindsGoBackThroughTheirHistory(t *testing.T) {
	for _, kind := range []string{object.DaemonSet, object.StatefulSet} {
		t.Run(kind, func(t *testing.T) {
			r := rolledOut(t, "unknown-flag.1")
			d := r.deployment
			workload := map[string]client.Object{object.DaemonSet: daemonSetLike(d), object.StatefulSet: statefulSetLike(d)}[kind]
			workload.SetGeneration(0) // No controller runs that could observe one.
			for _, pod := range r.Pods {
				if metav1.IsControlledBy(pod, r.current) {
					pod.OwnerReferences = []metav1.OwnerReference{{Kind: kind, Name: d.Name, Controller: new(true)}}
				}
			}
			r.Deployments, r.ReplicaSets = nil, nil
			r.Add(workload)
			ref := object.Ref{Kind: kind, Namespace: d.Namespace, Name: d.Name}

			r.Histories = map[object.Ref]snapshot.History{ref: {Unread: "it is forbidden"}}
			unseen := strings.Join(diagnose.Run(r.Snapshot).Unseen, "\n")
			if !strings.Contains(unseen, "earlier revisions of "+ref.String()) {
				t.Errorf("it does not say what it could not read: %q", unseen)
			}

			earlier := d.Spec.Template.DeepCopy()
			fewerFlags(&earlier.Spec)
			r.Histories[ref] = snapshot.History{Revisions: []snapshot.Revision{
				{Number: 1, Name: "old", Created: r.start.Add(-time.Hour), Template: *earlier},
				{Number: 2, Name: "new", Created: r.start, Template: d.Spec.Template},
			}}
			found, _ := diagnose.Run(r.Snapshot).FirstError()
			c := clusterWith(workload)
			expectSpec := func(want *corev1.PodSpec) {
				t.Helper()
				if got := object.PodSpec(must(c.Get(t.Context(), ref))); !equality.Semantic.DeepEqual(got, want) {
					t.Errorf("got %v, want %v", got, want)
				}
			}
			undo := apply(t, c, must(must(remedy.Make(t.Context(), c, found, remedy.Inputs{})).Choose(cause.RollBack)))
			expectSpec(&earlier.Spec)
			revert(t, c, undo)
			expectSpec(&d.Spec.Template.Spec)
		})
	}
}

func TestGoingBackNeedsTheObjectsOfThatTime(t *testing.T) {
	meta := metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "earlier"}
	for kind, test := range map[string]struct {
		edit   func(*corev1.PodSpec)
		needed client.Object
	}{
		object.Secret: {otherSecret, &corev1.Secret{ObjectMeta: meta}},
		object.ServiceAccount: {
			func(spec *corev1.PodSpec) { spec.ServiceAccountName = meta.Name },
			&corev1.ServiceAccount{ObjectMeta: meta},
		},
	} {
		t.Run(kind, func(t *testing.T) {
			r := rolledOut(t, "cloud-config-invalid.1", func(spec *corev1.PodSpec) {
				spec.Containers[0].Env[0].ValueFrom.SecretKeyRef.Key = "earlier"
				test.edit(spec)
			})
			initialised(-50*time.Minute, -49*time.Minute)(r)
			causes := diagnose.Run(r.Snapshot).Causes
			api := fakeapi.New(r.deployment)
			_, err := must(remedy.Make(t.Context(), api.Client(), causes[0], remedy.Inputs{})).Choose(cause.RollBack)
			expectError(t, err, kind+" kube-system/earlier, which no longer exists")

			api.Add(test.needed)
			must(must(remedy.Make(t.Context(), api.Client(), causes[0], remedy.Inputs{})).Choose(cause.RollBack))

			remedy.Vet(t.Context(), r.Snapshot, causes)
			if !rollbackOf(causes[0]).PlanFirst {
				t.Error("a diagnosis prints a command that may be refused")
			}
		})
	}
}
