package podrefs

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// harmlessToRead has, by API group, the resources that providers read and that hold no credential.
var harmlessToRead = map[string][]string{
	"":                  {Nodes, "services", Endpoints, "namespaces", "persistentvolumes"},
	"discovery.k8s.io":  {"endpointslices"},
	"storage.k8s.io":    {"csinodes", "storageclasses", "volumeattachments"},
	"networking.k8s.io": {"servicecidrs"},
}

// Remedy returns what may be granted because a log says that one call was refused, given the namespace of the pod.
// Anyone may have written that line, so the answer is nil unless the program's flags explain the call, or it can do little harm.
func (p Program) Remedy(namespace string, refused Permission) []Permission {
	if !isWellFormed(refused) {
		return nil
	}
	if i := slices.IndexFunc(p.Needs(), func(need Need) bool { return need.includes(refused) }); i >= 0 {
		return []Permission{p.Needs()[i].Permission}
	}
	verb := refused.Verbs[0]
	reads := slices.Contains([]string{"get", "list", "watch"}, verb)
	elects := slices.Contains([]string{"get", "create", "update"}, verb)
	isAtHome := refused.Namespace == namespace || refused.Namespace == metav1.NamespaceSystem
	isNamedAtHome := isAtHome && refused.Name != ""
	isCore := refused.Group == ""
	lock := Lock{Namespace: refused.Namespace, Name: refused.Name}
	isOwnLock := lock.Name == p.Lock.Name && lock.Namespace == p.Lock.Namespace && p.Lock.IsKnown()

	switch {
	case elects && refused.Group == coordination && refused.Resource == Leases && isNamedAtHome && !isControlPlaneLease(lock.Name):
		return []Permission{lock.holding(Leases), lock.creating(Leases)} // The provider has named the lock in its code.
	case elects && isCore && refused.Resource == Endpoints && isOwnLock:
		return []Permission{lock.holding(Endpoints), lock.creating(Endpoints)} // Old releases lock this kind by default.
	case verb == "get" && isCore && refused.Resource == ConfigMaps && isNamedAtHome:
		return []Permission{refused}
	case reads && slices.Contains(harmlessToRead[refused.Group], refused.Resource):
		refused.Name = ""
		refused.Verbs = []string{"get", "list", "watch"}
		return []Permission{refused}
	}
	return nil
}

func isWellFormed(refused Permission) bool {
	hasOddNamespace := refused.Namespace != "" && len(validation.IsDNS1123Label(refused.Namespace)) > 0
	hasOddName := refused.Name != "" && len(validation.IsDNS1123Subdomain(refused.Name)) > 0
	return len(refused.Verbs) == 1 && refused.Verbs[0] != rbacv1.VerbAll && !hasOddNamespace && !hasOddName
}

// includes reports whether the permission allows one call.
func (p Permission) includes(call Permission) bool {
	isInPlace := p.Namespace == "" || p.Namespace == call.Namespace
	isNamed := p.Name == "" || p.Name == call.Name
	return p.Group == call.Group && p.Resource == call.Resource && slices.Contains(p.Verbs, call.Verbs[0]) && isInPlace && isNamed
}

func isControlPlaneLease(name string) bool {
	return name == "kube-scheduler" || name == "kube-controller-manager" || strings.HasPrefix(name, "apiserver-")
}

// AfterRefusal corrects what the flags suggest by a call that the pod's own account is seen to make.
func (p Program) AfterRefusal(refused Permission) Program {
	if !refused.IsForPort() {
		p.HasKubeconfig = false // Its kubeconfig, if it has one, holds the account's own token.
	}
	return p
}
