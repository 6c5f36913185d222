package diagnose

import (
	"cmp"
	"slices"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	podsecurity "k8s.io/pod-security-admission/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
)

// AdmissionRejected means that the API server refuses to create the pod.
const AdmissionRejected cause.ID = "admission-rejected"

func init() {
	register(Rule{
		ID:      AdmissionRejected,
		What:    "Pod Security, a quota or a webhook refuses the CCM's pod.",
		Signs:   "The workload has no pod, and a FailedCreate event or a ReplicaFailure condition on its owner gives the refusal.",
		Remedy:  "Automatic for Pod Security, with --fix set-pod-security. Otherwise manual: raise the quota, or skip the webhook.",
		Example: "https://github.com/openshift/cluster-cloud-controller-manager-operator/pull/202",
		Traits:  cause.Traits{Rank: cause.RankInstall + 20, Stage: cause.NoPod, CanHeal: true},
		find:    eachClue(findAdmissionRejected),
		predict: eachSpec(predictAdmissionRejected),
	})
}

func findAdmissionRejected(v *view, c *clue) *finding {
	if !c.is(signatures.AdmissionRejected) {
		return nil
	}
	f := &finding{
		summary:     "the API server refuses to create the pod",
		mayEditSpec: c.known.Group("quota") != "" || c.known.Group("limits") != "",
	}
	namespace := cmp.Or(c.workload.Ref.Namespace, "NAMESPACE")
	if c.known.Group("podSecurity") != "" {
		v.addPodSecurityFixes(f, c, namespace)
	} else {
		f.fixes = []cause.Fix{admissionFix(c, namespace)}
	}
	return c.withAdvice(f)
}

func admissionFix(c *clue, namespace string) cause.Fix {
	switch {
	case c.known.Group("quota") != "":
		return manual("Raise the quota, or set the requests that it demands",
			"kubectl describe resourcequotas -n "+shellescape.Quote(namespace))
	case c.known.Group("limits") != "":
		return manual("Widen the LimitRange, or set requests and limits within it",
			"kubectl describe limitranges -n "+shellescape.Quote(namespace))
	case c.known.Group("missing") != "":
		return manual("Create the object that the evidence names", "Apply the provider's whole manifest, RBAC included.")
	}
	return manual("Exempt the pod from the policy that the evidence names",
		"kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations,validatingadmissionpolicies",
		"A webhook whose own pods wait for the CCM has to skip the namespace "+namespace+".")
}

func predictAdmissionRejected(v *view, w *workload) []*finding {
	found := asList(v.podSecurityRefusal(w))
	for _, gap := range v.install.manifests.MissingForAdmission(w.Ref.Namespace, w.Spec) {
		found = append(found, leftToInstaller(w, gap))
	}
	return found
}

// podSecurityRefusal runs the API server's own checks. It only warns where the manifests lack the namespace, and so its labels.
func (v *view) podSecurityRefusal(w *workload) *finding {
	ref := object.Ref{Kind: object.Namespace, Name: w.Ref.Namespace}
	namespace, hasNamespace := v.install.manifests[ref].(*corev1.Namespace)
	levelName := v.install.Profile.PodSecurity
	if hasNamespace {
		levelName = cmp.Or(namespace.Labels[podsecurity.EnforceLevelLabel], levelName)
	}
	if levelName == "" || slices.Contains(v.install.Profile.PodSecurityExempt, ref.Name) {
		return nil
	}
	version := podsecurity.LatestVersion()
	if hasNamespace {
		version, _ = podsecurity.ParseVersion(namespace.Labels[podsecurity.EnforceVersionLabel]) // Any other is the latest.
	}
	level, _ := podsecurity.ParseLevel(levelName) // What does not parse is restricted, as it is to the API server.
	template := cmp.Or(podTemplate(v.Find(w.Ref)), &corev1.PodTemplateSpec{Spec: *w.Spec})
	result := checkPodSecurity(template, podsecurity.LevelVersion{Level: level, Version: version})
	if result.Allowed {
		return nil
	}
	admitting := strictestLevel(template, version)
	labels := map[string]any{podsecurity.EnforceLevelLabel: admitting}
	return &finding{
		summary:   "Pod Security would refuse its pod in the namespace " + ref.Name,
		facts:     fact("Pod Security", "the level %s forbids %s", level, result.ForbiddenDetail()),
		fixes:     podSecurityFixes(ref.Name, admitting),
		detail:    cause.Detail{Field: object.Field{"metadata", "namespace"}},
		patch:     v.patchOf(ref, "v1", "metadata", map[string]any{"labels": labels}),
		warning:   !hasNamespace,
		permanent: true,
	}
}
