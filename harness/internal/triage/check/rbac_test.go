package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const (
	rbacHeader  = "---\n{apiVersion: rbac.authorization.k8s.io/v1, "
	itsAccount  = "{kind: ServiceAccount, name: acme, namespace: kube-system}"
	nodeRules   = "{apiGroups: [''], resources: [nodes, nodes/status], verbs: ['*']}"
	readOnly    = "{apiGroups: [''], resources: [nodes], verbs: [get, list, watch]}"
	leaseRules  = "{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}"
	lesserRules = "{apiGroups: [''], resources: [services, services/status, events], verbs: ['*']}"
	soundRules  = nodeRules + ", " + leaseRules + ", " + lesserRules
)

func role(kind, name, rules string) string {
	return fmt.Sprintf(rbacHeader+"kind: %s, metadata: {name: %s}, rules: [%s]}\n", kind, name, rules)
}

func binding(kind, roleKind, name, subject string) string {
	const format = rbacHeader + "kind: %s, metadata: {name: '%s'}, roleRef: {kind: %s, name: '%[2]s'}, subjects: [%[4]s]}\n"
	return fmt.Sprintf(format, kind, name, roleKind, subject)
}

func boundTo(name string) string {
	return binding("ClusterRoleBinding", "ClusterRole", name, itsAccount)
}

func allowed(rules ...string) string {
	return role("ClusterRole", "acme", strings.Join(rules, ", ")) + boundTo("acme")
}

func checkRBAC(t *testing.T, flags, rbac string) cause.Verdict {
	t.Helper()
	text := ccm(anywhere+", serviceAccountName: acme", "args: [--secure-port=0, "+flags+"]") +
		"---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: acme}}\n" + rbac
	objects, err := manifest.Parse("in.yaml", []byte(text), "kube-system")
	if err != nil {
		t.Fatal(err)
	}
	return verdictOn(t, objects, named("kubeadm"))
}

