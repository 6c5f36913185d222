package podrefs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
)

// Permission is one thing that a controller has to be allowed.
type Permission struct {
	Group, Resource string
	Verbs           []string
	// Namespace is empty for the whole cluster, and Name for every object.
	Namespace, Name string
}

// Rule writes the permission for a role.
func (p Permission) Rule() rbacv1.PolicyRule {
	return rbacv1.PolicyRule{
		APIGroups:     []string{p.Group},
		Resources:     []string{p.Resource},
		Verbs:         p.Verbs,
		ResourceNames: strings.Fields(p.Name),
	}
}

func (p Permission) String() string {
	return strings.TrimSpace(strings.Join(p.Verbs, ", ") + " " + p.Resource + " " + p.Name)
}

// The resources without which no node is initialised.
const (
	Nodes  = "nodes"
	Leases = "leases"
)

// AuthenticationReader lets a controller's own HTTPS port check its callers.
var AuthenticationReader = Permission{
	Resource:  "configmaps",
	Verbs:     []string{"get", "list", "watch"},
	Namespace: metav1.NamespaceSystem,
	Name:      "extension-apiserver-authentication",
}

// RequiredPermissions lists what k8s.io/cloud-provider needs to initialise a node, given a container's flags.
func RequiredPermissions(c *corev1.Container, electsByDefault bool) []Permission {
	wanted := []Permission{
		{Resource: Nodes, Verbs: []string{"get", "list", "watch", "update"}},
		{Resource: Nodes + "/status", Verbs: []string{"patch"}},
	}
	if isOn(c, "use-service-account-credentials", false) { // Each controller then has a built-in account.
		wanted = []Permission{
			{Resource: Nodes, Verbs: []string{"list", "watch"}},
			{Resource: "serviceaccounts", Verbs: []string{"get", "create"}, Namespace: metav1.NamespaceSystem},
			{Resource: "serviceaccounts/token", Verbs: []string{"create"}, Namespace: metav1.NamespaceSystem, Name: "node-controller"},
		}
	}
	if isOn(c, "leader-elect", electsByDefault) {
		namespace, _ := podflags.Value(c, "leader-elect-resource-namespace")
		wanted = append(wanted, Permission{
			Group:     "coordination.k8s.io",
			Resource:  Leases,
			Verbs:     []string{"get", "create", "update"},
			Namespace: cmp.Or(namespace, metav1.NamespaceSystem),
		})
	}
	return wanted
}

func isOn(c *corev1.Container, flag string, byDefault bool) bool {
	value, given := podflags.Value(c, flag)
	if !given {
		return byDefault
	}
	on, err := strconv.ParseBool(value)
	return on || err != nil
}

// Grants is what manifests allow an account.
type Grants struct {
	// Complete means that they bind it to a cluster role, and define every role that they bind it to.
	Complete bool
	// byNamespace has the rules for the whole cluster under "".
	byNamespace map[string][]rbacv1.PolicyRule
}

var builtInRoles = map[object.Ref][]rbacv1.PolicyRule{
	{Kind: "ClusterRole", Name: "cluster-admin"}: {
		{APIGroups: []string{"*"}, Resources: []string{"*"}, Verbs: []string{"*"}},
	},
	{Kind: "Role", Namespace: metav1.NamespaceSystem, Name: "extension-apiserver-authentication-reader"}: {
		AuthenticationReader.Rule(),
	},
}

// Grants follows the bindings of an account to their roles.
func (s Set) Grants(account object.Ref) Grants {
	g := Grants{byNamespace: map[string][]rbacv1.PolicyRule{}}
	undefined := false
	for ref, o := range s {
		var role rbacv1.RoleRef
		var subjects []rbacv1.Subject
		switch binding := o.(type) {
		case *rbacv1.ClusterRoleBinding:
			role, subjects = binding.RoleRef, binding.Subjects
		case *rbacv1.RoleBinding:
			role, subjects = binding.RoleRef, binding.Subjects
		}
		includesAccount := func(subject rbacv1.Subject) bool { return includes(subject, ref.Namespace, account) }
		if slices.ContainsFunc(subjects, includesAccount) {
			rules := s.rulesOf(role, ref.Namespace)
			g.byNamespace[ref.Namespace] = append(g.byNamespace[ref.Namespace], rules...)
			undefined = undefined || len(rules) == 0
		}
	}
	g.Complete = len(g.byNamespace[""]) > 0 && !undefined
	return g
}

func includes(subject rbacv1.Subject, bindingNamespace string, account object.Ref) bool {
	switch subject.Kind {
	case rbacv1.ServiceAccountKind:
		return subject.Name == account.Name && cmp.Or(subject.Namespace, bindingNamespace) == account.Namespace
	case rbacv1.UserKind:
		return subject.Name == "system:serviceaccount:"+account.Namespace+":"+account.Name
	}
	groups := []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + account.Namespace}
	return slices.Contains(groups, subject.Name)
}

// An aggregated role has no rules of its own, and so counts as undefined.
func (s Set) rulesOf(role rbacv1.RoleRef, namespace string) []rbacv1.PolicyRule {
	ref := object.Ref{Kind: role.Kind, Name: role.Name}
	if role.Kind == "Role" {
		ref.Namespace = namespace
	}
	switch o := s[ref].(type) {
	case *rbacv1.ClusterRole:
		return o.Rules
	case *rbacv1.Role:
		return o.Rules
	}
	return builtInRoles[ref]
}

// Lacking returns the permissions that are not fully granted, each with only its missing verbs.
func (g Grants) Lacking(wanted ...Permission) []Permission {
	return lacking(wanted, func(namespace string) []rbacv1.PolicyRule {
		return slices.Concat(g.byNamespace[""], g.byNamespace[namespace])
	})
}

// Refused is like Lacking, but ignores the names of resources, which a provider may have chosen in its code.
func (g Grants) Refused(wanted ...Permission) []Permission {
	return lacking(wanted, func(namespace string) []rbacv1.PolicyRule {
		rules := slices.Concat(g.byNamespace[""], g.byNamespace[namespace])
		for i := range rules {
			rules[i].ResourceNames = nil
		}
		return rules
	})
}

func lacking(wanted []Permission, rulesIn func(namespace string) []rbacv1.PolicyRule) []Permission {
	var left []Permission
	for _, p := range wanted {
		p.Verbs = slices.DeleteFunc(slices.Clone(p.Verbs), func(verb string) bool {
			rule := p.Rule()
			rule.Verbs = []string{verb}
			covered, _ := validation.Covers(rulesIn(p.Namespace), []rbacv1.PolicyRule{rule})
			return covered
		})
		if len(p.Verbs) > 0 {
			left = append(left, p)
		}
	}
	return left
}
