package diagnose

import (
	"regexp"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	noSuchProgram = sign{origin: fromKubernetes, pattern: regexp.MustCompile(
		`exec: \\?"([^"\\]+)\\?": (executable file not found|stat .*no such file|is a directory|permission denied)`)}
	strayArgument = logSign(`does not take any arguments, got \[\\?"([^"\\]+)`)
	// Every CCM has these flags, so a program that rejects one is not a CCM.
	coreFlagRejected = logSign(`(?:flag provided but not defined|unknown flag): --?(cloud-provider|cloud-config|leader-elect|allocate-node-cidrs|` +
		`cluster-cidr|cluster-name|configure-cloud-routes|use-service-account-credentials|controllers)(?:$|[\s="'])`)
	undefinedFlag = logSign(`flag provided but not defined: -(\S+)`)
	runnerUsage   = logSign(`Usage of \S*go-runner`)
)

var wrongEntrypoint = &Rule{
	ID:      cause.WrongEntrypoint,
	What:    "The container runs something other than the CCM. It can read like a removed flag.",
	Signs:   "The command is not in the image, or the program that runs rejects a flag that every CCM has, or is the image's go-runner.",
	Remedy:  "Manual: set the command to the CCM's path in that image.",
	Example: "https://github.com/kubernetes/kops/issues/17347",
	stage:   starting,
	find: eachClue(func(_ *view, c *clue) *finding {
		if c.survived() {
			return nil
		}
		f := &finding{permanent: true, fixes: []cause.Fix{manual("Set the container's command to the controller's path in the image",
			"Take the path from the provider's manifest for this very version; releases move it.", c.of.editStep())}}
		isRunner := func(other *clue) bool { return other.shows(runnerUsage) }
		if groups := c.match(noSuchProgram); groups != nil {
			f.summary = "the image cannot run " + groups[1]
		} else if groups := c.match(strayArgument); groups != nil {
			f.summary = "the image's entrypoint takes " + groups[1] + " for an argument"
		} else if c.shows(undefinedFlag) && slices.ContainsFunc(c.of.clues, isRunner) {
			f.summary = "the container runs the image's go-runner, not the controller"
		} else if groups := c.match(coreFlagRejected); groups != nil && c.of.role == cloudController {
			f.summary = "the container runs a program that is not a CCM: it does not know --" + groups[1]
		} else {
			return nil
		}
		return f
	}),
}
