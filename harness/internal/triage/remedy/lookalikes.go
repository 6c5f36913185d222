package remedy

import (
	"fmt"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// handsOver holds the fixes that give a workload something which its author could not have taken: rights, or the operator's credentials.
var handsOver = map[cause.FixID]bool{
	cause.CorrectBinding:   true,
	cause.GrantPermissions: true,
	cause.ReplaceConfig:    true,
	cause.SetPodSecurity:   true,
	cause.SupplyConfig:     true,
	cause.SupplyFile:       true,
}

// checkRecipient keeps those fixes from a workload that may only look like the cluster's CCM.
func checkRecipient(found cause.Cause, id cause.FixID) error {
	if !handsOver[id] || found.Detail.Doubt == "" {
		return nil
	}
	return fmt.Errorf("%s may not be this cluster's CCM (%s), so find out whose it is before you give it anything",
		found.Object, found.Detail.Doubt)
}
