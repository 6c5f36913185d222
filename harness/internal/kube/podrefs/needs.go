package podrefs

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The resources that the harness treats specially.
const (
	Nodes      = "nodes"
	Leases     = "leases"
	Endpoints  = "endpoints"
	ConfigMaps = "configmaps"
	Tokens     = "serviceaccounts/token"
)

const coordination = "coordination.k8s.io"

// AuthenticationReader lets a controller's own HTTPS port check its callers.
var AuthenticationReader = Permission{
	Resource:  ConfigMaps,
	Verbs:     []string{"get", "list", "watch"},
	Namespace: metav1.NamespaceSystem,
	Name:      "extension-apiserver-authentication",
}

// AuthenticationReaderRole is the built-in Role in kube-system that has that permission.
const AuthenticationReaderRole = "extension-apiserver-authentication-reader"

// IsForPort reports whether it is the HTTPS port that uses a permission, and no controller.
func (p Permission) IsForPort() bool {
	return p.Name == AuthenticationReader.Name || strings.HasSuffix(p.Resource, "reviews")
}

// Harm is what comes of a missing permission.
type Harm int

// The degrees of harm, the least first.
const (
	// Spoils means that nodes are initialised, and that something else fails.
	Spoils Harm = iota
	// Endangers means that nodes are initialised late or in part, or that it depends on the program's release or the cluster.
	Endangers
	// Blocks means that no node is initialised.
	Blocks
)

// Need is a permission that a program uses.
type Need struct {
	Permission
	Harm Harm
	// Without says what happens if it is missing.
	Without string
}

// Permissions returns those of some needs.
func Permissions(needs []Need) []Permission {
	permissions := make([]Permission, len(needs))
	for i, need := range needs {
		permissions[i] = need.Permission
	}
	return permissions
}

// Needs lists what the pod's own account has to be allowed. It follows k8s.io/cloud-provider v0.37: its command in app and options,
// its controllers, and the client builder of k8s.io/controller-manager. The informers act as the program, whoever the controllers are.
func (p Program) Needs() []Need {
	isOwn := !p.HasKubeconfig
	informs := func(controller bool) bool { return isOwn && controller }
	acts := func(controller bool) bool { return isOwn && controller && !p.hasAccounts }
	borrows := func(controller bool) bool { return isOwn && controller && p.hasAccounts }
	locksOn := func(kind string) bool { return isOwn && p.Lock.IsKnown() && strings.Contains(p.Lock.Kind, kind) }
	besideNodes := p.lifecycle || p.service || p.route
	anyController := p.node || besideNodes
	lookup := AuthenticationReader

	var needs []Need
	for _, row := range []struct {
		applies bool
		Need
	}{
		{informs(p.node), Need{everywhere(Nodes, "list"), Blocks, "it sees no node"}},
		{informs(p.node), Need{everywhere(Nodes, "watch"), Endangers, "it sees a new node late"}},
		{acts(p.node), Need{everywhere(Nodes, "update"), Blocks, "it cannot remove the taint"}},
		{acts(p.node), Need{everywhere(Nodes, "get"), Endangers, "older releases cannot initialise a node"}},
		{acts(p.node), Need{everywhere("nodes/status", "patch"), Endangers, "nodes get no addresses"}},
		{acts(p.node), Need{everywhere(Nodes, "patch"), Spoils, "labels are not kept up to date"}},

		{informs(besideNodes && !p.node), Need{everywhere(Nodes, "list", "watch"), Spoils, "its controllers see no node"}},
		{acts(p.lifecycle), Need{everywhere(Nodes, "get", "patch"), Spoils, "a node that is shut down is not tainted"}},
		{acts(p.lifecycle), Need{everywhere(Nodes, "delete"), Spoils, "a node outlives its instance"}},
		{informs(p.service), Need{everywhere("services", "list", "watch"), Spoils, "load balancers, if it has any, fail"}},
		{acts(p.service), Need{everywhere("services/status", "patch"), Spoils, "load balancers, if it has any, fail"}},
		{acts(p.route), Need{everywhere("nodes/status", "patch"), Spoils, "routes, if it has any, are not reported"}},
		{isOwn && anyController, Need{everywhere("events", "create", "patch"), Spoils, "events are lost"}},

		{borrows(anyController), Need{inSystem("serviceaccounts", "", "get"), Blocks, "it exits as its controllers start"}},
		{borrows(anyController), Need{inSystem("serviceaccounts", "", "create"), Endangers, "it exits if a controller has no account"}},
		{borrows(p.node), Need{tokenOf("node-controller"), Blocks, "the node controller has no credentials"}},
		{borrows(p.lifecycle && !p.node), Need{tokenOf("node-controller"), Spoils, "a node outlives its instance"}},
		{borrows(p.service), Need{tokenOf("service-controller"), Spoils, "load balancers, if it has any, fail"}},
		{borrows(p.route), Need{tokenOf("route-controller"), Spoils, "routes, if it has any, are not reported"}},

		{locksOn(Leases), Need{p.Lock.holding(Leases), Blocks, neverLeads}},
		{locksOn(Leases), Need{p.Lock.creating(Leases), Blocks, neverLeads}},
		{locksOn(Endpoints), Need{p.Lock.holding(Endpoints), Blocks, neverLeads}},
		{locksOn(Endpoints), Need{p.Lock.creating(Endpoints), Blocks, neverLeads}},
		{locksOn(ConfigMaps), Need{p.Lock.holding(ConfigMaps), Blocks, neverLeads}},
		{locksOn(ConfigMaps), Need{p.Lock.creating(ConfigMaps), Blocks, neverLeads}},

		// Several providers turn the lookup off in their code.
		{p.looksUpAuthorities && !p.survivesFailedLookup, Need{inSystem(ConfigMaps, lookup.Name, "get"), Endangers, exitsUnlessSkipped}},
		{p.looksUpAuthorities, Need{lookup, Spoils, "its HTTPS port knows no client certificate"}},
		{p.authenticates, Need{review("authentication.k8s.io", "tokenreviews"), Spoils, "its metrics cannot be read"}},
		{p.authorises, Need{review("authorization.k8s.io", "subjectaccessreviews"), Spoils, "its metrics cannot be read"}},
	} {
		if row.applies {
			needs = append(needs, row.Need)
		}
	}
	return needs
}

