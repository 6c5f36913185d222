package podrefs

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Grants is what a set of objects allows an account.
type Grants struct {
	// Complete means that they bind it to a cluster role, and define every role that they bind it to.
	Complete bool
	// Bindings are those that include the account.
	Bindings []Binding
}

// Grants follows the bindings of an account to their roles.
func (s Set) Grants(account object.Ref) Grants {
	bindings := slices.DeleteFunc(s.Bindings(), func(b Binding) bool { return !b.includes(account) })
	hasClusterRole := slices.ContainsFunc(bindings, func(b Binding) bool { return b.ReachesInto("") && len(b.Rules) > 0 })
	hasUnknownRole := slices.ContainsFunc(bindings, func(b Binding) bool { return b.MayAllowMore })
	return Grants{Complete: hasClusterRole && !hasUnknownRole, Bindings: bindings}
}

// Allows reports whether a permission is fully granted.
func (g Grants) Allows(p Permission) bool { return len(g.Lacking(p)) == 0 }

// MayAllowMore reports whether a role with unknown rules holds in a namespace.
func (g Grants) MayAllowMore(namespace string) bool {
	return slices.ContainsFunc(g.Bindings, func(b Binding) bool { return b.MayAllowMore && b.ReachesInto(namespace) })
}

// Unmet returns the needs that are not fully granted, each with only its missing verbs.
func (g Grants) Unmet(needs []Need) []Need {
	var unmet []Need
	for _, need := range needs {
		for _, lacking := range g.Lacking(need.Permission) {
			need.Permission = lacking
			unmet = append(unmet, need)
		}
	}
	return unmet
}

// Lacking returns the permissions that are not fully granted, each with only its missing verbs.
func (g Grants) Lacking(wanted ...Permission) []Permission { return lacking(wanted, g.rulesIn) }

// Refused is like Lacking, but ignores the names of resources, which a provider may have chosen in its code.
func (g Grants) Refused(wanted ...Permission) []Permission {
	return lacking(wanted, func(namespace string) []rbacv1.PolicyRule {
		rules := g.rulesIn(namespace)
		for i := range rules {
			rules[i].ResourceNames = nil
		}
		return rules
	})
}

func (g Grants) rulesIn(namespace string) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, b := range g.Bindings {
		if b.ReachesInto(namespace) {
			rules = append(rules, b.Rules...)
		}
	}
	return rules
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
