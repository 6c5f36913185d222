package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// mostLearntFromLog bounds how many permissions a log can add to those that follow from the flags.
const mostLearntFromLog = 8

// The quotes may be escaped, if the error is a field of a structured line.
var forbiddenName = regexp.MustCompile(`"([^"\\ ]+)\\*" is forbidden`)

// offerGrant puts the automatic fix first, if it is the pod's own account that was refused, and the call is one that may be granted.
// Whom a line names is never trusted: no other account gets anything.
func (v *view) offerGrant(f *finding, c *clue) {
	w := c.workload
	if w.Spec == nil || !w.IsCCM() {
		return
	}
	account := podrefs.Account(w.Ref.Namespace, w.Spec)
	isOwnRefusal := func(c *clue) bool {
		return c.is(signatures.RBACDenied) && denialIn(c).user == podrefs.UserName(account)
	}
	if !isOwnRefusal(c) {
		return
	}
	refused := refusedCall(c)
	program := programOf(w).AfterRefusal(refused)
	learnt := program.Remedy(w.Ref.Namespace, refused)
	if len(learnt) == 0 {
		return
	}
	for _, other := range v.clues[w] {
		if len(learnt) < mostLearntFromLog && isOwnRefusal(other) {
			learnt = podrefs.Merge(slices.Concat(learnt, program.Remedy(w.Ref.Namespace, refusedCall(other))))
		}
	}
	var known []podrefs.Permission
	if !isOwnDesign(w) {
		known = podrefs.Permissions(program.Needs())
	}
	f.detail.Refused = refused
	f.detail.Wanted = podrefs.Merge(slices.Concat(known, learnt))
	f.fixes = slices.Insert(f.fixes, 0, cause.Fix{
		ID:      cause.GrantPermissions,
		Summary: fmt.Sprintf("Grant %s all that its controllers need and it lacks", account),
		Risk:    v.describeGainers(w, account),
	})
}

// describeGainers completes the sentence "It …" with all who could use the rights of a workload's account.
func (v *view) describeGainers(w *workload, account object.Ref) string {
	if account.Name == "default" {
		return widensRights(account)
	}
	gainers := []string{fmt.Sprintf("%s (image %s)", w.Ref, w.MainContainer().Image)}
	for _, other := range v.Workloads {
		if other != w && other.Spec != nil && podrefs.Account(other.Ref.Namespace, other.Spec) == account {
			gainers = append(gainers, other.Ref.String())
		}
	}
	return "widens the rights of " + strings.Join(gainers, ", of ") + ", and of anyone who may create a pod in " + account.Namespace
}

func widensRights(account object.Ref) string {
	if account.Name == "default" {
		return "widens the rights of every pod in " + account.Namespace + " that names no account"
	}
	return "widens the account's rights"
}

func refusedCall(c *clue) podrefs.Permission {
	d := denialIn(c)
	call := podrefs.Permission{Group: d.group, Resource: d.resource, Verbs: []string{d.verb}, Namespace: d.namespace}
	if groups := forbiddenName.FindStringSubmatch(c.text); groups != nil {
		call.Name = groups[1]
	}
	return call
}

func programOf(w *workload) podrefs.Program {
	if w.Role == workloads.NodeManager {
		return podrefs.NodeManager(w.Ref.Namespace, w.MainContainer())
	}
	return podrefs.CloudController(w.Ref.Namespace, w.MainContainer())
}

// isOwnDesign reports whether a CCM's flags show that it is not k8s.io/cloud-provider's command.
func isOwnDesign(w *workload) bool {
	container := w.MainContainer()
	return podflags.OnControllerRuntime(container) || slices.Contains(podflags.Controllers(container), "node")
}
