package check

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/rewrite"
)

// ChartFix has the values with which a chart renders some repairs, and no other change.
type ChartFix struct {
	Chart   string   `json:"chart"`
	Repairs []Repair `json:"fixes"`
	// Values go in a further file of values.
	Values chartvalues.Values `json:"values,omitempty"`
	// Edits are changes to the values that the user gave, which a further file cannot make.
	Edits []string `json:"edits,omitempty"`
}

// findValues looks for the values that make as many of a chart's steps as it can.
// Each step builds on those before it, so it gives the last up first.
func (f *Fixed) findValues(ctx context.Context, draft *rewrite.Draft, path string, steps []step) {
	source := draft.Source()
	values, err := chartvalues.ReadValues(ctx, source.Values, source.Set, bytes.NewReader(draft.Stdin()))
	if err != nil {
		f.leave(steps, "the values for "+path+" cannot be read: "+err.Error())
		return
	}
	chart := chartvalues.Chart{Path: path, Namespace: source.Namespace, KubeVersion: source.KubeVersion, Values: values}
	for len(steps) > 0 {
		found, err := chartvalues.Find(ctx, chart, chartChanges(draft, steps)...)
		if err == nil && found.LacksStrategy {
			err = errors.New("the chart lacks a setting for the rollout's strategy")
		}
		if err == nil {
			f.Charts = append(f.Charts, newChartFix(path, steps, found.Settings))
			return
		}
		last := len(steps) - 1
		f.leave(steps[last:], path+": "+err.Error())
		steps = steps[:last]
	}
}

// chartChanges has one change for each object, from what the chart renders to what the last step leaves.
func chartChanges(draft *rewrite.Draft, steps []step) []chartvalues.Change {
	var changes []chartvalues.Change
	for _, s := range steps {
		changes = slices.DeleteFunc(changes, func(earlier chartvalues.Change) bool { return earlier.Object == s.Object })
		changes = append(changes, chartvalues.Change{Object: s.Object, Before: draft.Objects()[s.Index].Typed, After: s.After})
	}
	return changes
}

func newChartFix(path string, steps []step, settings []chartvalues.Setting) ChartFix {
	values, others := chartvalues.Overlay(settings)
	fix := ChartFix{Chart: path, Values: values}
	for _, s := range steps {
		fix.Repairs = append(fix.Repairs, s.Repair)
	}
	for _, setting := range others {
		fix.Edits = append(fix.Edits, setting.String())
	}
	return fix
}
