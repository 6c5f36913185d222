package diagnose

import (
	"fmt"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var rejectedProvider = []sign{
	logSign(`(?i)(?:unknown|unsupported|unrecogni[sz]ed|not recogni[sz]ed|invalid) cloud[- ]provider(?: name)?(?::? "|: |\s*$)([\w.-]*)`),
	logSign(`--cloud-provider cannot be empty()`),
	// With "external", k8s.io/cloud-provider returns no provider and no error.
	logSign(`(?i)cloud provider is nil()`),
}

var unknownCloudProvider = &Rule{
	ID:      cause.UnknownCloudProvider,
	What:    "The controller does not know the provider's name that it is given.",
	Signs:   `It exits with "unknown cloud provider" or the like. A CCM that is given "external", which is the kubelet's value, finds no provider.`,
	Remedy:  "Automatic, given the right name (--provider). A bare pod is recreated, as its arguments cannot be patched.",
	Example: "https://github.com/kubernetes-sigs/cluster-api/issues/58",
	stage:   starting,
	find: eachClue(func(_ *view, c *clue) *finding {
		groups := c.match(rejectedProvider...)
		if groups == nil || c.survived() {
			return nil
		}
		name := groups[1]
		if name == "" {
			name, _ = podflags.Value(c.of.container(c.container), "cloud-provider")
		}
		summary := fmt.Sprintf("it does not know the cloud provider %q", name)
		if name == "" {
			summary = "it is given no cloud provider that it knows"
		}
		return &finding{
			summary: summary, permanent: true, detail: cause.Detail{Word: name},
			fixes: []cause.Fix{setProvider},
		}
	}),
	foresee: eachPlanned(func(_ *view, w *workload) []*finding {
		c := w.container("")
		if name, _ := podflags.Value(c, "cloud-provider"); w.role != cloudController || name != "external" {
			return nil
		}
		return []*finding{{
			summary: `"external" is the kubelet's value, and names no provider to a CCM`, permanent: true, unsure: true,
			facts: fact("spec", "--cloud-provider=external"), fixes: []cause.Fix{setProvider}, detail: cause.Detail{Field: w.wordField(c, "-cloud-provider")},
		}}
	}),
}

var setProvider = cause.Fix{ID: cause.SetProvider, Summary: "Give it the provider's name that it was built with", Needs: "--provider NAME"}
