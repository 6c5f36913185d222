package podrefs_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

func programWith(flags string) podrefs.Program {
	ownNamespace := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.namespace"}}
	container := &corev1.Container{Args: strings.Fields(flags), Env: []corev1.EnvVar{{Name: "NS", ValueFrom: ownNamespace}}}
	return podrefs.CloudController("cloud", container)
}

func TestNeedsFollowTheFlags(t *testing.T) {
	const (
		quiet  = "--secure-port=0 --leader-elect=false "
		events = "create, patch events"
		lookup = "get, list, watch configmaps extension-apiserver-authentication in kube-system"
	)
	for flags, want := range map[string]string{
		quiet: "get, list, watch, update, patch, delete nodes; patch nodes/status; list, watch services; patch services/status; " + events,

		quiet + "--controllers=cloud-node":            "get, list, watch, update, patch nodes; patch nodes/status; " + events,
		quiet + "--controllers=service-lb-controller": "list, watch nodes; list, watch services; patch services/status; " + events,
		quiet + "--controllers=route":                 "list, watch nodes; patch nodes/status; " + events,

		quiet + "--controllers=route --configure-cloud-routes=false": "",
		quiet + "--controllers=cloud-node,route --use-service-account-credentials": "list, watch nodes; " + events +
			"; get, create serviceaccounts in kube-system; create serviceaccounts/token node-controller in kube-system" +
			"; create serviceaccounts/token route-controller in kube-system",

		"--secure-port=0 --controllers=none --leader-elect-resource-name=l --leader-elect-resource-namespace=$(NS)": "get, update " +
			"leases l in cloud; create leases in cloud",
		"--secure-port=0 --controllers=none --leader-elect-resource-name=$(UNKNOWN)": "",

		"--kubeconfig=/k": lookup + "; create tokenreviews; create subjectaccessreviews",
		"--kubeconfig=/k --authentication-skip-lookup --authorization-kubeconfig=/k": "create tokenreviews",
	} {
		if got := podrefs.Describe(podrefs.Permissions(programWith(flags).Needs())); got != want {
			t.Errorf("%s:\n got %s\nwant %s", flags, got, want)
		}
	}
}

func TestOnlyNodesAndTheLockBlock(t *testing.T) {
	blocking := lists.Filter(programWith("").Needs(), func(need podrefs.Need) bool { return need.Harm == podrefs.Blocks })
	const want = "list, update nodes; get, update leases cloud-controller-manager in kube-system; create leases in kube-system"
	if got := podrefs.Describe(podrefs.Permissions(blocking)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatALogLineCanAskForIsBounded(t *testing.T) {
	const coordination = "coordination.k8s.io"
	for _, test := range []struct{ verb, group, resource, namespace, name, want string }{
		{"update", "", "nodes", "", "node-1", "update nodes"},
		{"get", coordination, "leases", "cloud", "own", "get, update leases own in cloud; create leases in cloud"},
		{"list", "discovery.k8s.io", "endpointslices", "", "", "get, list, watch endpointslices"},
		{"get", "", "configmaps", "cloud", "settings", "get configmaps settings in cloud"},
		{
			"get", "", "endpoints", "kube-system", "cloud-controller-manager",
			"get, update endpoints cloud-controller-manager in kube-system; create endpoints in kube-system",
		},

		{"update", "", "endpoints", "kube-system", "kube-dns", ""},
		{"update", coordination, "leases", "kube-system", "kube-scheduler", ""},
		{"update", coordination, "leases", "kube-node-lease", "node-1", ""},
		{"get", "", "configmaps", "other", "settings", ""},
		{"get", "", "configmaps", "cloud", "*", ""},
		{"get", "", "secrets", "cloud", "token", ""},
		{"get", "", "nodes/proxy", "", "", ""},
		{"create", "", "pods", "cloud", "", ""},
		{"create", "", "serviceaccounts/token", "kube-system", "node-controller", ""},
		{"create", "rbac.authorization.k8s.io", "clusterrolebindings", "", "", ""},
		{"list", "*", "nodes", "", "", ""},
		{"*", "", "nodes", "", "", ""},
	} {
		call := podrefs.Permission{
			Group: test.group, Resource: test.resource, Verbs: []string{test.verb}, Namespace: test.namespace, Name: test.name,
		}
		if got := podrefs.Describe(programWith("").Remedy("cloud", call)); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
