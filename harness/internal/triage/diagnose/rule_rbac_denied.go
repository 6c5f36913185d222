package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	denial = logSign(`User "([^"]+)" cannot (\w+) (?:resource )?"?([\w./]+)"?(?: in API group "([^"]*)")?(?: in the namespace "([^"]+)")?`)
	// A CCM does its job without these, and only complains.
	dispensable = []string{"events", "tokenreviews", "subjectaccessreviews"}
)

var rbacDenied = &Rule{
	ID:      cause.RBACDenied,
	What:    "Leases, nodes, tokens or extension-apiserver-authentication are forbidden to the CCM. Its pod may look fine.",
	Signs:   `Its log says that its user "cannot" use a resource. A line that names the same objects and ends in a time-out is a network fault.`,
	Remedy:  "Manual, with the commands that grant what was refused. Permissions are never granted on the word of a log.",
	Example: "https://github.com/digitalocean/digitalocean-cloud-controller-manager/issues/397",
	stage:   working,
	find: eachClue(func(_ *view, c *clue) *finding {
		groups := c.match(denial)
		if groups == nil {
			return nil
		}
		user, verb, resource, group, namespace := groups[1], groups[2], groups[3], groups[4], groups[5]
		tolerated := resource == "configmaps" && !c.decisive && c.origin == fromLog && !strings.Contains(c.text, "unable to load")
		unrelated := c.of.anonymous && !strings.Contains(c.text, "cloud") && !strings.Contains(c.text, "extension-apiserver-authentication")
		if slices.Contains(dispensable, resource) || tolerated || unrelated {
			return nil
		}
		return &finding{
			summary: fmt.Sprintf("%s may not %s %s", user, verb, resource),
			detail:  cause.Detail{Word: resource},
			fixes:   []cause.Fix{manual("Apply the provider's RBAC for this version, or grant what was refused", grantCommands(user, verb, resource, group, namespace)...)},
		}
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		account := podrefs.Account(w.ref.Namespace, w.spec)
		_, ownLogin := podflags.Value(w.container(""), "kubeconfig")
		refused := v.plan.held.Grants(account).Refused(podrefs.ToInitialise(w.container(""), w.role == cloudController)...)
		if ownLogin || !w.initialises() || len(refused) == 0 {
			return nil
		}
		described := make([]string, len(refused))
		for i, permission := range refused {
			described[i] = permission.String()
		}
		return []*finding{{
			note: true, summary: fmt.Sprintf("nothing in these files lets %s %s", account, strings.Join(described, "; ")),
			detail: cause.Detail{Field: w.ref.InPodSpec("serviceAccountName")},
		}}
	}),
}

func grantCommands(user, verb, resource, group, namespace string) []string {
	switch {
	case resource == "leases":
		verb = "get,create,update"
	case verb == "list" || verb == "watch":
		verb = "get,list,watch"
	}
	kind, scope := "clusterrole", []string{}
	if namespace != "" {
		kind, scope = "role", []string{"-n", namespace}
	}
	name := user[strings.LastIndex(user, ":")+1:] + "-" + strings.ReplaceAll(resource, "/", "-")
	if base, sub, _ := strings.Cut(resource, "/"); group != "" {
		resource = strings.TrimSuffix(base+"."+group+"/"+sub, "/")
	}
	return []string{
		shellescape.QuoteCommand(slices.Concat([]string{"kubectl", "create", kind, name, "--verb=" + verb, "--resource=" + resource}, scope)),
		shellescape.QuoteCommand(slices.Concat([]string{"kubectl", "create", kind + "binding", name, "--" + kind + "=" + name, "--user=" + user}, scope)),
	}
}
