package remedy

import (
	"context"

	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
)

var fixers = map[cause.FixID]func(context.Context, *edit) error{
	cause.AllowUnavailable:     allowUnavailable,
	cause.DropFlag:             dropFlag,
	cause.DropGate:             dropGate,
	cause.EnableNodeController: enableNodeController,
	cause.MatchNodeLabels:      matchNodeLabels,
	cause.PinOlderVersion:      pinOlderVersion,
	cause.ProbeOverHTTPS:       probeOverHTTPS,
	cause.RepointMount:         repointMount,
	cause.SetImage:             setImage,
	cause.SetProvider:          setProvider,
	cause.SupplyConfig:         supplyConfig,
	cause.SupplyFile:           supplyFile,
	cause.Tolerate:             tolerate,
	cause.UseHostNetwork:       useHostNetwork,
	cause.UseListedTag:         useListedTag,
	cause.UseNodeDNS:           useNodeDNS,
}
