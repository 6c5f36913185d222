package remedy_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

const (
	deniedName = "cloud-controller-manager"
	grantName  = "repro:kube-system:" + deniedName
)

var (
	deniedAccount   = object.Ref{Kind: object.ServiceAccount, Namespace: "kube-system", Name: deniedName}
	providerBinding = object.Ref{Kind: object.ClusterRoleBinding, Name: deniedName}
	leaseRule       = rbacv1.PolicyRule{APIGroups: []string{"coordination.k8s.io"}, Resources: []string{"leases"}, Verbs: []string{"*"}}
	coreRule        = rbacv1.PolicyRule{
		APIGroups: []string{""},
		Resources: []string{"nodes", "nodes/status", "services", "services/status", "events", "configmaps"},
		Verbs:     []string{"*"},
	}
)

// deniedCluster has the recorded CCM that may not read its lease, and the provider's role, bound to an account.
func deniedCluster(t *testing.T, bound object.Ref, rules []rbacv1.PolicyRule, renames ...string) (*fakeapi.Server, cause.Cause) {
	s := fixtures.Load(t, "rbac-denied.1", renames...)
	found, _ := diagnose.Run(s).FirstError()
	meta := metav1.ObjectMeta{Name: deniedName}
	api := fakeapi.New(
		lists.Find(s.Deployments, func(d *appsv1.Deployment) bool { return d.Name == deniedName }),
		lists.Find(s.Pods, func(pod *corev1.Pod) bool { return strings.HasPrefix(pod.Name, deniedName) }),
		&rbacv1.ClusterRole{ObjectMeta: meta, Rules: rules},
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: meta,
			RoleRef:    rbacv1.RoleRef{Kind: object.ClusterRole, Name: deniedName},
			Subjects:   []rbacv1.Subject{podrefs.Subject(bound)},
		},
	)
	return api, found
}

func planFor(t *testing.T, api *fakeapi.Server, found cause.Cause) remedy.Plan {
	return must(remedy.Make(t.Context(), api.Client(), found, remedy.Inputs{}))
}

func offers(p remedy.Plan, id cause.FixID) bool {
	return slices.ContainsFunc(p.Options, func(option remedy.Option) bool { return option.ID == id })
}

func TestAllThatIsLackingIsGrantedAtOnceAndUndone(t *testing.T) {
	api, found := deniedCluster(t, deniedAccount, []rbacv1.PolicyRule{coreRule})
	p := planFor(t, api, found)
	if best, err := p.Choose(""); err == nil && best.ID != cause.Manual {
		t.Errorf("%s was chosen unasked", best.ID)
	}
	option := must(p.Choose(cause.GrantPermissions))
	const want = "Let ServiceAccount kube-system/cloud-controller-manager get, update leases cloud-controller-manager in kube-system; " +
		"create leases in kube-system; create tokenreviews; create subjectaccessreviews"
	if option.Summary != want {
		t.Errorf("got %q, want %q", option.Summary, want)
	}
	undo := apply(t, api.Client(), option)
	expectWrites(t, api, "POST ClusterRole "+grantName, "POST ClusterRoleBinding "+grantName,
		"POST Role kube-system/"+grantName, "POST RoleBinding kube-system/"+grantName)

	_, err := planFor(t, api, found).Choose(cause.GrantPermissions)
	expectError(t, err, "the log is out of date")

	revert(t, api.Client(), undo)
	for _, change := range option.Changes {
		if api.Get(change.Object) != nil {
			t.Errorf("%s is left", change.Object)
		}
	}
}

func TestAGrantRestartsAReadyPodThatBacksOff(t *testing.T) {
	api, found := deniedCluster(t, deniedAccount, []rbacv1.PolicyRule{leaseRule})
	found.Detail.Refused = podrefs.Permission{Resource: podrefs.Nodes, Verbs: []string{"update"}, Name: "node-1"}
	apply(t, api.Client(), must(planFor(t, api, found).Choose(cause.GrantPermissions)))
	if writes := api.Writes(); !strings.HasPrefix(writes[len(writes)-1], "DELETE Pod ") {
		t.Errorf("got the writes %q", writes)
	}
}

func TestAGrantTakesNoNameThatABindingRefersTo(t *testing.T) {
	api, found := deniedCluster(t, deniedAccount, []rbacv1.PolicyRule{coreRule})
	dangling := rbacv1.RoleRef{Kind: object.ClusterRole, Name: grantName}
	api.Add(&rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: "left-over"}, RoleRef: dangling})
	option := must(planFor(t, api, found).Choose(cause.GrantPermissions))
	if got := option.Changes[0].Object.Name; got != grantName+":2" {
		t.Errorf("got the name %s", got)
	}
}

func TestNoGrantIsOfferedOnALogsWordAlone(t *testing.T) {
	for name, renames := range map[string][]string{
		"another account":      {"system:serviceaccount:kube-system:", "system:serviceaccount:other:"},
		"a dangerous resource": {"leases", "secrets", "coordination.k8s.io", ""},
	} {
		api, found := deniedCluster(t, deniedAccount, nil, renames...)
		if found.ID != diagnose.RBACDenied || offers(planFor(t, api, found), cause.GrantPermissions) {
			t.Errorf("%s: got %s with %+v", name, found.ID, found.Fixes)
		}
	}
}

