package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// RBACDenied means that the API server forbids the controller something that it needs.
const RBACDenied cause.ID = "rbac-denied"

func init() {
	register(Rule{
		ID:   RBACDenied,
		What: "Leases, nodes, tokens or extension-apiserver-authentication are forbidden to the CCM. Its pod may look fine.",
		Signs: `Its log says that its user "cannot" use a resource. ` +
			"A line that names the same objects and ends in a time-out is a network fault.",
		Remedy:  "Manual, with the commands that grant what was refused. repro never grants a permission by itself.",
		Example: "https://github.com/digitalocean/digitalocean-cloud-controller-manager/issues/397",
		Traits: cause.Traits{
			Rank:       cause.RankConnections + 40,
			Stage:      cause.Running,
			Supersedes: []cause.ID{DNSDeadlock, CloudAPIUnreachable, CloudConfigInvalid},
			CanHeal:    true,
		},
		find:    eachClue(findRBACDenied),
		predict: eachSpec(predictRBACDenied),
	})
}

var (
	forbidden = inLog(`User "([^"]+)" cannot (\w+) (?:resource )?"?([\w./]+)"?(?: in API group "([^"]*)")?(?: in the namespace "([^"]+)")?`)
	// A CCM does its job without these, and only complains.
	optionalResources = []string{"events", "tokenreviews", "subjectaccessreviews"}
)

// A denial is a request that the API server has forbidden. The namespace is empty for the whole cluster.
type denial struct {
	user, verb, resource, group, namespace string
}

func findRBACDenied(_ *view, c *clue) *finding {
	groups := c.match(forbidden)
	if groups == nil {
		return nil
	}
	d := denial{user: groups[1], verb: groups[2], resource: groups[3], group: groups[4], namespace: groups[5]}

	carriedOn := c.origin == fromLog && !c.fatal && !c.contains("unable to load")
	isOptional := slices.Contains(optionalResources, d.resource) || (d.resource == "configmaps" && carriedOn)
	isAboutCCM := !c.isUnidentified || c.contains("cloud") || c.contains("extension-apiserver-authentication")
	if isOptional || !isAboutCCM {
		return nil
	}
	return &finding{
		summary: fmt.Sprintf("%s may not %s %s", d.user, d.verb, d.resource),
		fixes:   []cause.Fix{manual("Apply the provider's RBAC for this version, or grant what was refused", d.grantCommands()...)},
		detail:  cause.Detail{Resource: d.resource},
	}
}

func predictRBACDenied(v *view, w *workload) []*finding {
	container := w.MainContainer()
	_, hasOwnKubeconfig := podflags.Value(container, "kubeconfig")
	if hasOwnKubeconfig || !w.InitialisesNodes() {
		return nil
	}
	account := podrefs.Account(w.Ref.Namespace, w.Spec)
	needed := podrefs.RequiredPermissions(container, w.Role == workloads.CloudController)
	var refused []string
	for _, permission := range v.install.manifests.Grants(account).Refused(needed...) {
		refused = append(refused, permission.String())
	}
	if len(refused) == 0 {
		return nil
	}
	return []*finding{{
		summary: fmt.Sprintf("nothing in these files lets %s %s", account, strings.Join(refused, "; ")),
		detail:  cause.Detail{Field: w.Ref.InPodSpec("serviceAccountName")},
		note:    true,
	}}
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
	binding := []string{"kubectl", "create", kind + "binding", name, "--" + kind + "=" + name, "--user=" + d.user}
	return []string{
		shellescape.QuoteCommand(append(role, scope...)),
		shellescape.QuoteCommand(append(binding, scope...)),
	}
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
