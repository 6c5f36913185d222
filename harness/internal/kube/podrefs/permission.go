package podrefs

import (
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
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
	rule := rbacv1.PolicyRule{APIGroups: []string{p.Group}, Resources: []string{p.Resource}, Verbs: p.Verbs}
	if p.Name != "" {
		rule.ResourceNames = []string{p.Name}
	}
	return rule
}

func (p Permission) String() string {
	return strings.TrimSpace(strings.Join(p.Verbs, ", ") + " " + p.Resource + " " + p.Name)
}

// Describe lists permissions, each with its namespace.
func Describe(permissions []Permission) string {
	var parts []string
	for _, p := range Merge(permissions) {
		part := p.String()
		if p.Namespace != "" {
			part += " in " + p.Namespace
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

var verbOrder = []string{"get", "list", "watch", "create", "update", "patch", "delete"}

// Merge joins the verbs of the permissions that are about the same objects.
func Merge(permissions []Permission) []Permission {
	var merged []Permission
	for _, p := range permissions {
		i := slices.IndexFunc(merged, p.hasSameObjects)
		if i < 0 {
			i = len(merged)
			merged = append(merged, p)
		}
		verbs := slices.Concat(merged[i].Verbs, p.Verbs)
		slices.SortFunc(verbs, func(a, b string) int { return cmp.Compare(slices.Index(verbOrder, a), slices.Index(verbOrder, b)) })
		merged[i].Verbs = slices.Compact(verbs)
	}
	return merged
}

func (p Permission) hasSameObjects(other Permission) bool {
	return p.Group == other.Group && p.Resource == other.Resource && p.Namespace == other.Namespace && p.Name == other.Name
}

// Rules writes permissions for one role.
func Rules(permissions []Permission) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, p := range Merge(permissions) {
		rules = append(rules, p.Rule())
	}
	return rules
}
