package podrefs

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Binding is a RoleBinding or a ClusterRoleBinding, with what its role allows.
type Binding struct {
	Ref, Role object.Ref
	Subjects  []rbacv1.Subject
	Rules     []rbacv1.PolicyRule
	// MayAllowMore means that the set lacks the role, or that other roles are aggregated into it.
	MayAllowMore bool
}

// Bindings lists those of the set in a fixed order.
func (s Set) Bindings() []Binding {
	var bindings []Binding
	for ref, o := range s {
		b := Binding{Ref: ref}
		var role rbacv1.RoleRef
		switch binding := o.(type) {
		case *rbacv1.ClusterRoleBinding:
			role, b.Subjects = binding.RoleRef, binding.Subjects
		case *rbacv1.RoleBinding:
			role, b.Subjects = binding.RoleRef, binding.Subjects
		default:
			continue
		}
		b.Role = object.Ref{Kind: role.Kind, Name: role.Name}
		if role.Kind == object.Role {
			b.Role.Namespace = ref.Namespace
		}
		b.Rules, b.MayAllowMore = s.rulesOf(b.Role)
		bindings = append(bindings, b)
	}
	slices.SortFunc(bindings, func(a, b Binding) int { return cmp.Compare(a.Ref.String(), b.Ref.String()) })
	return bindings
}

func (s Set) rulesOf(ref object.Ref) (rules []rbacv1.PolicyRule, mayAllowMore bool) {
	switch role := s[ref].(type) {
	case *rbacv1.Role:
		return role.Rules, false
	case *rbacv1.ClusterRole:
		if role.AggregationRule == nil {
			return role.Rules, false
		}
		return slices.Concat(role.Rules, s.aggregated(role.AggregationRule.ClusterRoleSelectors)), true
	}
	rules, isBuiltIn := builtInRoles[ref]
	return slices.Concat(rules, s.aggregated(builtInAggregates[ref])), !isBuiltIn
}

// aggregated returns the rules of the cluster roles that any of the selectors picks.
func (s Set) aggregated(selectors []metav1.LabelSelector) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for i := range selectors {
		selector, err := metav1.LabelSelectorAsSelector(&selectors[i])
		if err != nil {
			continue
		}
		for _, o := range s {
			if role, isRole := o.(*rbacv1.ClusterRole); isRole && selector.Matches(labels.Set(role.Labels)) {
				rules = append(rules, role.Rules...)
			}
		}
	}
	return rules
}

// Names reports whether a subject is the account itself, and not one of its groups.
func (b Binding) Names(account object.Ref) bool {
	return slices.ContainsFunc(b.Subjects, func(subject rbacv1.Subject) bool { return b.isAccount(subject, account) })
}

// IsOnlyFor reports whether the account is its only subject.
func (b Binding) IsOnlyFor(account object.Ref) bool { return len(b.Subjects) == 1 && b.Names(account) }

func (b Binding) isAccount(subject rbacv1.Subject, account object.Ref) bool {
	if subject.Kind == rbacv1.UserKind {
		return subject.Name == UserName(account)
	}
	return subject.Kind == rbacv1.ServiceAccountKind && b.accountOf(subject) == account
}

func (b Binding) accountOf(subject rbacv1.Subject) object.Ref {
	return object.Ref{Kind: object.ServiceAccount, Namespace: cmp.Or(subject.Namespace, b.Ref.Namespace), Name: subject.Name}
}

func (b Binding) includes(account object.Ref) bool {
	groups := []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + account.Namespace}
	isItsGroup := func(subject rbacv1.Subject) bool {
		return subject.Kind == rbacv1.GroupKind && slices.Contains(groups, subject.Name)
	}
	return b.Names(account) || slices.ContainsFunc(b.Subjects, isItsGroup)
}

// ReachesInto reports whether the binding holds in a namespace. The empty one stands for the whole cluster.
func (b Binding) ReachesInto(namespace string) bool {
	return b.Ref.Namespace == "" || b.Ref.Namespace == namespace
}

// Mentions reports whether its role has a rule for one of some resources.
func (b Binding) Mentions(resources ...string) bool {
	isWanted := func(resource string) bool {
		return resource == rbacv1.ResourceAll || slices.Contains(resources, resource)
	}
	return slices.ContainsFunc(b.Rules, func(rule rbacv1.PolicyRule) bool {
		isBuiltInGroup := func(group string) bool { return group == "" || group == coordination || group == rbacv1.APIGroupAll }
		return slices.ContainsFunc(rule.APIGroups, isBuiltInGroup) && slices.ContainsFunc(rule.Resources, isWanted)
	})
}

// UserName is what the API server calls an account.
func UserName(account object.Ref) string {
	return "system:serviceaccount:" + account.Namespace + ":" + account.Name
}

// Subject names an account in a binding.
func Subject(account object.Ref) rbacv1.Subject {
	return rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}
}
