package chartvalues

import (
	"context"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// probeCollections looks for a list, a map or a text of flags whose name and content say nothing of where it goes.
func (s *search) probeCollections(ctx context.Context) error {
	values := s.current()
	keys := s.keys()
	collections := lists.Filter(keys, func(k key) bool {
		value := valueAt(values, k)
		text, _ := value.(string)
		return !isScalar(value) || strings.HasPrefix(text, "-") || (isEmpty(value) && !hasChild(keys, k))
	})
	isNeeded := func() bool { return !s.hasFix() && slices.ContainsFunc(s.goals, goal.isCollection) }
	return probeGroups(ctx, [][]key{collections}, isNeeded, s.probeCollection)
}

// probeCollection adds a marker to each value of a group, and makes each goal's change in the values whose markers reach it.
// A single value that refuses its marker may go anywhere.
func (s *search) probeCollection(ctx context.Context, group []key) (isSettled bool, err error) {
	marked := s.current()
	for i, k := range group {
		marked = with(marked, k, withMarker(valueAt(marked, k), marker(i)))
	}
	documents, err := s.attemptWithinBound(ctx, marked)
	isRefused := !s.hasObjectOfFix(documents)
	if err != nil || (isRefused && len(group) > 1) {
		return false, err
	}
	return true, s.tryAll(ctx, func() []candidate {
		var candidates []candidate
		values := s.current()
		for _, g := range lists.Filter(s.goals, goal.isCollection) {
			reached := s.textAtGoal(documents, g)
			for i, k := range group {
				if isRefused || strings.Contains(reached, marker(i)) {
					candidates = append(candidates, g.candidatesAt(values, k)...)
				}
			}
		}
		return candidates
	})
}

func withMarker(value any, marker string) any {
	switch value := value.(type) {
	case string:
		return marker
	case Values:
		return with(value, key{marker}, marker)
	}
	items, _ := value.([]any)
	return append(slices.Clone(items), marker)
}

// textAtGoal returns what the objects that still lack the fix have in the places that are named like the goal.
func (s *search) textAtGoal(documents []document, g goal) string {
	names := []string{g.name}
	if isArguments(g.name) {
		names = []string{"args", "command"}
	}
	var text string
	for _, d := range documents {
		if slices.ContainsFunc(s.missing, func(f field) bool { return f.document == d.id }) {
			text += textAt(d.content, names)
		}
	}
	return text
}

// textAt joins the fields and the flags, at any depth, that have one of the names.
func textAt(value any, names []string) string {
	var text string
	switch value := value.(type) {
	case Values:
		for name, inner := range value {
			if slices.Contains(names, name) {
				text += asJSON(inner)
			} else {
				text += textAt(inner, names)
			}
		}
	case []any:
		for _, item := range value {
			text += textAt(item, names)
		}
	case string:
		if slices.Contains(names, strings.TrimPrefix(identity(value), "--")) {
			text = value
		}
	}
	return text
}