const (
	neverLeads         = "it never becomes the leader"
	exitsUnlessSkipped = "it exits at its start, unless its code skips that lookup"
)

func everywhere(resource string, verbs ...string) Permission {
	return Permission{Resource: resource, Verbs: verbs}
}

func inSystem(resource, name string, verbs ...string) Permission {
	return Permission{Resource: resource, Verbs: verbs, Namespace: metav1.NamespaceSystem, Name: name}
}

func tokenOf(account string) Permission { return inSystem(Tokens, account, "create") }

func review(group, resource string) Permission {
	return Permission{Group: group, Resource: resource, Verbs: []string{"create"}}
}

func (l Lock) holding(resource string) Permission {
	p := l.creating(resource)
	p.Verbs = []string{"get", "update"}
	p.Name = l.Name
	return p
}

// creating has no name, because the API server does not know an object's name when it authorises its creation.
func (l Lock) creating(resource string) Permission {
	p := Permission{Resource: resource, Verbs: []string{"create"}, Namespace: l.Namespace}
	if resource == Leases {
		p.Group = coordination
	}
	return p
}

// RequiredPermissions lists what the node controller and the election need, whether or not the flags turn that controller on.
// The lock is a lease of any name.
func RequiredPermissions(c *corev1.Container, electsByDefault bool) []Permission {
	program := Program{node: true, hasAccounts: isOn(c, "use-service-account-credentials", false)}
	var wanted []Permission
	for _, need := range program.Needs() {
		if need.Harm != Spoils {
			wanted = append(wanted, need.Permission)
		}
	}
	if isOn(c, "leader-elect", electsByDefault) {
		lock := Lock{Namespace: cmp.Or(value(c, "leader-elect-resource-namespace"), metav1.NamespaceSystem)}
		wanted = append(wanted, lock.holding(Leases), lock.creating(Leases))
	}
	return Merge(wanted)
}
