package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build/cache"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// adjustForUnfinishedFix corrects a verdict on a cluster from which a fix on this machine has deleted a pod or a Job.
// The cluster alone shows no trace of that: it looks like one whose CCM runs elsewhere.
func (t target) adjustForUnfinishedFix(ctx context.Context, verdict cause.Verdict, note func(string)) cause.Verdict {
	entry := t.firstUnfinished(ctx, note)
	if entry == nil {
		return verdict
	}
	note(fmt.Sprintf("the recreation of %s is not finished; 'repro fix' offers to finish it, and deleting %s gives it up",
		entry.Object, entry.Path))
	if t.hasWorkingControllers(ctx) {
		return verdict
	}
	return cause.Verdict{
		Status:  cause.Broken,
		Summary: fmt.Sprintf("'repro fix' has deleted %s, and has not created it again", entry.Object),
		Causes:  []cause.Cause{},
		Next:    []string{t.flags.command("repro fix")},
	}
}

// firstUnfinished returns nil if there is none. It locks no entry, because a lock would make a concurrent 'repro fix' fail.
func (t target) firstUnfinished(ctx context.Context, note func(string)) *remedy.Entry {
	index, _ := cache.Path(journalIndex) // Without one, an entry is still found from its own folder.
	entries, err := remedy.Journal{Index: index}.Find(".")
	if err != nil {
		note("cannot read the record of an unfinished fix: " + err.Error())
	}
	if len(entries) == 0 {
		return nil
	}
	cluster := identifyCluster(ctx, t)
	for _, entry := range entries {
		if !entry.Cluster.Is(cluster) {
			continue
		}
		unfinished, err := isUnfinished(ctx, t, entry)
		if err != nil {
			note(err.Error())
		}
		if unfinished {
			return entry
		}
	}
	return nil
}

// hasWorkingControllers reports whether the cluster is seen to have a CCM that works, such as one installed since.
func (t target) hasWorkingControllers(ctx context.Context) bool {
	s, err := t.read(ctx)
	if err != nil {
		return false
	}
	controllers := workloads.Group(s).RequiredControllers()
	isDown := func(controller workloads.Controller) bool { return controller.Working == nil }
	return len(controllers) > 0 && !slices.ContainsFunc(controllers, isDown)
}
