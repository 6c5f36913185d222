// Package check is 'repro check': it judges manifests before they are installed.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// NoController is why manifests get no verdict.
const NoController = "nothing in the input initialises nodes: " +
	"it has no cloud controller manager or node manager, or one that only serves load balancers or the life cycle of nodes"

// Options say where the manifests will go, and what counts as a failure.
type Options struct {
	Profile       profile.Profile
	Library       upstream.Version
	Architectures []string
	CheckImages   bool
	Strict        bool
	Ignore        []string
	// SearchTime bounds the search for one chart's values. Zero means three minutes.
	SearchTime time.Duration
	// Progress is told now and then that such a search goes on. It may be nil.
	Progress func(string)

	// images keeps the answers of registries from one round of fixes to the next.
	images map[string]diagnose.Image
	// keepsSelector is for a chart that has no value for an affinity, and impossible has the repairs that it has no value for at all.
	keepsSelector bool
	impossible    []Repair
}

// Check judges manifests. A defect in them is in the verdict, and an error means that they could not be judged.
func Check(ctx context.Context, objects []manifest.Object, options Options) (cause.Verdict, error) {
	ignored, err := ignoredIDs(objects, options.Ignore)
	if err != nil {
		return cause.Verdict{}, err
	}
	install, err := describeInstall(ctx, objects, options)
	if err != nil {
		return cause.Verdict{}, err
	}
	prediction := diagnose.Predict(install)

	verdict := cause.Verdict{Profile: options.Profile.Name, Causes: []cause.Cause{}, Next: []string{}}
	for _, c := range prediction.Causes {
		c.Position = Locate(objects, c)
		if ignored.has(c) {
			verdict.Ignored = append(verdict.Ignored, c)
		} else {
			verdict.Causes = append(verdict.Causes, c)
		}
	}
	for _, c := range prediction.Notes {
		if !ignored.has(c) {
			verdict.Notes = append(verdict.Notes, cause.Note{ID: c.ID, Object: c.Object, Summary: c.Summary, Position: Locate(objects, c)})
		}
	}
	addPatches(ctx, objects, verdict.Causes, options)
	redactPatches(install.Objects, verdict.Causes)
	setStatus(&verdict, prediction.Controller, options.Strict)
	return verdict, ctx.Err()
}

func describeInstall(ctx context.Context, objects []manifest.Object, options Options) (diagnose.Install, error) {
	if err := RefuseUnrendered(objects); err != nil {
		return diagnose.Install{}, err
	}
	install := diagnose.Install{
		Objects:       Typed(objects),
		Profile:       options.Profile,
		Library:       options.Library,
		Architectures: options.Architectures,
	}
	if !options.CheckImages {
		return install, nil
	}
	images, err := askRegistries(ctx, objects, options.images)
	install.Images = images
	return install, err
}

// setStatus sums a verdict up. The ccm is nil where the manifests have none.
func setStatus(verdict *cause.Verdict, ccm *workloads.Workload, strict bool) {
	first, broken := verdict.FirstError()
	switch {
	case broken:
		verdict.Status = cause.Broken
		verdict.Summary = fmt.Sprintf("this cannot bootstrap on %s: %s", verdict.Profile, first.Summary)
		verdict.Next = []string{"repro explain " + string(first.ID)}
	case ccm == nil:
		verdict.Status = cause.Inconclusive
		verdict.Summary = NoController
		verdict.Candidates = []cause.ID{diagnose.CCMNotInstalled}
		verdict.Next = []string{"repro check CCM-MANIFEST..."}
	case strict && len(verdict.Causes) > 0:
		verdict.Status = cause.Broken
		verdict.Summary = "--strict fails on a warning: " + verdict.Causes[0].Summary
	default:
		verdict.Status = cause.Healthy
		verdict.Summary = fmt.Sprintf("nothing in the manifests keeps %s from initialising %s", ccm.Ref, describeNodes(verdict.Profile))
	}
}

// describeNodes names a profile's nodes. A user's profile may be named after its file, which is no adjective.
func describeNodes(name string) string {
	if slices.Contains(profile.Names(), name) {
		return "fresh " + name + " nodes"
	}
	return "the fresh nodes of " + name
}

// Typed returns the objects of the kinds that Kubernetes has built in.
func Typed(objects []manifest.Object) []runtime.Object {
	var typed []runtime.Object
	for _, o := range objects {
		if o.Typed != nil {
			typed = append(typed, o.Typed)
		}
	}
	return typed
}

// Locate finds the line that a cause is about, if its object is in the manifests.
func Locate(objects []manifest.Object, c cause.Cause) cause.Position {
	ref := cmp.Or(c.Detail.FieldIn, c.Object)
	i := slices.IndexFunc(objects, func(o manifest.Object) bool { return o.Ref == ref })
	if i < 0 {
		return cause.Position{}
	}
	return objects[i].Locate(c.Detail.Field...)
}
