package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// UnknownCloudProvider means that the controller rejects the provider's name.
const UnknownCloudProvider cause.ID = "unknown-cloud-provider"

func init() {
	register(Rule{
		ID:   UnknownCloudProvider,
		What: "The controller does not know the provider's name that it is given.",
		Signs: `It exits with "unknown cloud provider" or the like. ` +
			`A CCM that is given "external", which is the kubelet's value, finds no provider.`,
		Remedy:  "Automatic, given the right name (--provider). A bare pod is recreated, as its arguments cannot be patched.",
		Example: "https://github.com/kubernetes-sigs/cluster-api/issues/58",
		Traits:  cause.Traits{Rank: cause.RankStartUp + 40, Stage: cause.Starting},
		find:    eachClue(findUnknownCloudProvider),
		predict: eachSpec(predictUnknownCloudProvider),
	})
}

var setProvider = cause.Fix{
	ID:      cause.SetProvider,
	Summary: "Give it the provider's name that it was built with, in --cloud-provider",
	Needs:   "--provider NAME",
}

func findUnknownCloudProvider(_ *view, c *clue) *finding {
	if !c.is(signatures.UnknownCloudProvider) || c.wasSurvived() {
		return nil
	}
	given, _ := podflags.Value(c.containerSpec(), "cloud-provider")
	if value, needsShell := podflags.ReadShellValue("cloud-provider", given); needsShell {
		f := shellValue(c.workload, value)
		// Replacing the value would lose any flag that is within it.
		if value.Swallowed == "" {
			f.fixes = slices.Insert(f.fixes, 0, setProvider)
		}
		return f
	}
	name := cmp.Or(c.known.Group("provider"), given)
	summary := fmt.Sprintf("it does not know the cloud provider %q", name)
	if name == "" {
		summary = "it is given no cloud provider that it knows"
	}
	return c.withAdvice(&finding{summary: summary, fixes: []cause.Fix{setProvider}, detail: cause.Detail{Provider: name}})
}

func predictUnknownCloudProvider(v *view, w *workload) []*finding {
	if w.Role != workloads.CloudController {
		return nil
	}
	container := w.MainContainer()
	name, isGiven := podflags.Value(container, "cloud-provider")
	if value, needsShell := podflags.ReadShellValue("cloud-provider", name); needsShell {
		return asList(inArgument(w, value.Flag, shellValue(w, value)))
	}
	// A program that is set up through --cloud-config alone, as Harvester's is, has its provider built in.
	_, hasConfig := podflags.Value(container, "cloud-config")
	f := &finding{
		facts:  fact("spec", "--cloud-provider=%s", name),
		fixes:  []cause.Fix{setProvider},
		detail: cause.Detail{Field: argumentField(w, container, "-cloud-provider")},
		likely: true,
	}
	switch {
	case name == "external":
		f.summary = `"external" is the kubelet's value, and names no provider to a CCM`
	case isGiven && name == "":
		f.summary = "its --cloud-provider is empty, which the library refuses"
	case !isGiven && !hasConfig && !v.isOptional(w) && !podflags.HidesFlag(container, "cloud-provider"):
		f.summary = "it is given no --cloud-provider, and exits unless its image has a default"
		f.facts = fact("spec", "its command line names no provider")
		f.detail.Field = containerField(w, container)
		f.warning = true
	default:
		return nil
	}
	return []*finding{f}
}
