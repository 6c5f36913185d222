package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// roleFindings reports unmet needs, with one finding for each role that ought to have them.
func (r shippedRBAC) roleFindings(unmet []podrefs.Need) []*finding {
	slices.SortStableFunc(unmet, func(a, b podrefs.Need) int { return cmp.Compare(b.Harm, a.Harm) })
	var found []*finding
	for len(unmet) > 0 {
		binding := r.bindingFor(unmet[0])
		isForIt := func(need podrefs.Need) bool { return r.bindingFor(need).Ref == binding.Ref }
		found = append(found, r.roleFinding(binding, lists.Filter(unmet, isForIt)))
		unmet = slices.DeleteFunc(unmet, isForIt)
	}
	return found
}

// bindingFor picks the binding whose role is the best place for a need: the account's own Role in that namespace, or else its main role.
func (r shippedRBAC) bindingFor(need podrefs.Need) podrefs.Binding {
	for _, b := range r.grants.Bindings {
		if b.Role.Kind == object.Role && b.Role.Namespace == need.Namespace && r.isOwnRole(b) {
			return b
		}
	}
	merit := func(b podrefs.Binding) int {
		merit := 0
		for _, has := range []bool{b.ReachesInto(need.Namespace), r.isOwnRole(b), b.Mentions(podrefs.Nodes)} {
			merit *= 2
			if has {
				merit++
			}
		}
		return merit
	}
	main := lists.Filter(r.grants.Bindings, r.isMainBinding)
	return slices.MaxFunc(main, func(a, b podrefs.Binding) int { return cmp.Compare(merit(a), merit(b)) })
}

// isOwnRole reports whether the files have a binding's role, and give it to this account alone.
func (r shippedRBAC) isOwnRole(b podrefs.Binding) bool {
	isShared := slices.ContainsFunc(r.install.manifests.Bindings(), func(other podrefs.Binding) bool {
		return other.Role == b.Role && !other.IsOnlyFor(r.account)
	})
	return r.install.manifests[b.Role] != nil && !isShared
}

// roleFinding takes needs with the worst first.
func (r shippedRBAC) roleFinding(b podrefs.Binding, needs []podrefs.Need) *finding {
	worst := needs[0]
	lacking := describeNeeds(needs)
	f := &finding{
		summary: fmt.Sprintf("%s may not %s, so %s", r.account, describeNeeds(needs[:1]), worst.Without),
		facts:   fact(b.Ref.String(), "binds it to %s, and none of its roles lets it %s", b.Role, lacking),
		detail:  cause.Detail{Resource: worst.Resource, FieldIn: b.Ref, Field: object.Field{"roleRef"}},
		warning: worst.Harm != podrefs.Blocks,
		likely:  worst.Harm != podrefs.Blocks,
		fixes:   []cause.Fix{manual("Bind it to a role of its own that allows: " + lacking)},
	}
	switch {
	case slices.ContainsFunc(needs, func(need podrefs.Need) bool { return !b.ReachesInto(need.Namespace) }):
		f.detail.Field = object.Field{"kind"}
		f.fixes = []cause.Fix{manual("Bind it to a ClusterRole with a ClusterRoleBinding: a RoleBinding holds in one namespace only")}
	case r.isOwnRole(b):
		f.detail.FieldIn = b.Role
		f.detail.Field = object.Field{"rules"}
		rules := slices.Concat(b.Rules, podrefs.Rules(podrefs.Permissions(needs)))
		f.patch = r.patchOf(b.Role, rbacv1.SchemeGroupVersion.String(), "rules", rules)
		summary := fmt.Sprintf("Add to %s: %s", b.Role, lacking)
		f.fixes = []cause.Fix{{ID: cause.GrantPermissions, Summary: summary, Risk: widensRights(r.account)}}
	}
	return f
}

// outdatedFinding reports RBAC that the account seems to rely on, and that no cluster installs any more. It may be nil.
func (r shippedRBAC) outdatedFinding(unmet []podrefs.Need) *finding {
	if !slices.ContainsFunc(unmet, concernsNodes) {
		return nil
	}
	for _, o := range r.install.Objects {
		kind := o.GetObjectKind().GroupVersionKind()
		meta, isNamed := o.(metav1.Object)
		if !isNamed || kind.Group != rbacv1.GroupName || kind.GroupVersion() == rbacv1.SchemeGroupVersion {
			continue
		}
		ref := object.RefOf(kind.Kind, meta)
		return &finding{
			summary: fmt.Sprintf("%s is not installed, because Kubernetes has removed %s", ref, kind.GroupVersion()),
			facts:   fact(r.account.String(), "may not %s", describeNeeds(lists.Filter(unmet, concernsNodes))),
			fixes:   []cause.Fix{manual("Write apiVersion: " + rbacv1.SchemeGroupVersion.String() + " in each role and binding")},
			detail:  cause.Detail{FieldIn: ref, Field: object.Field{"apiVersion"}},
			warning: true,
		}
	}
	return nil
}

// strays returns the shipped bindings that seem to be the account's, and name one that no workload in the files runs as.
func (r shippedRBAC) strays(unmet []podrefs.Need) []podrefs.Stray {
	lacking := podrefs.Permissions(lists.Filter(unmet, concernsNodes))
	all := r.install.manifests.Strays(r.w.Ref, r.account, lacking)
	unused := lists.Filter(all, func(stray podrefs.Stray) bool { return !r.isInUse(stray.Named) })
	evident := lists.Filter(unused, func(stray podrefs.Stray) bool { return stray.IsPlain })

	// An account with no role at all was probably meant to have the one for nodes, whatever its name.
	isForNodes := func(stray podrefs.Stray) bool { return stray.Mentions(podrefs.Nodes) }
	hasRole := slices.ContainsFunc(r.grants.Bindings, r.isMainBinding) || slices.ContainsFunc(evident, isForNodes)
	if i := slices.IndexFunc(unused, isForNodes); i >= 0 && !hasRole {
		return append(evident, unused[i])
	}
	return evident
}

func (r shippedRBAC) isInUse(account object.Ref) bool {
	return slices.ContainsFunc(r.Workloads, func(w *workload) bool {
		return w.Spec != nil && podrefs.Account(w.Ref.Namespace, w.Spec) == account
	})
}

func (r shippedRBAC) strayFinding(stray podrefs.Stray) *finding {
	f := &finding{
		summary: fmt.Sprintf("it runs as %s, but %s names %s", r.account, stray.Ref, stray.Named),
		facts:   fact(stray.Ref.String(), "gives %s to %s, which no workload in these files runs as", stray.Role, stray.Named),
		detail:  cause.Detail{FieldIn: stray.Ref, Field: object.Field{"subjects", stray.Index}},
		warning: true,
		fixes:   []cause.Fix{manual("Make the binding's subject agree with the pod's serviceAccountName and namespace")},
	}
	// If the files have the other account, or lack this one, it may as well be the pod that is wrong.
	isBindingWrong := r.install.manifests[stray.Named] == nil && r.install.manifests[r.account] != nil
	if stray.IsPlain && isBindingWrong {
		f.patch = r.patchOf(stray.Ref, rbacv1.SchemeGroupVersion.String(), "subjects", stray.Corrected(r.account))
		summary := fmt.Sprintf("Name %s in %s", r.account, stray.Ref)
		f.fixes = []cause.Fix{{ID: cause.CorrectBinding, Summary: summary, Risk: widensRights(r.account)}}
	}
	return f
}
