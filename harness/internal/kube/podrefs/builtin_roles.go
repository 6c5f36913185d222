package podrefs

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// builtInRoles has, of some roles that every cluster has, the rules that bear on a CCM's needs. Any other role counts as unknown.
var builtInRoles = map[object.Ref][]rbacv1.PolicyRule{
	clusterRole("cluster-admin"): {rule("*", "*", "*")},
	clusterRole("admin"):         editorRules,
	clusterRole("edit"):          editorRules,
	clusterRole("view"):          {viewerRule},
	clusterRole("system:auth-delegator"): {
		rule("authentication.k8s.io", "tokenreviews", "create"),
		rule("authorization.k8s.io", "subjectaccessreviews", "create"),
	},
	clusterRole("system:controller:node-controller"): {
		rule("", "nodes", "get list watch update patch delete"), // Older releases lack watch.
		rule("", "nodes/status", "update patch"),
		eventsRule,
	},
	clusterRole("system:controller:route-controller"): {
		rule("", "nodes", "list watch"),
		rule("", "nodes/status", "patch"),
		eventsRule,
	},
	clusterRole("system:controller:service-controller"): {
		rule("", "nodes", "list watch"),
		rule("", "services", "get list watch"),
		rule("", "services/status", "update patch"),
		eventsRule,
	},
	{Kind: object.Role, Namespace: metav1.NamespaceSystem, Name: AuthenticationReaderRole}: {
		AuthenticationReader.Rule(),
	},
}

var (
	eventsRule  = rule("", "events", "create update patch")
	viewerRule  = rule("", "configmaps endpoints serviceaccounts services services/status", "get list watch")
	editorRules = []rbacv1.PolicyRule{
		viewerRule,
		rule("", "configmaps events secrets serviceaccounts services", "get list watch create update patch delete"),
		rule("", Tokens, "create"),
		rule(coordination, Leases, "get list watch create update patch delete"),
	}
)

// builtInAggregates has the labels by which other roles add to a built-in one.
var builtInAggregates = map[object.Ref][]metav1.LabelSelector{
	clusterRole("admin"): {aggregateTo("admin"), aggregateTo("edit"), aggregateTo("view")},
	clusterRole("edit"):  {aggregateTo("edit"), aggregateTo("view")},
	clusterRole("view"):  {aggregateTo("view")},
}

func aggregateTo(role string) metav1.LabelSelector {
	return metav1.LabelSelector{MatchLabels: map[string]string{rbacv1.GroupName + "/aggregate-to-" + role: "true"}}
}

func clusterRole(name string) object.Ref { return object.Ref{Kind: object.ClusterRole, Name: name} }

func rule(group, resources, verbs string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: strings.Fields(resources), Verbs: strings.Fields(verbs)}
}
