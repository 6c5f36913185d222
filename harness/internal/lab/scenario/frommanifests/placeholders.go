package frommanifests

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
)

// Placeholder is the value of every made-up key. The stand-in CCM passes over a flag that has it.
const Placeholder = "placeholder"

// Placeholders makes up what manifests leave to the installer.
type Placeholders struct {
	// Held has the manifests' objects, and gains those that are made up.
	Held podrefs.Set

	Objects []runtime.Object
	// Listed describes each for a person.
	Listed []string
}

// Fill makes up an absent object. One that the manifests do hold gets keys only if it has none.
func (p *Placeholders) Fill(gap podrefs.Gap) {
	ref := gap.Object
	if gap.Contradicted && !slices.Contains(p.Objects, p.Held[ref]) {
		return
	}
	meta := metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}
	if p.Held[ref] == nil {
		p.add(ref, map[string]runtime.Object{
			object.Namespace: &corev1.Namespace{ObjectMeta: meta}, object.ServiceAccount: &corev1.ServiceAccount{ObjectMeta: meta},
			object.Secret: &corev1.Secret{ObjectMeta: meta}, object.ConfigMap: &corev1.ConfigMap{ObjectMeta: meta},
			object.PriorityClass: &schedulingv1.PriorityClass{ObjectMeta: meta},
		}[ref.Kind])
	}
	switch o := p.Held[ref].(type) {
	case *corev1.Secret:
		o.StringData = withKeys(o.StringData, gap.Keys)
	case *corev1.ConfigMap:
		o.Data = withKeys(o.Data, gap.Keys)
	}
	p.Listed = append(p.Listed, strings.TrimSuffix(ref.String()+": "+strings.Join(gap.Keys, ", "), ": "))
}

// Namespace makes one up, unless it is built in or held.
func (p *Placeholders) Namespace(name string) {
	ref := object.Ref{Kind: object.Namespace, Name: name}
	if len(validation.IsDNS1123Label(name)) == 0 && !podrefs.IsBuiltInNamespace(name) && p.Held[ref] == nil {
		p.Fill(podrefs.Gap{Object: ref})
	}
}

func withKeys(data map[string]string, keys []string) map[string]string {
	if data == nil {
		data = map[string]string{}
	}
	for _, key := range keys {
		data[key] = Placeholder
	}
	return data
}

func (p *Placeholders) add(ref object.Ref, o runtime.Object) {
	p.Held[ref], p.Objects = o, append(p.Objects, o)
}

// Besides initialising nodes, the stand-in does all this, though the real controller may not.
var standInsOwn = []podrefs.Permission{
	podrefs.AuthenticationReader,
	{Resource: "services", Verbs: []string{"list", "watch", "patch"}},
	{Resource: "services/status", Verbs: []string{"patch"}},
	{Resource: "events", Verbs: []string{"create", "patch"}},
}

// AllowController grants what a CCM or a node manager lacks. Where the manifests have RBAC of their own for
// it, they alone answer for nodes and leases, so that a rule which was dropped there shows.
func (p *Placeholders) AllowController(account object.Ref, c *corev1.Container, own podrefs.Grants) {
	p.Allow(account, slices.DeleteFunc(ControllerPermissions(c), func(permission podrefs.Permission) bool {
		decisive := strings.HasPrefix(permission.Resource, podrefs.Nodes) || permission.Resource == podrefs.Leases
		return own.Complete && decisive && len(own.Refused(permission)) > 0
	})...)
}

// ControllerPermissions lists all that the stand-in CCM needs, given its flags.
func ControllerPermissions(c *corev1.Container) []podrefs.Permission {
	wanted := podrefs.ToInitialise(c, true)
	for i := range wanted {
		wanted[i].Name = "" // It asks for the token of each of its controllers.
	}
	return slices.Concat(wanted, standInsOwn)
}

// Allow grants an account what it lacks of some permissions.
func (p *Placeholders) Allow(account object.Ref, wanted ...podrefs.Permission) {
	for _, permission := range wanted {
		p.Namespace(permission.Namespace)
	}
	lacking := p.Held.Grants(account).Lacking(wanted...)
	if len(lacking) == 0 {
		return
	}
	meta := metav1.ObjectMeta{Name: fmt.Sprintf("%s:%s:%s:%d", Placeholder, account.Namespace, account.Name, len(p.Held))}
	role := &rbacv1.ClusterRole{ObjectMeta: meta}
	described := make([]string, len(lacking))
	for i, permission := range lacking {
		role.Rules, described[i] = append(role.Rules, permission.Rule()), permission.String()
	}
	p.add(object.Ref{Kind: "ClusterRole", Name: meta.Name}, role)
	p.add(object.Ref{Kind: "ClusterRoleBinding", Name: meta.Name}, &rbacv1.ClusterRoleBinding{
		ObjectMeta: meta, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: meta.Name},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}},
	})
	p.Listed = append(p.Listed, fmt.Sprintf("RBAC for %s: %s", account, strings.Join(described, "; ")))
}
