package remedy_test

import (
	"maps"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podsecurity "k8s.io/pod-security-admission/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// serverWith holds the objects of a snapshot, and returns its first cause.
func serverWith(s *snapshot.Snapshot) (*fakeapi.Server, cause.Cause) {
	found, _ := diagnose.Run(s).FirstError()
	api := fakeapi.New()
	for o := range s.Objects() {
		api.Add(o.(client.Object))
	}
	for _, set := range s.ReplicaSets { // The server has given their owners new UIDs.
		owner := api.Get(object.Ref{Kind: object.Deployment, Namespace: set.Namespace, Name: set.OwnerReferences[0].Name})
		set.OwnerReferences[0].UID = owner.GetUID()
		api.Add(set)
	}
	return api, found
}

// riskyOption checks that a fix is not the default, and returns it.
func riskyOption(t *testing.T, api *fakeapi.Server, found cause.Cause, id cause.FixID) (remedy.Option, error) {
	t.Helper()
	p := must(remedy.Make(t.Context(), api.Client(), found, remedy.Inputs{}))
	if unasked := must(p.Choose("")); unasked.ID != cause.Manual {
		t.Errorf("%s is chosen without its id", unasked.ID)
	}
	return p.Choose(id)
}

func TestTheNamespaceGetsTheStrictestLevelThatAdmitsThePod(t *testing.T) {
	const level, version, warn = podsecurity.EnforceLevelLabel, podsecurity.EnforceVersionLabel, podsecurity.WarnLevelLabel
	onPodNetwork := func(spec *corev1.PodSpec) { spec.HostNetwork = false }
	probesAHost := func(spec *corev1.PodSpec) {
		spec.HostNetwork = false
		spec.Containers[0].LivenessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Host: "a"}}}
	}
	for name, test := range map[string]struct {
		labels map[string]string
		edit   func(*corev1.PodSpec)
		want   string
	}{
		"on the host's network":    {labels: map[string]string{level: "restricted", warn: "restricted"}, want: "privileged"},
		"on the pod network":       {labels: map[string]string{level: "restricted"}, edit: onPodNetwork, want: "baseline"},
		"by the cluster's default": {edit: onPodNetwork, want: "baseline"},
		"under a misspelt level":   {labels: map[string]string{level: "priviledged"}, edit: onPodNetwork, want: "baseline"},
		"under the latest checks":  {labels: map[string]string{level: "restricted"}, edit: probesAHost, want: "privileged"},
		"under the checks of v1.30": {
			labels: map[string]string{level: "restricted", version: "v1.30"}, edit: probesAHost, want: "baseline",
		},
		"once it is lowered": {labels: map[string]string{level: "privileged"}, edit: onPodNetwork, want: "privileged"},
	} {
		runWithFakeClock(t, name, func(t *testing.T) {
			s := fixtures.Load(t, "admission-rejected.1", "baseline:latest", "restricted:latest")
			for _, d := range s.Deployments {
				if test.edit != nil {
					test.edit(&d.Spec.Template.Spec)
				}
			}
			api, found := serverWith(s)
			namespace := object.Ref{Kind: object.Namespace, Name: found.Object.Namespace}
			api.Add(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace.Name, Labels: test.labels}})

			undo := apply(t, api.Client(), must(riskyOption(t, api, found, cause.SetPodSecurity)))
			want := map[string]string{}
			maps.Copy(want, test.labels)
			want[level] = test.want
			if got := api.Get(namespace).GetLabels(); !maps.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			revert(t, api.Client(), undo)
			if got := api.Get(namespace).GetLabels(); !maps.Equal(got, test.labels) {
				t.Errorf("the undo left %v", got)
			}
		})
	}
}

