package diagnose

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
)

var rejectedFlag = logSign(`(?:unknown flag|flag provided but not defined): --?([\w.-]*\w)`)

var unknownFlag = &Rule{
	ID:      cause.UnknownFlag,
	What:    "The controller is given a flag that its version has removed, such as --port.",
	Signs:   `It exits with "unknown flag".`,
	Remedy:  "Automatic: drop that flag. As a workaround, pin the release before this one.",
	Example: "https://github.com/kubernetes-sigs/cloud-provider-azure/issues/3993",
	stage:   starting,
	find: eachClue(func(_ *view, c *clue) *finding {
		groups := c.match(rejectedFlag)
		if groups == nil || c.survived() {
			return nil
		}
		return &finding{
			summary: "this version has no flag --" + groups[1], permanent: true, detail: cause.Detail{Word: groups[1]},
			fixes: []cause.Fix{{ID: cause.DropFlag, Summary: "Drop the flag --" + groups[1]}, pinOlderVersion},
		}
	}),
}
