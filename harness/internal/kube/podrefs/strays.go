package podrefs

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Stray is a binding that has something that an account lacks, and gives it to another account.
type Stray struct {
	Binding
	// Named is that other account, and Index its place among the subjects.
	Named object.Ref
	Index int
	// IsPlain means that the names show that the binding was meant for the workload.
	IsPlain bool
}

// Strays finds the bindings that would give a workload's account some of what it lacks, if they named it.
// Those of Kubernetes' own controllers, which name accounts of their own by design, are left out.
func (s Set) Strays(workload, account object.Ref, lacking []Permission) []Stray {
	var strays []Stray
	for _, b := range s.Bindings() {
		isOfKubernetes := strings.HasPrefix(b.Ref.Name, "system:controller:") || strings.HasPrefix(b.Ref.Name, "system::")
		if b.includes(account) || isOfKubernetes || !slices.ContainsFunc(lacking, b.Allows) {
			continue
		}
		var candidates []Stray
		for i, subject := range b.Subjects {
			if subject.Kind == rbacv1.ServiceAccountKind {
				named := b.accountOf(subject)
				candidates = append(candidates, Stray{Binding: b, Named: named, Index: i, IsPlain: b.wasMeantFor(workload, account, named)})
			}
		}
		if len(candidates) > 0 {
			firstPlain := slices.IndexFunc(candidates, func(stray Stray) bool { return stray.IsPlain })
			strays = append(strays, candidates[max(0, firstPlain)])
		}
	}
	return strays
}

// Allows reports whether the binding alone grants a permission to its subjects.
func (b Binding) Allows(p Permission) bool { return Grants{Bindings: []Binding{b}}.Allows(p) }

// AllowsEveryResource reports whether its role has a wildcard for resources, as cluster-admin has.
func (b Binding) AllowsEveryResource() bool {
	return slices.ContainsFunc(b.Rules, func(rule rbacv1.PolicyRule) bool { return slices.Contains(rule.Resources, rbacv1.ResourceAll) })
}

func (b Binding) wasMeantFor(workload, account, named object.Ref) bool {
	const shortestWithTypo, typos = 8, 2
	ownNames := []string{workload.Name}
	if account.Name != "default" {
		ownNames = append(ownNames, account.Name)
	}
	isOwn := func(name string) bool { return slices.Contains(ownNames, name) }
	isMisspelt := len(account.Name) >= shortestWithTypo && levenshtein.ComputeDistance(named.Name, account.Name) <= typos
	isNamedAfterIt := len(b.Subjects) == 1 && slices.ContainsFunc(strings.Split(b.Ref.Name, ":"), isOwn)
	return isOwn(named.Name) || (isMisspelt && named.Namespace == account.Namespace) || isNamedAfterIt
}

// Corrected returns the subjects with the account in the place of the other one.
func (s Stray) Corrected(account object.Ref) []rbacv1.Subject {
	subjects := slices.Clone(s.Subjects)
	subjects[s.Index] = Subject(account)
	return subjects
}
