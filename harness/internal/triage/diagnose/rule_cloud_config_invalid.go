package diagnose

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
)

// CloudConfigInvalid means that the provider cannot start or sign in with its settings.
const CloudConfigInvalid cause.ID = "cloud-config-invalid"

func init() {
	register(Rule{
		ID:      CloudConfigInvalid,
		What:    "The provider cannot start or sign in: credentials, a CA, or a bad setting.",
		Signs:   "The CCM cannot initialise its provider, or the cloud refuses it, and the network is not to blame.",
		Remedy:  "Automatic, given the corrected file or value (--cloud-config), which goes in a new Secret. A flag is corrected by hand.",
		Example: "https://github.com/kubernetes/cloud-provider-openstack/issues/2034",
		Traits: cause.Traits{
			Rank:               cause.RankConnections + 30,
			Stage:              cause.Running,
			CanHeal:            true,
			NeedsOtherSettings: true,
			LogMayBeStale:      true,
		},
		find: eachClue(findCloudConfigInvalid),
	})
}

func findCloudConfigInvalid(v *view, c *clue) *finding {
	isOfKubernetes := !c.known.IsSpecific() && v.isAboutKubernetesAPI(c)
	if !c.workload.TalksToCloud() || isOfKubernetes {
		return nil
	}
	summary := "its provider cannot start with this configuration"
	switch {
	case c.is(signatures.CloudConfigInvalid):
		if !c.fatal {
			summary = "its provider cannot work with this configuration"
		}
	case unreadableFileIn(c).path != "":
		summary = "nothing is mounted at " + unreadableFileIn(c).path
	case c.known.Class == "" && c.entry.Operation == logs.StartProvider:
		// Nothing knows the provider's words, so the settings are only the likeliest reason.
		f := correctSettings(c, strings.TrimSuffix(summary+": "+c.firstWords(), ": "))
		f.likely = true
		return withReplacement(c, f)
	default:
		return nil
	}
	return withReplacement(c, correctSettings(c, summary))
}

func correctSettings(c *clue, summary string) *finding {
	const restart = "Then delete its pods, as it reads its settings only when it starts. A pod without an owner has to be created again."
	if setting := c.known.SettingName(); setting != "" {
		return c.manualFinding(summary, "Correct "+setting, restart)
	}
	if variable := variableNamedIn(c); variable != "" {
		return c.manualFinding(summary, "Correct "+variable, describeSetting(c, variable), restart)
	}
	return c.manualFinding(summary, "Correct its credentials or its cloud config", append(describeConfigSources(c), restart)...)
}
