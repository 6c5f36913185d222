package remedy

import (
	"context"
	"fmt"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

// AddSource works out how the owner of what an option changes can be given the same fix. It changes nothing.
func (p *Plan) AddSource(ctx context.Context, c *kube.Client, option Option, inputs source.Inputs) {
	var owner source.Owner
	var owned []source.Change
	var others []Change
	for _, change := range option.Changes {
		var its source.Owner
		holdsData := kube.Data(change.after) != nil // A value would have to spell it out.
		if change.before != nil && !holdsData {
			its = source.OwnerOf(ctx, c, change.before)
		}
		if its.Tool == "" || (len(owned) > 0 && its != owner) {
			others = append(others, change)
			continue
		}
		owner = its
		owned = append(owned, source.Change{
			Object:   change.Object,
			Before:   change.before,
			After:    change.after,
			Patch:    change.Patch,
			Redacted: change.Redacted,
		})
	}
	if len(owned) == 0 {
		return
	}
	p.Source = source.Advise(ctx, c, owner, owned, inputs)
	if p.Source == nil || p.Source.Instruction == "" {
		return
	}
	for _, change := range others {
		p.Source.Notes = append(p.Source.Notes, fmt.Sprintf("That does not %s %s, so apply the fix first.", change.Action, change.Object))
	}
}
