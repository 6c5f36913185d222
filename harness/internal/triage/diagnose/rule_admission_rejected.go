package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podsecurity "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	admissionRefusal = kubernetesSign(`violates PodSecurity|(exceeded|failed|insufficient) quota|admission webhook .* denied|failed calling webhook|` +
		`security context constraint|PodSecurityPolicy|ValidatingAdmissionPolicy .* denied|pods "[^"]*" is forbidden: (error looking up|no PriorityClass|m[ai][nx]imum)`)
	missingAccount = regexp.MustCompile(`serviceaccount "[^"]+" not found`)
)

var admissionRejected = &Rule{
	ID:      cause.AdmissionRejected,
	What:    "Pod Security, a quota or a webhook refuses the CCM's pod.",
	Signs:   "The workload has no pod, and a FailedCreate event or a ReplicaFailure condition on its owner gives the refusal.",
	Remedy:  "Manual: exempt the namespace, raise the quota, or keep the webhook away from the CCM.",
	Example: "https://github.com/openshift/cluster-cloud-controller-manager-operator/pull/202",
	stage:   absent,
	find: eachClue(func(_ *view, c *clue) *finding {
		if !c.shows(admissionRefusal) {
			return nil
		}
		namespace := cmp.Or(c.of.ref.Namespace, "NAMESPACE")
		fix := manual("Exempt the pod from the policy that the evidence names",
			"kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations,validatingadmissionpolicies",
			"A webhook whose own pods wait for the CCM has to skip the namespace "+namespace+".")
		overQuota := strings.Contains(c.text, "quota")
		switch {
		case strings.Contains(c.text, "PodSecurity "):
			fix = allowPrivileged(namespace)
		case overQuota:
			fix = manual("Raise the quota, or set the requests that it demands", "kubectl describe resourcequotas -n "+shellescape.Quote(namespace))
		case missingAccount.MatchString(c.text) || strings.Contains(c.text, "no PriorityClass"):
			fix = manual("Create the object that the evidence names", "Apply the provider's whole manifest, RBAC included.")
		}
		return &finding{summary: "the API server refuses to create the pod", fixes: []cause.Fix{fix}, mayEditSpec: overQuota}
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		found := v.podSecurityRefusal(w)
		for _, gap := range v.plan.held.Admission(w.ref.Namespace, w.spec) {
			found = append(found, leftToInstaller(w, gap))
		}
		return found
	}),
}

func allowPrivileged(namespace string) cause.Fix {
	return manual("Allow privileged pods in the namespace",
		kubectl("label", object.Ref{Kind: object.Namespace, Name: namespace}, podsecurity.EnforceLevelLabel+"=privileged", "--overwrite"))
}

// podSecurityRefusal asks the API server's own checks. Only a namespace in the manifests shows its labels.
func (v *view) podSecurityRefusal(w *workload) []*finding {
	ref := object.Ref{Kind: object.Namespace, Name: w.ref.Namespace}
	namespace, held := v.plan.held[ref].(*corev1.Namespace)
	level := v.plan.Profile.PodSecurity
	if held {
		level = cmp.Or(namespace.Labels[podsecurity.EnforceLevelLabel], level)
	}
	checks, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil || level == "" || slices.Contains(v.plan.Profile.PodSecurityExempt, ref.Name) {
		return nil
	}
	enforced, _ := podsecurity.ParseLevel(level) // What does not parse is restricted, as it is to the API server.
	result := policy.AggregateCheckResults(checks.EvaluatePod(
		podsecurity.LevelVersion{Level: enforced, Version: podsecurity.LatestVersion()}, &metav1.ObjectMeta{}, w.spec))
	if result.Allowed {
		return nil
	}
	return []*finding{{
		summary: "Pod Security would refuse its pod in the namespace " + ref.Name, warning: !held, permanent: true,
		facts: fact("Pod Security", "the level %s forbids %s", enforced, result.ForbiddenDetail()), fixes: []cause.Fix{allowPrivileged(ref.Name)},
		detail: cause.Detail{Field: object.Field{"metadata", "namespace"}},
		patch:  v.patchOf(ref, "v1", "metadata", map[string]any{"labels": map[string]any{podsecurity.EnforceLevelLabel: podsecurity.LevelPrivileged}}),
	}}
}
