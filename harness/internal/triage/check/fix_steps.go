package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/rewrite"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// A step is one fix, with the object that it leaves.
type step struct {
	Repair
	rewrite.Change
	answers cause.Cause
}

// harmlessFixes do no damage if the warning that they answer does not apply. To drop a flag that the provider defines would.
var harmlessFixes = []cause.FixID{cause.AllowUnavailable, cause.Tolerate, cause.UseHostNetwork, cause.UseListedTag, cause.UseNodeDNS}

// whyLeft says why a cause's fix is not one to write, and is empty if it is.
func whyLeft(c cause.Cause, objects []manifest.Object, options Options) string {
	if len(c.Fixes) == 0 {
		return "it has no fix"
	}
	fix := c.Fixes[0]
	switch {
	case fix.Risk != "":
		return "its fix " + fix.Risk + ", so that is for you to decide"
	case c.ID == diagnose.CCMNotInstalled:
		return "its fix starts replicas that someone has stopped, so that is for you to decide"
	case fix.ID == cause.SupplyFile:
		return "its patch mounts a Secret that you have to create"
	case fix.ID == cause.EnableNodeController && turnsNodeControllerOffByName(objects, c.Object):
		return "--controllers turns it off by name, as is usual beside a node manager: add that one's file, or else apply the patch"
	case c.Severity == cause.Error:
		return ""
	case !slices.Contains(harmlessFixes, fix.ID):
		return "its patch could break a program to which the warning does not apply"
	case !options.Strict:
		return "it is only a warning: --strict fixes it too"
	}
	return ""
}

// turnsNodeControllerOffByName tells a decision from an oversight.
func turnsNodeControllerOffByName(objects []manifest.Object, workload object.Ref) bool {
	for _, o := range objects {
		if o.Ref != workload || o.Typed == nil {
			continue
		}
		for _, container := range object.Containers(object.PodSpec(o.Typed)) {
			entries := podflags.Controllers(container)
			isTurnedOff := func(name string) bool { return slices.Contains(entries, "-"+name) }
			if slices.ContainsFunc(podflags.NodeControllerNames[:], isTurnedOff) {
				return true
			}
		}
	}
	return false
}

// planSteps returns the steps to take, and the causes that remain after them.
// It plans again without a step whose cause is among those, such as one that mends half of a selector.
func planSteps(ctx context.Context, objects []manifest.Object, options Options) ([]step, []cause.Cause, error) {
	var futile []cause.Cause
	for {
		steps, remaining, err := takeSteps(ctx, objects, futile, options)
		i := slices.IndexFunc(steps, func(s step) bool { return isAmong(remaining, s.answers) })
		if err != nil || i < 0 {
			return steps, remaining, err
		}
		futile = append(futile, steps[i].answers)
	}
}

// isAmong disregards the evidence, which half a fix changes.
func isAmong(causes []cause.Cause, c cause.Cause) bool {
	return slices.ContainsFunc(causes, func(other cause.Cause) bool {
		return other.ID == c.ID && other.Object == c.Object && other.Summary == c.Summary && other.Severity == c.Severity
	})
}

// takeSteps fixes one cause at a time and checks again, since a fix can uncover a cause or remove several.
func takeSteps(ctx context.Context, objects []manifest.Object, futile []cause.Cause, options Options) ([]step, []cause.Cause, error) {
	const maxStepsPerObject = 50
	current, err := Check(ctx, objects, options)
	if err != nil {
		return nil, nil, err
	}
	var steps []step
	for queue := current.Causes; len(queue) > 0; {
		c := queue[0]
		queue = queue[1:]
		s, hasStep := stepFor(ctx, objects, c, options)
		if !hasStep || isAmong(futile, c) {
			continue
		}
		patched := slices.Clone(objects)
		patched[s.Index].Typed = s.After
		next, err := Check(ctx, patched, options)
		if err != nil {
			return nil, nil, err
		}
		if !helps(c, current, next) {
			continue
		}
		steps = append(steps, s)
		objects, current, queue = patched, next, next.Causes
		if len(steps) > maxStepsPerObject*len(objects) {
			return nil, nil, fmt.Errorf("the fixes for %s undo each other, so no file was changed", c.Object)
		}
	}
	return steps, current.Causes, nil
}

// helps is false for a patch that leaves its cause as it was, which every run would write again,
// and for one that trades a warning for an error.
func helps(fixed cause.Cause, before, after cause.Verdict) bool {
	stays := slices.ContainsFunc(after.Causes, func(c cause.Cause) bool { return isSameFinding(c, fixed) })
	isError := func(c cause.Cause) bool { return c.Severity == cause.Error }
	addsError := len(lists.Filter(after.Causes, isError)) > len(lists.Filter(before.Causes, isError))
	return !stays && (isError(fixed) || !addsError)
}

func isSameFinding(a, b cause.Cause) bool {
	return a.ID == b.ID && a.Object == b.Object && a.Summary == b.Summary && slices.Equal(a.Evidence, b.Evidence)
}

// stepFor makes the fix anew, because the cause's own patch is redacted and builds on others.
func stepFor(ctx context.Context, objects []manifest.Object, c cause.Cause, options Options) (step, bool) {
	index := slices.IndexFunc(objects, func(o manifest.Object) bool { return o.Ref == c.Object && o.Typed != nil })
	isImpossible := slices.ContainsFunc(options.impossible, func(r Repair) bool { return r.ID == c.ID && r.Object == c.Object })
	if index < 0 || isImpossible || whyLeft(c, objects, options) != "" {
		return step{}, false
	}
	before, _ := objects[index].Typed.(client.Object)
	c.Patch = nil
	c.Fixes = slices.Clone(c.Fixes)
	c.Fixes[0].Summary = strings.TrimSuffix(c.Fixes[0].Summary, redactedSuffix)
	after := remedy.PatchManifest(ctx, before, &c, options.remedyInputs())
	repair := Repair{ID: c.ID, Object: c.Object, Fix: c.Fixes[0].ID, Summary: c.Fixes[0].Summary}
	return step{repair, rewrite.Change{Index: index, After: after}, c}, len(c.Patch) > 0
}
