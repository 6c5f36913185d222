package podrefs_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
)

func podSpec(t *testing.T, text string) *corev1.PodSpec {
	t.Helper()
	var spec corev1.PodSpec
	if err := yaml.UnmarshalStrict([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	return &spec
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "ns", Name: name} }

func TestConfigListsMissingSecretsConfigMapsAndKeys(t *testing.T) {
	set := podrefs.NewSet([]runtime.Object{&corev1.Secret{ObjectMeta: named("held"), StringData: map[string]string{"token": ""}}})
	const mounted = `
volumes: [{name: v, secret: {secretName: held}}]
containers: [{args: [--cloud-config=/etc/cloud/%s], volumeMounts: [{name: v, mountPath: /etc/cloud}]}]`
	for _, test := range []struct{ spec, want string }{
		{`containers: [{env: [{valueFrom: {secretKeyRef: {name: held, key: token}}}]}]`, "[]"},
		{`containers: [{env: [{valueFrom: {secretKeyRef: {name: held, key: id}}}]}]`, "[{Secret ns/held [id] true [containers 0 env 0]}]"},
		{`containers: [{envFrom: [{configMapRef: {name: held}}]}]`, "[{ConfigMap ns/held [] false [containers 0 envFrom 0]}]"},
		{`containers: [{envFrom: [{configMapRef: {name: held, optional: true}}]}]`, "[]"},
		{`volumes: [{configMap: {name: kube-root-ca.crt}}]`, "[]"},
		{
			`volumes: [{secret: {secretName: s, items: [{key: b}]}}, {projected: {sources: [{secret: {name: s, items: [{key: a}]}}]}}]`,
			"[{Secret ns/s [a b] false [volumes 0]}]",
		},
		{fmt.Sprintf(mounted, "token"), "[]"},
		{fmt.Sprintf(mounted, "cloud.conf"), "[{Secret ns/held [cloud.conf] true [volumes 0]}]"},
	} {
		gaps := set.MissingConfig("ns", podSpec(t, test.spec))
		if got := fmt.Sprint(gaps); got != test.want {
			t.Errorf("%s: got %s, want %s", test.spec, got, test.want)
		}
	}
}

func TestAdmissionListsWhatIsNeitherBuiltInNorInTheSet(t *testing.T) {
	set := podrefs.NewSet([]runtime.Object{
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "ns"}},
		&corev1.ServiceAccount{ObjectMeta: named("ccm")},
	})
	for _, test := range []struct{ namespace, spec, want string }{
		{"ns", `{serviceAccountName: ccm, priorityClassName: system-node-critical}`, "[]"},
		{"ns", `priorityClassName: high`, "[{PriorityClass high [] false [priorityClassName]}]"},
		{"kube-system", `serviceAccount: ccm`, "[{ServiceAccount kube-system/ccm [] false [serviceAccountName]}]"},
		{"other", `{}`, "[{Namespace other [] false []}]"},
	} {
		gaps := set.MissingForAdmission(test.namespace, podSpec(t, test.spec))
		if got := fmt.Sprint(gaps); got != test.want {
			t.Errorf("%s: got %s, want %s", test.spec, got, test.want)
		}
	}
}

func TestMountOfTakesTheDeepestMount(t *testing.T) {
	container := &corev1.Container{VolumeMounts: []corev1.VolumeMount{
		{Name: "file", MountPath: "/etc/cloud/conf", SubPath: "key"},
		{Name: "folder", MountPath: "/etc/cloud/"},
	}}
	for file, want := range map[string]string{"/etc/cloud/conf": "file:key", "/etc/cloud/a/b": "folder:a/b", "/etc/cloudy": ":"} {
		volume, inside := podrefs.MountOf(container, file)
		if got := volume + ":" + inside; got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestToInitialiseFollowsTheFlags(t *testing.T) {
	for flag, want := range map[string]string{
		"--v=2":                "[get, list, watch, update nodes patch nodes/status get, create, update leases]",
		"--leader-elect=false": "[get, list, watch, update nodes patch nodes/status]",
		"--use-service-account-credentials": "[list, watch nodes get, create serviceaccounts " +
			"create serviceaccounts/token node-controller get, create, update leases]",
	} {
		wanted := podrefs.RequiredPermissions(&corev1.Container{Args: []string{flag}}, true)
		if got := fmt.Sprint(wanted); got != want {
			t.Errorf("%s: got %s, want %s", flag, got, want)
		}
	}
}

func TestGrantsFollowBindingsToRoles(t *testing.T) {
	account := object.Ref{Kind: object.ServiceAccount, Namespace: "ns", Name: "ccm"}
	itself := rbacv1.Subject{Kind: "ServiceAccount", Namespace: "ns", Name: "ccm"}
	namesake := rbacv1.Subject{Kind: "ServiceAccount", Namespace: "other", Name: "ccm"}
	itsGroup := rbacv1.Subject{Kind: "Group", Name: "system:serviceaccounts:ns"}
	wanted := podrefs.Permission{Resource: podrefs.Nodes, Verbs: []string{"get", "update"}}
	reader := &rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{Name: "reader"},
		Rules: []rbacv1.PolicyRule{
			podrefs.Permission{Resource: podrefs.Nodes, Verbs: []string{"get"}}.Rule(),
			podrefs.Permission{Resource: podrefs.Nodes, Verbs: []string{"update"}, Name: "one"}.Rule(),
		},
	}
	for _, test := range []struct {
		role             string
		subject          rbacv1.Subject
		complete         bool
		lacking, refused string
	}{
		{"cluster-admin", itself, true, "[]", "[]"},
		{"cluster-admin", itsGroup, true, "[]", "[]"},
		{"cluster-admin", namesake, false, "[get, update nodes]", "[get, update nodes]"},
		{"reader", itself, true, "[update nodes]", "[]"},
		{"undefined", itself, false, "[get, update nodes]", "[get, update nodes]"},
	} {
		binding := &rbacv1.ClusterRoleBinding{
			RoleRef:  rbacv1.RoleRef{Kind: "ClusterRole", Name: test.role},
			Subjects: []rbacv1.Subject{test.subject},
		}
		grants := podrefs.NewSet([]runtime.Object{reader, binding}).Grants(account)
		lacking := fmt.Sprint(grants.Lacking(wanted))
		refused := fmt.Sprint(grants.Refused(wanted))
		if grants.Complete != test.complete || lacking != test.lacking || refused != test.refused {
			t.Errorf("%+v: got %t, %s and %s", test, grants.Complete, lacking, refused)
		}
	}
}
