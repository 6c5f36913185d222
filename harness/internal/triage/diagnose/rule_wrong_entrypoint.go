package diagnose

import (
	"cmp"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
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
		Remedy:  "Automatic: run the entrypoint that the image declares. Where it declares none, set the command by hand.",
		Example: "https://github.com/kubernetes/kops/issues/17347",
		Traits:  cause.Traits{Rank: cause.RankStartUp + 10, Stage: cause.Starting, Supersedes: []cause.ID{UnknownFlag}},
		find:    eachClue(findWrongEntrypoint),
		predict: eachSpec(predictStrayWord),
	})
}

// Every CCM has these flags, so a program that rejects one is not a CCM.
var coreFlags = []string{
	"allocate-node-cidrs",
	"cloud-config",
	"cloud-provider",
	"cluster-cidr",
	"cluster-name",
	"configure-cloud-routes",
	"controllers",
	"leader-elect",
	"use-service-account-credentials",
}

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
	f := &finding{summary: summary, fixes: []cause.Fix{fix}}
	if mayRunImageEntrypoint(c) {
		f.fixes = []cause.Fix{useImageEntrypoint, fix}
	}
	// The advice for a rejected flag is to drop it, which would not help here.
	if c.is(signatures.UnknownFlag) {
		return f
	}
	return c.withAdvice(f)
}

var useImageEntrypoint = cause.Fix{ID: cause.UseImageEntrypoint, Summary: "Run the entrypoint that the image declares, with the same flags"}

// mayRunImageEntrypoint is false for a sidecar or an installer, which often runs another program than its image's own.
// It is also false where the stray argument stands among the flags, as in "--leader-elect true".
func mayRunImageEntrypoint(c *clue) bool {
	container := c.containerSpec()
	isMainContainer := container.Name == c.workload.MainContainer().Name
	argument := c.known.Group("argument")
	isAmongFlags := argument != "" && slices.Contains(podflags.Arguments(container), argument)
	return c.workload.TalksToCloud() && isMainContainer && !isAmongFlags
}

const runsLauncher = "the container runs the image's go-runner, not the controller"

// describeWrongProgram returns "" if the clue shows none.
func (v *view) describeWrongProgram(c *clue) string {
	program, argument := c.known.Group("program"), c.known.Group("argument")
	switch {
	case c.is(signatures.UnknownFlag) && !hasOneHyphen(c) && !isUnsplit(c):
		return v.describeProgramWithoutFlag(c)
	case !c.is(signatures.WrongEntrypoint):
		return ""
	case isFromLauncher(c):
		return runsLauncher
	case argument != "":
		return "the image's entrypoint takes " + argument + " for an argument"
	}
	return "the image cannot run " + cmp.Or(program, "the container's command")
}

// describeProgramWithoutFlag returns "" if the program that rejects a flag may well be the controller.
func (v *view) describeProgramWithoutFlag(c *clue) string {
	flag := c.known.Group("flag")
	switch {
	case slices.ContainsFunc(v.clues[c.workload], isFromLauncher):
		return runsLauncher
	case slices.Contains(coreFlags, flag) && c.workload.Role == workloads.CloudController:
		return "the container runs a program that is not a CCM: it does not know --" + flag
	}
	return ""
}

func isFromLauncher(c *clue) bool { return c.known.Group("launcher") != "" }
