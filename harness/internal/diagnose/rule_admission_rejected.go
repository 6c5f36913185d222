package diagnose

import (
	"cmp"
	"regexp"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/object"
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
		switch {
		case strings.Contains(c.text, "PodSecurity "):
			fix = manual("Allow privileged pods in the namespace",
				kubectl("label", object.Ref{Kind: "Namespace", Name: namespace}, "pod-security.kubernetes.io/enforce=privileged", "--overwrite"))
		case strings.Contains(c.text, "quota"):
			fix = manual("Raise the quota, or set the requests that it demands", "kubectl describe resourcequotas -n "+shellescape.Quote(namespace))
		case missingAccount.MatchString(c.text) || strings.Contains(c.text, "no PriorityClass"):
			fix = manual("Create the object that the evidence names", "Apply the provider's whole manifest, RBAC included.")
		}
		return &finding{summary: "the API server refuses to create the pod", fixes: []cause.Fix{fix}}
	}),
}
