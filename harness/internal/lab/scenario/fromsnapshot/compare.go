package fromsnapshot

import (
	"cmp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
)

// withoutReplayNames undoes the names that a replay gives to host paths and to the service account.
var withoutReplayNames = strings.NewReplacer(scratchFolder, "", ":"+accountPrefix, ":")

// CompareErrors returns the error behind the input's cause and the one behind the replay's, and reports whether they differ.
// They do not if the input's cause rests on its objects alone.
func (d Derived) CompareErrors(found cause.Cause) (original, replayed string, differ bool) {
	if !d.Cause.QuotesError || len(found.Evidence) == 0 {
		return "", "", false
	}
	originalLine := d.Cause.Evidence[0].Text
	replayedLine := found.Evidence[0].Text
	isSame := logs.IsSameError(withoutReplayNames.Replace(originalLine), withoutReplayNames.Replace(replayedLine), d.nodeNames)
	return innerError(originalLine), innerError(replayedLine), !isSame
}

// Advice says how to run the real program. It names no replay that would refuse the cause.
func (d Derived) Advice() string {
	recipe, isKnown := realRecipes[d.Cause.ID]
	const replay = "To run the real program in place of the stand-in, replay with --image NAME=SOURCE and "
	switch {
	case !isKnown:
		return "The real program cannot replay this cause. To try it on your manifests, use: repro run --manifests PATH --image NAME=SOURCE"
	case recipe.needsNoCloud:
		return replay + "--cloud or --keep."
	}
	return replay + "--cloud."
}

func innerError(line string) string { return cmp.Or(logs.Parse(line).ErrorWithName(), line) }

// collectNodeNames notes the nodes of both clusters, whose names make no error a different one.
func (d *draft) collectNodeNames() error {
	for _, node := range d.source.Nodes {
		d.nodeNames = append(d.nodeNames, node.Name)
	}
	for i := range d.scenario.Cluster.Nodes {
		d.nodeNames = append(d.nodeNames, scenario.NodeName(i))
	}
	return nil
}
