package diagnose

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// CloudConfigInvalid means that the provider cannot start or sign in with its settings.
const CloudConfigInvalid cause.ID = "cloud-config-invalid"

func init() {
	register(Rule{
		ID:      CloudConfigInvalid,
		What:    "The provider cannot start or sign in: credentials, a CA, or a bad setting.",
		Signs:   "The CCM cannot initialise its provider, or the cloud refuses it, and the network is not to blame.",
		Remedy:  "Manual: correct the Secret, ConfigMap or file that the plan names.",
		Example: "https://github.com/kubernetes/cloud-provider-openstack/issues/2034",
		Traits:  cause.Traits{Rank: cause.RankConnections + 30, Stage: cause.Running, CanHeal: true, LogMayBeStale: true},
		find:    eachClue(findCloudConfigInvalid),
	})
}

var (
	refusedCredentials = inLog(
		`(?i)\b(401|403)\b.{0,40}(unauthori[sz]ed|forbidden)`,
		`(status|code|got)\W{1,3}40[13]\b`,
		`\(unauthorized\)|authentication failed|unable to authenticate`,
		`invalid[_ ](client|grant|token|credentials?|api key)`,
		`token is (invalid|expired|not valid)`,
		`AuthFailure|UnauthorizedOperation|NoCredentialProviders`,
		`Error 40[13]\b`,
		`AADSTS\d+|unauthorized_client|AuthorizationFailed`,
		`no credentials provided|incorrect user name or password`,
		`x509: `,
	).generic()
	failedInit = inLog(
		`(?i)could not init cloud provider`,
		`cloud provider could not be initiali[sz]ed`,
		`Couldn't open cloud provider configuration`,
		`no ClusterID found`,
	)
	// After one of these, the cloud may well take the same settings a moment later.
	transientError = anyOf(
		`(?i)\b(429|50[0234])\b.{0,3}(too many|internal server|bad gateway|service unavailable|gateway time)`,
		`(status|code|got)\W{1,3}(429|50[0234])\b`,
		`rate[ _-]?limit`,
	)
)

func findCloudConfigInvalid(_ *view, c *clue) *finding {
	if !c.workload.TalksToCloud() || !c.shows(refusedCredentials, failedInit) {
		return nil
	}
	isTransient := c.shows(networkFailure) || transientError.MatchString(c.text)
	isAboutKubernetes := c.shows(failedProbe) || kubernetesAPI.MatchString(c.text)
	if isTransient || isAboutKubernetes {
		return nil
	}

	summary := "its provider cannot start with this configuration"
	if c.shows(refusedCredentials) {
		summary = "it cannot sign in to the cloud with this configuration"
	}
	sources := cmp.Or(joinWords(configSources(c.workload)), "its --cloud-config and its environment")
	fix := manual("Correct the setting that the evidence names",
		"Its configuration comes from "+sources+".",
		"Then delete its pods, as it reads these only when it starts. A pod without an owner has to be created again.")
	return &finding{summary: summary, fixes: []cause.Fix{fix}}
}

// configSources names the Secrets, ConfigMaps and host paths that a workload reads.
func configSources(w *workload) []string {
	if w.Spec == nil {
		return nil
	}
	sources := sets.New[string]()
	for _, volume := range w.Spec.Volumes {
		source, _ := volumeSource(&volume)
		if source.Name != "" {
			sources.Insert(source.String())
		} else if volume.HostPath != nil {
			sources.Insert(volume.HostPath.Path + " on the node")
		}
	}
	for _, variable := range w.MainContainer().Env {
		if variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil {
			sources.Insert(object.Secret + " " + variable.ValueFrom.SecretKeyRef.Name)
		}
	}
	return sets.List(sources)
}
