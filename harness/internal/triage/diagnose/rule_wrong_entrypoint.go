package diagnose

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// WrongEntrypoint means that the container runs another program than the controller, or none.
const WrongEntrypoint cause.ID = "wrong-entrypoint"

func init() {
	register(Rule{
		ID:   WrongEntrypoint,
		What: "The container runs something other than the CCM. It can read like a removed flag.",
		Signs: "The command is not in the image, or the program that runs rejects a flag that every CCM has, " +
			"or is the image's go-runner.",
		Remedy:  "Manual: set the command to the CCM's path in that image.",
		Example: "https://github.com/kubernetes/kops/issues/17347",
		Traits:  cause.Traits{Rank: cause.RankStartUp + 10, Stage: cause.Starting, Supersedes: []cause.ID{UnknownFlag}},
		find:    eachClue(findWrongEntrypoint),
	})
}

var (
	noSuchProgram = inEvent(`exec: \\?"([^"\\]+)\\?": (executable file not found|stat .*no such file|is a directory|permission denied)`)
	strayArgument = inLog(`does not take any arguments, got \[\\?"([^"\\]+)`)
	// Every CCM has these flags, so a program that rejects one is not a CCM.
	rejectedCoreFlag = inLog(`(?:flag provided but not defined|unknown flag): --?` +
		`(cloud-provider|cloud-config|leader-elect|allocate-node-cidrs|cluster-cidr|cluster-name|` +
		`configure-cloud-routes|use-service-account-credentials|controllers)(?:$|[\s="'])`)
	undefinedFlag = inLog(`flag provided but not defined: -(\S+)`)
	goRunnerUsage = inLog(`Usage of \S*go-runner`)
)

func findWrongEntrypoint(v *view, c *clue) *finding {
	if c.wasSurvived() {
		return nil
	}
	summary := v.describeWrongProgram(c)
	if summary == "" {
		return nil
	}
	fix := manual("Set the container's command to the controller's path in the image",
		"Take the path from the provider's manifest for this very version; releases move it.",
		editStep(c.workload))
	return &finding{summary: summary, fixes: []cause.Fix{fix}}
}

// describeWrongProgram returns "" if the clue shows none.
func (v *view) describeWrongProgram(c *clue) string {
	if groups := c.match(noSuchProgram); groups != nil {
		return "the image cannot run " + groups[1]
	}
	if groups := c.match(strayArgument); groups != nil {
		return "the image's entrypoint takes " + groups[1] + " for an argument"
	}
	if c.shows(undefinedFlag) && v.findClue(c.workload, goRunnerUsage) != nil {
		return "the container runs the image's go-runner, not the controller"
	}
	groups := c.match(rejectedCoreFlag)
	if groups != nil && c.workload.Role == workloads.CloudController {
		return "the container runs a program that is not a CCM: it does not know --" + groups[1]
	}
	return ""
}
