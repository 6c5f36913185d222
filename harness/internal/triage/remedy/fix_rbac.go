package remedy

import (
	"context"
	"fmt"
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
)

// grantPermissions creates a role and a binding for the cluster, and for each namespace, where the account lacks something.
func grantPermissions(ctx context.Context, e *edit) error {
	rights, err := e.readRights(ctx)
	if err != nil {
		return err
	}
	byNamespace := map[string][]podrefs.Permission{}
	for _, p := range rights.lacking {
		byNamespace[p.Namespace] = append(byNamespace[p.Namespace], p)
	}
	name := rights.freeName()
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		for _, o := range roleAndBinding(namespace, name, rights.account, byNamespace[namespace]) {
			if err := e.change(nil, o); err != nil {
				return err
			}
		}
	}
	e.summary = fmt.Sprintf("Let %s %s", rights.account, podrefs.Describe(rights.lacking))
	e.restartAfterGrant()
	return nil
}

// restartAfterGrant spares a pod that waits for its lock, which asks again within seconds. After any other refusal,
// even a Ready pod backs off: for up to a minute to list objects, and for up to a quarter of an hour to update a node.
func (e *edit) restartAfterGrant() {
	e.restartsReadyPods = e.cause.Detail.Refused.Resource != podrefs.Leases
}

// accountRights is a cluster's RBAC, and what it withholds from a workload's account.
type accountRights struct {
	objects podrefs.Set
	account object.Ref
	lacking []podrefs.Permission
}

func (e *edit) readRights(ctx context.Context) (accountRights, error) {
	if e.client == nil {
		return accountRights{}, errNeedsCluster
	}
	var objects []runtime.Object
	for _, list := range []client.ObjectList{
		&rbacv1.ClusterRoleList{}, &rbacv1.ClusterRoleBindingList{}, &rbacv1.RoleList{}, &rbacv1.RoleBindingList{},
	} {
		if err := e.client.Objects.List(ctx, list); err != nil {
			return accountRights{}, fmt.Errorf("it has to list roles and bindings, to see what the account lacks: %w", err)
		}
		items, err := meta.ExtractList(list)
		if err != nil {
			return accountRights{}, err
		}
		objects = append(objects, items...)
	}
	rights := accountRights{objects: podrefs.NewSet(objects), account: podrefs.Account(e.cause.Object.Namespace, e.spec)}
	grants := rights.objects.Grants(rights.account)
	refused := e.cause.Detail.Refused
	if grants.Allows(refused) {
		return rights, fmt.Errorf("RBAC now lets %s %s, so the log is out of date, or something else refuses it", rights.account, refused)
	}
	rights.lacking = grants.Lacking(e.cause.Detail.Wanted...)
	return rights, nil
}

// freeName is one that no role or binding has. Nor does a binding refer to it, whose subjects would get the new role too.
func (r accountRights) freeName() string {
	taken := map[string]bool{}
	for ref := range r.objects {
		taken[ref.Name] = true
	}
	for _, binding := range r.objects.Bindings() {
		taken[binding.Role.Name] = true
	}
	first := "repro:" + r.account.Namespace + ":" + r.account.Name
	name := first
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s:%d", first, n)
	}
	return name
}

func roleAndBinding(namespace, name string, account object.Ref, permissions []podrefs.Permission) []client.Object {
	metadata := metav1.ObjectMeta{Namespace: namespace, Name: name}
	rules := podrefs.Rules(permissions)
	subjects := []rbacv1.Subject{podrefs.Subject(account)}
	role := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: object.ClusterRole, Name: name}
	if namespace == "" {
		return []client.Object{
			&rbacv1.ClusterRole{ObjectMeta: metadata, Rules: rules},
			&rbacv1.ClusterRoleBinding{ObjectMeta: metadata, RoleRef: role, Subjects: subjects},
		}
	}
	role.Kind = object.Role
	return []client.Object{
		&rbacv1.Role{ObjectMeta: metadata, Rules: rules},
		&rbacv1.RoleBinding{ObjectMeta: metadata, RoleRef: role, Subjects: subjects},
	}
}
