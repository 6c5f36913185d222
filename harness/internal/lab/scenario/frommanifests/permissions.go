package frommanifests

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
)

// CNIPermission is all that the stand-in CNI needs.
var CNIPermission = podrefs.Permission{Resource: podrefs.Nodes, Verbs: []string{"list", "watch"}}

// Besides initialising nodes, the stand-in CCM does all this, though the real controller may not.
var furtherPermissions = []podrefs.Permission{
	podrefs.AuthenticationReader,
	{Resource: "services", Verbs: []string{"list", "watch", "patch"}},
	{Resource: "services/status", Verbs: []string{"patch"}},
	{Resource: "events", Verbs: []string{"create", "patch"}},
}

// ControllerPermissions lists all that the stand-in CCM needs, given its flags.
func ControllerPermissions(container *corev1.Container) []podrefs.Permission {
	wanted := podrefs.RequiredPermissions(container, true)
	for i := range wanted {
		wanted[i].Name = "" // It asks for the token of each of its controllers.
	}
	return slices.Concat(wanted, furtherPermissions)
}

// AllowController grants what a CCM or a node manager lacks. If the manifests have complete RBAC for it,
// nothing is added for nodes and leases, so that a rule which is missing there makes the run fail.
func (p *Placeholders) AllowController(account object.Ref, container *corev1.Container, granted podrefs.Grants) {
	mustStayRefused := func(permission podrefs.Permission) bool {
		isEssential := strings.HasPrefix(permission.Resource, podrefs.Nodes) || permission.Resource == podrefs.Leases
		return granted.Complete && isEssential && len(granted.Refused(permission)) > 0
	}
	wanted := slices.DeleteFunc(ControllerPermissions(container), mustStayRefused)
	p.Allow(account, wanted...)
}

// Allow grants an account what it lacks of some permissions.
func (p *Placeholders) Allow(account object.Ref, wanted ...podrefs.Permission) {
	for _, permission := range wanted {
		p.Namespace(permission.Namespace)
	}
	lacking := p.Existing.Grants(account).Lacking(wanted...)
	if len(lacking) == 0 {
		return
	}

	meta := metav1.ObjectMeta{Name: fmt.Sprintf("%s:%s:%s:%d", Placeholder, account.Namespace, account.Name, len(p.Existing))}
	role := &rbacv1.ClusterRole{ObjectMeta: meta}
	var described []string
	for _, permission := range lacking {
		role.Rules = append(role.Rules, permission.Rule())
		described = append(described, permission.String())
	}
	binding := &rbacv1.ClusterRoleBinding{
		ObjectMeta: meta,
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: meta.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}},
	}
	p.add(object.Ref{Kind: "ClusterRole", Name: meta.Name}, role)
	p.add(object.Ref{Kind: "ClusterRoleBinding", Name: meta.Name}, binding)
	p.Listed = append(p.Listed, fmt.Sprintf("RBAC for %s: %s", account, strings.Join(described, "; ")))
}
