package remedy

import (
	"context"
	"fmt"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var fixers = map[cause.FixID]func(context.Context, *edit) error{
	cause.AllowUnavailable:     allowUnavailable,
	cause.CorrectBinding:       correctBinding,
	cause.DisableCloudRoutes:   disableCloudRoutes,
	cause.DropFlag:             dropFlag,
	cause.DropGate:             dropFeatureGate,
	cause.EnableNodeController: enableNodeController,
	cause.GrantPermissions:     grantPermissions,
	cause.IncludeNodes:         includeNodes,
	cause.InstallManifests:     installManifests,
	cause.LowerRequests:        lowerRequests,
	cause.MatchNodeLabels:      matchNodeLabels,
	cause.PinOlderVersion:      pinOlderVersion,
	cause.ProbeOverHTTPS:       probeOverHTTPS,
	cause.ReplaceConfig:        replaceConfig,
	cause.RepointMount:         repointMount,
	cause.RollBack:             rollBack,
	cause.ScaleUp:              scaleUp,
	cause.SetImage:             setImage,
	cause.SetPodRange:          setPodRange,
	cause.SetPodSecurity:       setPodSecurity,
	cause.SetProvider:          setProvider,
	cause.ShowLogInStatus:      showLogInStatus,
	cause.SupplyConfig:         supplyConfig,
	cause.SupplyFile:           supplyFile,
	cause.Tolerate:             tolerate,
	cause.UseHostNetwork:       useHostNetwork,
	cause.UseImageEntrypoint:   useImageEntrypoint,
	cause.UseListedTag:         useListedTag,
	cause.UseNodeDNS:           useNodeDNS,
}

// needsNoWorkload holds the fixes that also work for a cause whose object is no workload.
var needsNoWorkload = map[cause.FixID]bool{
	cause.IncludeNodes:     true,
	cause.InstallManifests: true,
}

// FixIDs lists every fix.
func FixIDs() []string {
	ids := []string{string(cause.Manual)}
	for known := range fixers {
		ids = append(ids, string(known))
	}
	slices.Sort(ids)
	return ids
}

// CheckFixID returns an error unless the id is empty or names a fix.
func CheckFixID(id cause.FixID) error {
	if id != "" && !slices.Contains(FixIDs(), string(id)) {
		return fmt.Errorf("no fix is named %q; %s", id, suggest.Hint(string(id), FixIDs()))
	}
	return nil
}