func TestShippedRBACIsJudged(t *testing.T) {
	const (
		elsewhere   = "{kind: ServiceAccount, name: acme, namespace: cloud}"
		everyone    = "{kind: Group, name: 'system:authenticated'}"
		namedLease  = "{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update], resourceNames: [own]}"
		createLease = "{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}"
		oldLock     = "{apiGroups: [''], resources: [endpoints], verbs: [get, create, update]}"
		tokens      = "{apiGroups: [''], resources: [serviceaccounts, serviceaccounts/token], verbs: [get, create]}"
		aggregate   = rbacHeader + "kind: ClusterRole, metadata: {name: acme}, " +
			"aggregationRule: {clusterRoleSelectors: [{matchLabels: {part: x}}]}}\n"
	)
	noLease := allowed(nodeRules, lesserRules)
	sound := role("ClusterRole", "acme", soundRules)
	forAnother := binding("ClusterRoleBinding", "ClusterRole", "lb", "{kind: ServiceAccount, name: lb, namespace: kube-system}")
	forAnother += role("ClusterRole", "lb", soundRules)
	reader := binding("RoleBinding", "Role", "extension-apiserver-authentication-reader", itsAccount)
	for _, test := range []struct{ name, flags, rbac, want string }{
		{"sound", "", allowed(soundRules), ""},
		{"absent", "", "", "note"},
		{"of a removed version", "", strings.ReplaceAll(allowed(soundRules), "/v1", "/v1beta1"), "warning note"},
		{"beside a role of a removed version", "", allowed(soundRules) + strings.ReplaceAll(role("Role", "a", ""), "/v1", "/v1beta1"), ""},
		{"only for a side job", "", boundTo("system:auth-delegator") + reader, "note"},
		{"cluster-admin", "", boundTo("cluster-admin"), ""},
		{"admin, which has no nodes", "", boundTo("admin"), "error note"},
		{"a built-in controller's role", "--leader-elect=false, --controllers=cloud-node",
			boundTo("system:controller:node-controller"), ""},
		{"nodes read only", "", allowed(readOnly, leaseRules, lesserRules), "error note"},
		{"no node controller to write them", "--controllers=service", allowed(readOnly, leaseRules, lesserRules), ""},
		{"nothing for load balancers", "", allowed(nodeRules, leaseRules), "note"},
		{"no addresses", "", allowed(strings.Replace(soundRules, ", nodes/status", "", 1)), "warning note"},
		{"another identity", "--kubeconfig=/k", allowed(readOnly), ""},

		{"no lease", "", noLease, "error"},
		{"no election", "--leader-elect=false", noLease, ""},
		{"a hidden election", "'--leader-elect=$(ELECT)'", noLease, "warning"},
		{"an old lock", "", allowed(nodeRules, lesserRules, oldLock), "warning"},
		{"another design", "--health-probe-bind-address=:1", noLease, "warning"},
		{"a lease in a Role", "", noLease + role("Role", "l", leaseRules) + binding("RoleBinding", "Role", "l", itsAccount), ""},
		{
			"a lease in another namespace", "--leader-elect-resource-namespace=cloud",
			noLease + role("Role", "l", leaseRules) + binding("RoleBinding", "Role", "l", itsAccount), "error",
		},
		{"the lease by name", "--leader-elect-resource-name=own", allowed(nodeRules, lesserRules, namedLease, createLease), ""},
		{"create by name", "--leader-elect-resource-name=own", allowed(nodeRules, lesserRules, namedLease), "error"},
		{"another lease", "--leader-elect-resource-name=other", allowed(nodeRules, lesserRules, namedLease, createLease), "error"},
		{"a lease that the code may name", "", allowed(nodeRules, lesserRules, namedLease, createLease), "warning"},

		{"accounts of their own", "--use-service-account-credentials", allowed(readOnly, leaseRules, lesserRules, tokens), ""},
		{"without their tokens", "--use-service-account-credentials", allowed(soundRules), "error note"},
		{"no lookup of authorities", "--secure-port=1", allowed(soundRules), "note"},
		{
			"its role in the wrong namespace", "--secure-port=1",
			allowed(soundRules) + strings.Replace(reader, "metadata: {", "metadata: {namespace: cloud, ", 1), "warning",
		},
		{"that lookup", "--secure-port=1", allowed(soundRules) + reader, ""},

		{"a role that is not shipped", "", allowed(readOnly) + boundTo("apart"), "note"},
		{"a Role that is not shipped", "", noLease + binding("RoleBinding", "Role", "apart", itsAccount), "note"},
		{"an aggregate", "", aggregate + boundTo("acme") + role("ClusterRole", "p, labels: {part: x}", soundRules), ""},
		{"an aggregate with parts elsewhere", "",
			aggregate + boundTo("acme") + role("ClusterRole", "p, labels: {part: x}", readOnly), "note"},
		{"its group", "", sound + binding("ClusterRoleBinding", "ClusterRole", "acme", everyone), ""},
		{"everyone reads", "", role("ClusterRole", "r", readOnly) + binding("ClusterRoleBinding", "ClusterRole", "r", everyone), "note"},
		{"a RoleBinding for nodes", "", sound + binding("RoleBinding", "ClusterRole", "acme", itsAccount), "error note"},

		{"another namespace", "", sound + binding("ClusterRoleBinding", "ClusterRole", "acme", elsewhere), "warning"},
		{"another name", "", forAnother, "warning"},
		{"another workload's", "", forAnother + workload("Deployment", "web", "serviceAccountName: lb", ""), "note"},
		{"another's beside its own", "", forAnother + allowed(readOnly, leaseRules, lesserRules), "error note"},
	} {
		verdict := checkRBAC(t, test.flags, test.rbac)
		var got []string
		for _, c := range verdict.Causes {
			if c.ID == diagnose.RBACDenied {
				got = append(got, string(c.Severity))
			}
		}
		for _, note := range verdict.Notes {
			if note.ID == diagnose.RBACDenied {
				got = append(got, "note")
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q: %+v %+v", test.name, got, test.want, verdict.Causes, verdict.Notes)
		}
	}
}

func TestRBACFindingsHaveThePlaceAndAPatchThatMendsThem(t *testing.T) {
	const elsewhere = "{kind: ServiceAccount, name: acme, namespace: cloud}"
	sound := role("ClusterRole", "acme", soundRules)
	for name, test := range map[string]struct {
		rbac, roleKind string
		line           int
	}{
		"a rule":    {rbac: allowed(readOnly, lesserRules), line: 6},
		"a subject": {rbac: sound + binding("ClusterRoleBinding", "ClusterRole", "acme", elsewhere), line: 8, roleKind: "ClusterRole"},
	} {
		found := checkRBAC(t, "", test.rbac).Causes[0]
		if found.Line != test.line || found.Fixes[0].Risk == "" {
			t.Errorf("%s: got line %d and %+v", name, found.Line, found.Fixes)
		}
		patched := string(found.Patch)
		if test.roleKind != "" {
			patched = strings.Replace(patched, "{", `{"roleRef": {"kind": "`+test.roleKind+`", "name": "acme"}, `, 1)
		}
		if again := checkRBAC(t, "", test.rbac+"---\n"+patched); len(again.Causes) > 0 {
			t.Errorf("%s: after the patch %s: %+v", name, patched, again.Causes)
		}
	}
}

func TestADriverInTheCCMsImageIsNotJudged(t *testing.T) {
	driver := workload("Deployment", "volumes", anywhere+", serviceAccountName: acme", "image: example/cloud-provider-acme:v1")
	if got := summarise(t, driver+allowed(readOnly), named("kubeadm")); strings.Contains(got, "rbac-denied") {
		t.Errorf("got %s", got)
	}
}

func TestASharedRoleGetsNoPatch(t *testing.T) {
	both := itsAccount + ", {kind: ServiceAccount, name: web, namespace: default}"
	found := checkRBAC(t, "", role("ClusterRole", "acme", readOnly)+binding("ClusterRoleBinding", "ClusterRole", "acme", both)).Causes[0]
	if found.Severity != cause.Error || len(found.Patch) > 0 {
		t.Errorf("got %+v", found)
	}
}