func TestTheRefusedOwnerIsMadeToTryAgainUntilItHasItsPod(t *testing.T) {
	runWithFakeClock(t, "a Deployment", func(t *testing.T) {
		api, found := serverWith(fixtures.Load(t, "admission-rejected.1"))
		api.Add(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: found.Object.Namespace}})
		var touched []object.Ref
		api.BeforeWrite = func(_ string, ref object.Ref) {
			if ref.Kind == object.Namespace {
				return
			}
			touched = append(touched, ref)
			if isSecondTry := len(touched) == 3; isSecondTry {
				api.Edit(ref, func(o client.Object) { o.(*appsv1.ReplicaSet).Status.Replicas = 1 })
			}
		}
		apply(t, api.Client(), must(riskyOption(t, api, found, cause.SetPodSecurity)))
		if len(touched) != 4 || touched[0].Kind != object.ReplicaSet {
			t.Fatalf("got writes to %v, want two tries", touched)
		}
		if _, isLeft := api.Get(touched[0]).GetAnnotations()["ccm-repro/retry"]; isLeft {
			t.Error("the annotation is left behind")
		}
	})
}

func TestARequestIsLoweredAndRestored(t *testing.T) {
	api, found := serverWith(fixtures.Load(t, "insufficient-resources.1"))
	resources := func() corev1.ResourceRequirements {
		return object.PodSpec(api.Get(found.Object)).Containers[0].Resources
	}
	api.Edit(found.Object, func(o client.Object) {
		container := &object.PodSpec(o).Containers[0]
		container.Resources = corev1.ResourceRequirements{Limits: container.Resources.Requests}
	})
	undo := apply(t, api.Client(), must(riskyOption(t, api, found, cause.LowerRequests)))
	want := found.Detail.Requests["cloud-controller-manager"][corev1.ResourceCPU]
	if got := resources(); want.IsZero() || !got.Requests.Cpu().Equal(want) || got.Limits.Cpu().Value() != 4096 {
		t.Errorf("got %v, want a request of %v", got, want)
	}
	revert(t, api.Client(), undo)
	if got := resources(); len(got.Requests) > 0 {
		t.Errorf("the undo left %v", got)
	}
}

func TestNoRequestIsLoweredPastALimitRange(t *testing.T) {
	cpu := func(amount string) corev1.ResourceList {
		return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
	}
	for name, test := range map[string]struct {
		item    corev1.LimitRangeItem
		refuses bool
	}{
		"a low minimum":  {corev1.LimitRangeItem{Min: cpu("10m")}, false},
		"a high minimum": {corev1.LimitRangeItem{Min: cpu("1000")}, true},
		"a ratio":        {corev1.LimitRangeItem{Default: cpu("4096"), MaxLimitRequestRatio: cpu("2")}, true},
	} {
		api, found := serverWith(fixtures.Load(t, "insufficient-resources.1"))
		test.item.Type = corev1.LimitTypeContainer
		api.Add(&corev1.LimitRange{
			ObjectMeta: metav1.ObjectMeta{Namespace: found.Object.Namespace, Name: "sizes"},
			Spec:       corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{test.item}},
		})
		if _, err := riskyOption(t, api, found, cause.LowerRequests); (err != nil) != test.refuses {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheExclusionLabelIsRemovedAndRestored(t *testing.T) {
	node := object.Ref{Kind: object.Node, Name: "node-1"}
	api, found := serverWith(fixtures.Load(t, "load-balancer-no-targets.1"))
	before := api.Get(node).GetLabels()
	undo := apply(t, api.Client(), must(riskyOption(t, api, found, cause.IncludeNodes)))
	want := maps.Clone(before)
	delete(want, corev1.LabelNodeExcludeBalancers)
	if got := api.Get(node).GetLabels(); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	revert(t, api.Client(), undo)
	if got := api.Get(node).GetLabels(); !maps.Equal(got, before) {
		t.Errorf("the undo left %v", got)
	}
}

func TestAFixWithARiskHasAPreview(t *testing.T) {
	for name, want := range map[string]string{
		"admission-rejected.1":       "+" + podsecurity.EnforceLevelLabel + ":privileged\n",
		"insufficient-resources.1":   `-cpu:"4096"`,
		"load-balancer-no-targets.1": "-" + corev1.LabelNodeExcludeBalancers,
	} {
		s := fixtures.Load(t, name)
		causes := diagnose.Run(s).Causes
		remedy.Preview(t.Context(), s, causes)
		if got := causes[0].Fixes[0].Diff; !strings.Contains(strings.ReplaceAll(got, " ", ""), want) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}
