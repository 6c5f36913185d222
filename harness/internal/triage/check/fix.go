package check

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/rewrite"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// Fixed is the result of 'repro check --fix'. Its verdict is on the manifests as they are afterwards.
type Fixed struct {
	cause.Verdict
	Repairs []Repair   `json:"fixed"`
	Files   []FileDiff `json:"files"`
	Charts  []ChartFix `json:"charts,omitempty"`
	Unfixed []Unfixed  `json:"unfixed,omitempty"`
}

// A Repair is a cause, with the fix that was written for it.
type Repair struct {
	ID      cause.ID    `json:"id"`
	Object  object.Ref  `json:"object"`
	Fix     cause.FixID `json:"fix"`
	Summary string      `json:"summary"`
}

// A FileDiff shows what was done to a file, without its credentials.
type FileDiff struct {
	File string `json:"file"`
	Diff string `json:"diff"`
}

// Unfixed is a cause whose patch was not written.
type Unfixed struct {
	ID     cause.ID   `json:"id"`
	Object object.Ref `json:"object"`
	// Summary is that of the cause, since an object may have several with one id.
	Summary string `json:"summary"`
	Reason  string `json:"reason"`
}

func unfixedFor(c cause.Cause, reason string) Unfixed {
	return Unfixed{ID: c.ID, Object: c.Object, Summary: c.Summary, Reason: reason}
}

// Fix edits a draft until nothing that fails the check has a patch left. It is for the caller to save the draft.
func Fix(ctx context.Context, draft *rewrite.Draft, options Options) (Fixed, error) {
	options.images = map[string]diagnose.Image{}
	objects := draft.Objects()
	steps, remaining, err := planSteps(ctx, objects, options)
	if err != nil {
		return Fixed{}, err
	}
	result := Fixed{Repairs: []Repair{}}
	for _, group := range groupByInput(objects, steps) {
		input := objects[group[0].Index].Input()
		if !input.IsChart() {
			result.write(ctx, draft, input.Path(), group)
		} else if err := result.findValues(ctx, draft, input.Path(), options); err != nil {
			return Fixed{}, err
		}
	}
	result.leaveFutile(remaining, objects, options)
	result.Verdict, err = Check(ctx, draft.Objects(), options)
	if err != nil {
		return Fixed{}, err
	}
	for _, c := range result.Causes {
		hasRisk := len(c.Fixes) > 0 && c.Fixes[0].Risk != ""
		if reason := whyLeft(c, draft.Objects(), options); reason != "" && (len(c.Patch) > 0 || hasRisk) {
			result.Unfixed = append(result.Unfixed, unfixedFor(c, reason))
		}
	}
	r := redact.ForObjects(Typed(objects)...)
	r.Fields(&result.Repairs)
	r.Fields(&result.Unfixed)
	for i := range result.Charts {
		if err := result.Charts[i].redact(r); err != nil {
			return Fixed{}, err
		}
	}
	result.Files, err = diffsOf(draft, r)
	return result, err
}

// diffsOf shows no unchanged lines of manifests that hold a credential. YAML may spell one in ways that a redactor does not find,
// and a hunk may start after the name that gives it away.
func diffsOf(draft *rewrite.Draft, r *redact.Redactor) ([]FileDiff, error) {
	holdsCredential := func(o manifest.Object) bool {
		content, _ := json.Marshal(o.Raw().Object) // It came from JSON.
		_, isRedacted := r.Patch(content)
		return isRedacted || o.Ref.Kind == object.Secret
	}
	edits := draft.Edits()
	contextLines := udiff.DefaultContextLines
	if len(edits) > 0 && slices.ContainsFunc(draft.Objects(), holdsCredential) {
		contextLines = 0
	}
	diffs := []FileDiff{}
	for _, edit := range edits {
		diff, err := udiff.ToUnified(edit.File, edit.File, edit.Before, udiff.Lines(edit.Before, edit.After), contextLines)
		if err != nil {
			return nil, err
		}
		diffs = append(diffs, FileDiff{edit.File, r.Quote(withStandardHeaders(diff))})
	}
	return diffs, nil
}

func groupByInput(objects []manifest.Object, steps []step) [][]step {
	var groups [][]step
	for _, s := range steps {
		i := slices.IndexFunc(groups, func(group []step) bool { return objects[group[0].Index].Input() == objects[s.Index].Input() })
		if i < 0 {
			groups = append(groups, []step{s})
		} else {
			groups[i] = append(groups[i], s)
		}
	}
	return groups
}

// write makes all the steps for one input, or none.
func (f *Fixed) write(ctx context.Context, draft *rewrite.Draft, path string, steps []step) {
	changes := make([]rewrite.Change, len(steps))
	for i, s := range steps {
		changes[i] = s.Change
	}
	if err := draft.Apply(ctx, changes); err != nil {
		f.leave(steps, fmt.Sprintf("nothing in %s was changed: %v", path, err))
		return
	}
	for _, s := range steps {
		f.Repairs = append(f.Repairs, s.Repair)
	}
}

func (f *Fixed) leave(steps []step, reason string) {
	for _, s := range steps {
		if unfixed := unfixedFor(s.answers, reason); !slices.Contains(f.Unfixed, unfixed) {
			f.Unfixed = append(f.Unfixed, unfixed)
		}
	}
}

// leaveFutile lists the causes whose patch was tried, and did not help.
func (f *Fixed) leaveFutile(remaining []cause.Cause, objects []manifest.Object, options Options) {
	for _, c := range remaining {
		if len(c.Patch) == 0 || whyLeft(c, objects, options) != "" {
			continue
		}
		reason := "its patch alone would not remove the error"
		if c.Severity != cause.Error {
			reason = "its patch would bring an error, or would not remove the warning"
		}
		f.Unfixed = append(f.Unfixed, unfixedFor(c, reason))
	}
}
