package remedy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// withBindingFix offers correct-binding before grant-permissions, where it would work. A diagnosis reads no binding, so it cannot tell.
func withBindingFix(ctx context.Context, c *kube.Client, workload client.Object, found cause.Cause) cause.Cause {
	i := slices.IndexFunc(found.Fixes, func(fix cause.Fix) bool { return fix.ID == cause.GrantPermissions })
	if i < 0 || workload == nil || checkRecipient(found, cause.CorrectBinding) != nil {
		return found
	}
	trial := newEdit(workload, found, Inputs{})
	trial.client = c
	if correctBinding(ctx, trial) != nil {
		return found
	}
	fix := found.Fixes[i]
	fix.ID = cause.CorrectBinding
	fix.Summary = trial.summary
	found.Fixes = slices.Insert(slices.Clone(found.Fixes), i, fix)
	return found
}

// correctBinding names the account in the bindings that were plainly meant for it, provided that they allow the refused call.
func correctBinding(ctx context.Context, e *edit) error {
	rights, err := e.readRights(ctx)
	if err != nil {
		return err
	}
	if rights.account.Name == "default" {
		return errors.New("no binding is meant for the default account")
	}
	var corrected, gains []string
	allowsRefused := false
	for _, stray := range rights.objects.Strays(e.cause.Object, rights.account, eachVerb(rights.lacking)) {
		if !stray.IsPlain || stray.AllowsEveryResource() || slices.ContainsFunc(stray.Rules, leadsToOtherRights) {
			continue
		}
		subjects, err := e.correctedSubjects(ctx, stray, rights.account)
		if errors.Is(err, errAccountInUse) {
			continue
		}
		if err != nil {
			return err
		}
		before, _ := rights.objects[stray.Ref].(client.Object) // The set was listed from the cluster.
		if err := e.change(before, withSubjects(before, subjects)); err != nil {
			return err
		}
		allowsRefused = allowsRefused || stray.Allows(e.cause.Detail.Refused)
		corrected = append(corrected, fmt.Sprintf("%s, which gives %s to %s", stray.Ref, stray.Role, stray.Named))
		gains = append(gains, describeRights(stray.Binding))
	}
	if !allowsRefused {
		return errors.New("no binding that was meant for the account allows the refused call")
	}
	e.summary = fmt.Sprintf("Name %s in %s", rights.account, strings.Join(corrected, ", and in "))
	e.summary += ". The account gains, " + strings.Join(gains, ". It also gains, ")
	e.restartAfterGrant()
	return nil
}

// describeRights lists all that a binding's role allows, which the diff of its subjects does not show.
func describeRights(binding podrefs.Binding) string {
	var rights []string
	for _, rule := range binding.Rules {
		rights = append(rights, describeRule(rule))
	}
	slices.Sort(rights)
	rights = slices.Compact(rights) // A role that aggregates others repeats their rules.
	if binding.MayAllowMore {
		rights = append(rights, "whatever is aggregated into that role later")
	}
	return "in " + cmp.Or(binding.Ref.Namespace, "the whole cluster") + ": " + strings.Join(rights, "; ")
}

// describeRule writes a resource as kubectl does, with its group after a dot.
func describeRule(rule rbacv1.PolicyRule) string {
	targets := slices.Clone(rule.NonResourceURLs)
	for _, group := range rule.APIGroups {
		for _, resource := range rule.Resources {
			targets = append(targets, strings.TrimSuffix(resource+"."+group, "."))
		}
	}
	verbs := strings.Join(rule.Verbs, ", ")
	if slices.Contains(rule.Verbs, rbacv1.VerbAll) {
		verbs = "every verb"
	}
	text := verbs + " on " + strings.Join(targets, ", ")
	if len(rule.ResourceNames) > 0 {
		text += " named " + strings.Join(rule.ResourceNames, ", ")
	}
	return text
}

// eachVerb splits permissions, so that a binding counts if it has any part of one.
func eachVerb(permissions []podrefs.Permission) []podrefs.Permission {
	var split []podrefs.Permission
	for _, p := range permissions {
		for _, verb := range p.Verbs {
			one := p
			one.Verbs = []string{verb}
			split = append(split, one)
		}
	}
	return split
}

var errAccountInUse = errors.New("a pod runs as the account that the binding names")

// correctedSubjects replaces an account that does not exist. One that exists stays, since its token may be in use outside the cluster.
// If a pod runs as that account, the binding is that pod's.
func (e *edit) correctedSubjects(ctx context.Context, stray podrefs.Stray, account object.Ref) ([]rbacv1.Subject, error) {
	named := stray.Named
	var pods corev1.PodList
	if err := e.client.Objects.List(ctx, &pods, client.InNamespace(named.Namespace)); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return podrefs.Account(pod.Namespace, &pod.Spec) == named }) {
		return nil, errAccountInUse
	}
	err := e.client.Objects.Get(ctx, client.ObjectKey{Namespace: named.Namespace, Name: named.Name}, &corev1.ServiceAccount{})
	switch {
	case apierrors.IsNotFound(err):
		return stray.Corrected(account), nil
	case ignoreForbidden(err) != nil:
		return nil, err
	}
	return append(slices.Clone(stray.Subjects), podrefs.Subject(account)), nil
}

func withSubjects(binding client.Object, subjects []rbacv1.Subject) client.Object {
	changed := clone(binding)
	switch changed := changed.(type) {
	case *rbacv1.ClusterRoleBinding:
		changed.Subjects = subjects
	case *rbacv1.RoleBinding:
		changed.Subjects = subjects
	}
	return changed
}

// gateways are the resources whose writer can act as another account, or on a node.
var gateways = []string{
	"pods", "pods/ephemeralcontainers", "replicationcontrollers", "deployments", "daemonsets", "statefulsets", "replicasets",
	"jobs", "cronjobs", "roles", "rolebindings", "clusterroles", "clusterrolebindings", "mutatingwebhookconfigurations",
	"certificatesigningrequests/approval",
}

// leadsToOtherRights is true for a rule of a role such as edit or admin. A pod's author chooses its name and writes its log,
// which must not be enough to get it such a role.
func leadsToOtherRights(rule rbacv1.PolicyRule) bool {
	hasVerb := func(verbs ...string) bool { return hasAny(rule.Verbs, verbs) }
	writesGateway := hasVerb(rbacv1.VerbAll, "create", "update", "patch") && hasAny(rule.Resources, gateways)
	runsCommands := hasAny(rule.Resources, []string{"pods/exec", "pods/attach", "nodes/proxy"})
	mayImpersonate := hasVerb(rbacv1.VerbAll) && hasAny(rule.Resources, []string{"users", "groups"})
	return writesGateway || runsCommands || mayImpersonate || hasVerb("impersonate", "bind", "escalate")
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
