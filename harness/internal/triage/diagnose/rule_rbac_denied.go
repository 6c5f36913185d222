package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
)

// RBACDenied means that the API server forbids the controller something that it needs.
const RBACDenied cause.ID = "rbac-denied"

func init() {
	register(Rule{
		ID:   RBACDenied,
		What: "Leases, nodes, tokens or extension-apiserver-authentication are forbidden to the CCM. Its pod may look fine.",
		Signs: `Its log says that its user "cannot" use a resource. ` +
			"A line that names the same objects and ends in a time-out is a network fault.",
		Remedy: "With --fix grant-permissions, grants its account what its controllers need. With --fix correct-binding, mends a binding " +
			"that names another account. Manual if it acts as someone else, or if the refused call is not safe to grant.",
		Example: "https://github.com/digitalocean/digitalocean-cloud-controller-manager/issues/397",
		Traits: cause.Traits{
			Rank:       cause.RankConnections + 40,
			Stage:      cause.Running,
			Supersedes: []cause.ID{CloudConfigInvalid},
			CanHeal:    true,
		},
		find:    eachClue(findRBACDenied),
		predict: eachSpec(predictRBACDenied),
	})
}

// A CCM does its job without these, and only complains.
var optionalResources = []string{"events", "tokenreviews", "subjectaccessreviews"}

// A denial is a request that the API server has forbidden. The namespace is empty for the whole cluster.
type denial struct {
	user, verb, resource, group, namespace string
}

func denialIn(c *clue) denial {
	return denial{
		user:      c.known.Group("user"),
		verb:      c.known.Group("verb"),
		resource:  c.known.Group("resource"),
		group:     c.known.Group("group"),
		namespace: c.known.Group("namespace"),
	}
}

func findRBACDenied(v *view, c *clue) *finding {
	if c.entry.InnerError == "Unauthorized" && v.isAboutKubernetesAPI(c) && !c.entry.WasPassed {
		return rejectedToken()
	}
	if !c.is(signatures.RBACDenied) {
		return nil
	}
	d := denialIn(c)
	carriedOn := c.origin == fromLog && !c.fatal && !c.contains("unable to load") && c.entry.Operation == logs.NoOperation
	isOnlyWatch := c.origin == fromLog && d.resource == "configmaps" && (d.verb == "list" || d.verb == "watch")
	if slices.Contains(optionalResources, d.resource) || isOnlyWatch || (d.resource == "configmaps" && carriedOn) {
		return nil
	}

	f := &finding{summary: fmt.Sprintf("%s may not %s %s", d.user, d.verb, d.resource), detail: cause.Detail{Resource: d.resource}}
	switch {
	case d.user == "":
		f.summary = "the API server forbids it to use " + cmp.Or(d.resource, "what it needs")
		f.fixes = []cause.Fix{manual("Apply the provider's RBAC for this version", bindingSteps("system:serviceaccount:NAMESPACE:NAME")...)}
	case v.showsNoRights(c, d):
		f.fixes = []cause.Fix{manual("Bind the provider's role to the account that it runs as", bindingSteps(d.user)...)}
	default:
		checkBinding := "If more is refused after that, its ClusterRoleBinding may name another account: " + listRights(d.user)
		steps := append(d.grantCommands(), checkBinding)
		f.fixes = []cause.Fix{manual("Apply the provider's RBAC for this version, or grant what was refused", steps...)}
	}
	v.offerGrant(f, c)
	return c.withAdvice(f)
}

func rejectedToken() *finding {
	fix := manual("Give it credentials that the API server accepts",
		"If its service account was deleted and made again, delete its pods, so that they get a new token.",
		"If it has a kubeconfig, check that its token or client certificate is current, and is for this cluster.")
	return &finding{summary: "the API server does not accept its token", fixes: []cause.Fix{fix}, likely: true}
}

// showsNoRights reports whether an account seems to have no role at all, so that granting one verb would only show the next refusal.
func (v *view) showsNoRights(c *clue, d denial) bool {
	refused := sets.New[string]()
	for _, other := range v.clues[c.workload] {
		if !other.is(signatures.RBACDenied) || denialIn(other).user != d.user {
			continue
		}
		lacksRole := other.contains("RBAC: ") && other.contains("not found")
		if lacksRole || denialIn(other).readsNodes() {
			return true
		}
		refused.Insert(denialIn(other).resource)
	}
	return strings.HasSuffix(d.user, ":default") || refused.Len() > 2
}

// readsNodes is true for the requests that every provider's role allows.
func (d denial) readsNodes() bool {
	return d.resource == "nodes" && slices.Contains([]string{"get", "list", "watch"}, d.verb)
}

func bindingSteps(user string) []string {
	steps := []string{
		"See which rights the account has: " + listRights(user),
		"See which account and namespace the provider's binding names: kubectl get clusterrolebindings -o wide",
		"Make the binding's subject and the pod's serviceAccountName and namespace agree, " +
			"or apply the provider's RBAC if its ClusterRole or the binding is absent.",
	}
	if strings.HasSuffix(user, "-controller") || strings.HasSuffix(user, ":shared-informers") {
		steps = append(steps, "With --use-service-account-credentials, each controller has an account of its own in kube-system. "+
			"Bind those too, or drop that flag.")
	}
	return steps
}

func listRights(user string) string {
	return shellescape.QuoteCommand([]string{"kubectl", "auth", "can-i", "--list", "--as=" + user})
}

// grantCommands create a role and its binding.
func (d denial) grantCommands() []string {
	kind := "clusterrole"
	var scope []string
	if d.namespace != "" {
		kind = "role"
		scope = []string{"-n", d.namespace}
	}
	account := d.user[strings.LastIndex(d.user, ":")+1:]
	name := account + "-" + strings.ReplaceAll(d.resource, "/", "-")

	role := []string{"kubectl", "create", kind, name, "--verb=" + d.neededVerbs(), "--resource=" + d.qualifiedResource()}
	binding := []string{"kubectl", "create", kind + "binding", name, "--" + kind + "=" + name, d.subjectFlag()}
	return []string{
		shellescape.QuoteCommand(append(role, scope...)),
		shellescape.QuoteCommand(append(binding, scope...)),
	}
}

func (d denial) subjectFlag() string {
	account, isAccount := strings.CutPrefix(d.user, "system:serviceaccount:")
	if isAccount && strings.Count(account, ":") == 1 {
		return "--serviceaccount=" + account
	}
	return "--user=" + d.user
}

// neededVerbs adds those that would be refused next.
func (d denial) neededVerbs() string {
	switch {
	case d.resource == "leases":
		return "get,create,update"
	case d.verb == "list" || d.verb == "watch":
		return "get,list,watch"
	}
	return d.verb
}

// qualifiedResource is in kubectl's form, RESOURCE.GROUP/SUBRESOURCE.
func (d denial) qualifiedResource() string {
	if d.group == "" {
		return d.resource
	}
	resource, subresource, _ := strings.Cut(d.resource, "/")
	return strings.TrimSuffix(resource+"."+d.group+"/"+subresource, "/")
}
