package check

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/rewrite"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// ChartFix has the values with which a chart renders some repairs, and no other change.
type ChartFix struct {
	Chart   string   `json:"chart"`
	Repairs []Repair `json:"fixes"`
	// Values go in a further file of values.
	Values chartvalues.Values `json:"values,omitempty"`
	// Edits are changes to the values that the user gave, which a further file cannot make.
	Edits []string `json:"edits,omitempty"`
	// Redacted means that Values or Edits have lost a credential, which the user has to put back.
	Redacted bool `json:"redacted,omitempty"`
}

// redact is needed because a value repeats a whole list of the chart's defaults to change one item.
func (f *ChartFix) redact(r *redact.Redactor) error {
	r.Fields(&f.Repairs)
	values, _ := json.Marshal(f.Values) // They came from JSON.
	values, f.Redacted = r.Patch(values)
	f.Redacted = f.Redacted || r.WouldRedact(&f.Edits)
	r.Fields(&f.Edits)
	f.Values = nil
	return json.Unmarshal(values, &f.Values)
}

// findValues looks for the values that make a chart's repairs. Where one has none, it plans the others again without it.
func (f *Fixed) findValues(ctx context.Context, draft *rewrite.Draft, path string, options Options) error {
	source := draft.Source()
	values, err := chartvalues.ReadValues(ctx, source.Values, source.Set, bytes.NewReader(draft.Stdin()))
	if err != nil {
		return fmt.Errorf("the values for %s: %w", path, err)
	}
	chart := chartvalues.Chart{Path: path, Namespace: source.Namespace, KubeVersion: source.KubeVersion, Values: values}
	searching, stop := chartvalues.StartClock(ctx, cmp.Or(options.SearchTime, chartvalues.TimeLimit), options.Progress)
	defer stop()
	for {
		steps, _, err := planSteps(ctx, draft.Objects(), options)
		steps = lists.Filter(steps, func(s step) bool { return draft.Objects()[s.Index].Input().Path() == path })
		if err != nil || len(steps) == 0 {
			return err
		}
		settings, failed, failure := settingsFor(searching, chart, draft, steps)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case failure == nil:
			f.Charts = append(f.Charts, newChartFix(path, steps, settings))
			return nil
		case failed.Fix == cause.MatchNodeLabels && !options.keepsSelector:
			options.keepsSelector = true
		default:
			options.impossible = append(options.impossible, failed.Repair)
			f.leave([]step{failed}, path+": "+failure.Error())
		}
	}
}

// settingsFor returns the settings for all the steps, or else the step after the last one that it has settings for.
func settingsFor(ctx context.Context, chart chartvalues.Chart, draft *rewrite.Draft, steps []step) ([]chartvalues.Setting, step, error) {
	var failed step
	var failure error
	for last, s := range slices.Backward(steps) {
		found, err := chartvalues.Find(ctx, chart, chartChanges(draft, steps[:last+1])...)
		if err == nil && found.LacksStrategy {
			err = errors.New("no setting was found for the rollout's strategy")
		}
		if err == nil {
			return found.Settings, failed, failure
		}
		failed, failure = s, err
	}
	return nil, failed, failure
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