type withoutRBACAccess struct{ *fakeapi.Server }

func (s withoutRBACAccess) RoundTrip(r *http.Request) (*http.Response, error) {
	if !strings.HasSuffix(r.URL.Path, "/clusterroles") {
		return s.Server.RoundTrip(r)
	}
	recorder := httptest.NewRecorder()
	recorder.WriteHeader(http.StatusForbidden)
	return recorder.Result(), nil
}

func TestAGrantSaysThatItHasToListRoles(t *testing.T) {
	api, found := deniedCluster(t, deniedAccount, nil)
	p := must(remedy.Make(t.Context(), fakeapi.ClientOf(withoutRBACAccess{api}), found, remedy.Inputs{}))
	_, err := p.Choose(cause.GrantPermissions)
	expectError(t, err, "it has to list roles and bindings")
}

func TestABindingForAnotherAccountIsCorrectedAndUndone(t *testing.T) {
	other := object.Ref{Kind: object.ServiceAccount, Namespace: "cloud", Name: deniedName}
	meta := metav1.ObjectMeta{Namespace: other.Namespace, Name: other.Name}
	sound := []rbacv1.PolicyRule{coreRule, leaseRule}
	everything := []rbacv1.PolicyRule{{APIGroups: []string{"*"}, Resources: []string{"*"}, Verbs: []string{"*"}}}
	for name, test := range map[string]struct {
		rules  []rbacv1.PolicyRule
		beside client.Object
		want   []object.Ref
	}{
		"it does not exist": {rules: sound, want: []object.Ref{deniedAccount}},
		"it exists": {
			rules: sound, beside: &corev1.ServiceAccount{ObjectMeta: meta}, want: []object.Ref{other, deniedAccount},
		},
		"a pod runs as it": {
			rules: sound, beside: &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{ServiceAccountName: other.Name}},
		},
		"the role would not help":   {rules: []rbacv1.PolicyRule{coreRule}},
		"the role allows all there": {rules: everything},
	} {
		t.Run(name, func(t *testing.T) {
			api, found := deniedCluster(t, other, test.rules)
			if test.beside != nil {
				api.Add(test.beside)
			}
			p := planFor(t, api, found)
			if offered := offers(p, cause.CorrectBinding); offered != (test.want != nil) {
				t.Fatalf("offered: %t", offered)
			}
			if test.want == nil {
				return
			}
			expectSubjects := func(want ...object.Ref) {
				t.Helper()
				got := api.Get(providerBinding).(*rbacv1.ClusterRoleBinding).Subjects
				if !slices.EqualFunc(got, want, func(s rbacv1.Subject, account object.Ref) bool { return s == podrefs.Subject(account) }) {
					t.Errorf("got %v, want %v", got, want)
				}
			}
			option := must(p.Choose(cause.CorrectBinding))
			if option.Risk == "" {
				t.Error("it has no risk")
			}
			undo := apply(t, api.Client(), option)
			expectSubjects(test.want...)
			revert(t, api.Client(), undo)
			expectSubjects(other)
		})
	}
}

func TestACorrectedBindingSaysWhatTheAccountGains(t *testing.T) {
	other := object.Ref{Kind: object.ServiceAccount, Namespace: "cloud", Name: deniedName}
	api, found := deniedCluster(t, other, []rbacv1.PolicyRule{
		leaseRule,
		{APIGroups: []string{""}, Resources: []string{"secrets", "nodes"}, Verbs: []string{"get", "list"}},
		{APIGroups: []string{""}, Resources: []string{"serviceaccounts/token"}, Verbs: []string{"create"}, ResourceNames: []string{"a"}},
		{NonResourceURLs: []string{"/metrics"}, Verbs: []string{"get"}},
	})
	const want = ". The account gains, in the whole cluster: create on serviceaccounts/token named a; " +
		"every verb on leases.coordination.k8s.io; get on /metrics; get, list on secrets, nodes"
	if got := must(planFor(t, api, found).Choose(cause.CorrectBinding)).Summary; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestNoBindingIsCorrectedWhoseRoleLeadsToOtherRights(t *testing.T) {
	other := object.Ref{Kind: object.ServiceAccount, Namespace: "cloud", Name: deniedName}
	for _, test := range []struct {
		verb, resource string
		isOffered      bool
	}{
		{"list", "pods", true},
		{"create", "pods", false},
		{"*", "deployments", false},
		{"get", "pods/exec", false},
		{"update", "clusterrolebindings", false},
		{"impersonate", "serviceaccounts", false},
		{"*", "groups", false},
	} {
		further := rbacv1.PolicyRule{APIGroups: []string{"*"}, Resources: []string{test.resource}, Verbs: []string{test.verb}}
		api, found := deniedCluster(t, other, []rbacv1.PolicyRule{coreRule, leaseRule, further})
		if offered := offers(planFor(t, api, found), cause.CorrectBinding); offered != test.isOffered {
			t.Errorf("%s %s: offered: %t", test.verb, test.resource, offered)
		}
	}
}
