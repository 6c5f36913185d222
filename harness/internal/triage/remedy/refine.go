package remedy

import (
	"context"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// RefineCause checks a cause against the cluster's Secrets and ConfigMaps, which a diagnosis does not read.
// A pod's log complains of a wrong value until its back-off ends, even if the user has deleted that value since.
// The cause is returned unchanged unless exactly one key is missing.
func RefineCause(ctx context.Context, c *kube.Client, found cause.Cause) cause.Cause {
	if !found.Traits.LogMayBeStale {
		return found
	}
	gaps, err := missingConfigs(ctx, c, found.Object)
	if err != nil || len(gaps) != 1 || len(gaps[0].Keys) != 1 {
		return found
	}
	return diagnose.AsDeletedKey(found, gaps[0].Object, gaps[0].Keys[0])
}

// missingConfigs lists the Secrets, ConfigMaps and keys that a workload's next pod could not start without.
func missingConfigs(ctx context.Context, c *kube.Client, ref object.Ref) ([]podrefs.Gap, error) {
	workload, err := c.Get(ctx, ref)
	if err != nil {
		return nil, err
	}
	spec := object.PodSpec(workload)
	if spec == nil {
		return nil, nil
	}
	present := podrefs.Set{}
	required := podrefs.Set{}.MissingConfig(ref.Namespace, spec) // An empty set lacks everything that the pod needs.
	for _, wanted := range required {
		config, err := getOrNil(ctx, c, wanted.Object)
		if err != nil {
			return nil, err
		}
		if config != nil {
			present[wanted.Object] = config
		}
	}
	return present.MissingConfig(ref.Namespace, spec), nil
}
