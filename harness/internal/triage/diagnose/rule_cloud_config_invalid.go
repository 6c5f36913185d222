package diagnose

import (
	"cmp"
	"regexp"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	refusedCredentials = logSign(`(?i)\b(401|403)\b.{0,40}(unauthori[sz]ed|forbidden)|(status|code|got)\W{1,3}40[13]\b|\(unauthorized\)|authentication failed|unable to authenticate|` +
		`invalid[_ ](client|grant|token|credentials?|api key)|token is (invalid|expired|not valid)|AuthFailure|UnauthorizedOperation|NoCredentialProviders|` +
		`Error 40[13]\b|AADSTS\d+|unauthorized_client|AuthorizationFailed|no credentials provided|incorrect user name or password|x509: `).ofKnownSuspect()
	failedInit = logSign(`(?i)could not init cloud provider|cloud provider could not be initiali[sz]ed|Couldn't open cloud provider configuration|no ClusterID found`)
	// The cloud may well take the same settings a moment later.
	passingTrouble = regexp.MustCompile(`(?i)\b(429|50[0234])\b.{0,3}(too many|internal server|bad gateway|service unavailable|gateway time)|(status|code|got)\W{1,3}(429|50[0234])\b|rate[ _-]?limit`)
)

var cloudConfigInvalid = &Rule{
	ID:      cause.CloudConfigInvalid,
	What:    "The provider cannot start or sign in: credentials, a CA, or a bad setting.",
	Signs:   "The CCM cannot initialise its provider, or the cloud refuses it, and the network is not to blame.",
	Remedy:  "Manual: correct the Secret, ConfigMap or file that the plan names.",
	Example: "https://github.com/kubernetes/cloud-provider-openstack/issues/2034",
	stage:   working,
	find: eachClue(func(_ *view, c *clue) *finding {
		if !c.of.talksToCloud() || !c.shows(refusedCredentials, failedInit) ||
			c.shows(networkFailure, failedProbe) || passingTrouble.MatchString(c.text) || kubernetesAPI.MatchString(c.text) {
			return nil
		}
		summary := "its provider cannot start with this configuration"
		if c.shows(refusedCredentials) {
			summary = "it cannot sign in to the cloud with this configuration"
		}
		return &finding{summary: summary, fixes: []cause.Fix{manual("Correct the setting that the evidence names",
			"Its configuration comes from "+cmp.Or(joinWords(c.of.configSources()), "its --cloud-config and its environment")+".",
			"Then delete its pods, as it reads these only when it starts. A pod without an owner has to be created again.")}}
	}),
}

func (w *workload) configSources() []string {
	if w.spec == nil {
		return nil
	}
	sources := sets.New[string]()
	for _, volume := range w.spec.Volumes {
		if source, _ := volumeSource(&volume); source.Name != "" {
			sources.Insert(source.String())
		} else if volume.HostPath != nil {
			sources.Insert(volume.HostPath.Path + " on the node")
		}
	}
	for _, variable := range w.container("").Env {
		if variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil {
			sources.Insert(object.Secret + " " + variable.ValueFrom.SecretKeyRef.Name)
		}
	}
	return sets.List(sources)
}
