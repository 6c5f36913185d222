package chartvalues

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

var (
	markerPattern = regexp.MustCompile(`zq(\d+)qz`)
	// imagePart names the parts of an image that a chart may take from Chart.yaml, where their values are empty or are templates.
	imagePart = regexp.MustCompile(`(?i)tag$|version$|registry$`)
)

func marker(number int) string { return fmt.Sprintf("zq%dqz", number) }

// probeOldValues is for a text that a template puts together from several values, such as an image or a path.
func (s *search) probeOldValues(ctx context.Context) error {
	values := s.current()
	keys := s.keys()
	held := lists.Filter(keys, func(k key) bool {
		text, _ := valueAt(values, k).(string)
		return len(text) > 1 && slices.ContainsFunc(s.missing, func(f field) bool { return strings.Contains(s.base[f], text) })
	})
	isHeld := func(k key) bool {
		return slices.ContainsFunc(held, func(other key) bool { return slices.Equal(other, k) })
	}
	groups := [][]key{held}
	for _, k := range keys {
		isBesideHeld := slices.ContainsFunc(held, func(other key) bool { return slices.Equal(other.parent(), k.parent()) })
		if isBesideHeld && !isHeld(k) && isScalar(valueAt(values, k)) && imagePart.MatchString(k.name()) {
			groups = append(groups, append(slices.Clone(held), k))
		}
	}
	return probeGroups(ctx, groups, s.lacksText, s.probe)
}

// probeOtherValues looks for a value whose name and content say nothing of what it sets.
func (s *search) probeOtherValues(ctx context.Context) error {
	values := s.current()
	keys := s.keys()
	texts := lists.Filter(keys, func(k key) bool {
		value := valueAt(values, k)
		_, isSwitch := value.(bool)
		return isScalar(value) && !isSwitch && !hasChild(keys, k)
	})
	return probeGroups(ctx, [][]key{texts}, s.lacksText, s.probe)
}

func hasChild(keys []key, k key) bool {
	return slices.ContainsFunc(keys, func(other key) bool { return slices.Equal(other.parent(), k) })
}

// probeGroups halves each group that a probe does not settle, for as long as a probe is needed.
func probeGroups(ctx context.Context, groups [][]key, isNeeded func() bool, probe func(context.Context, []key) (bool, error)) error {
	for len(groups) > 0 && isNeeded() {
		group := groups[0]
		groups = groups[1:]
		if len(group) == 0 {
			continue
		}
		isSettled, err := probe(ctx, group)
		if err != nil {
			return err
		}
		if !isSettled && len(group) > 1 {
			groups = append(groups, group[:len(group)/2], group[len(group)/2:])
		}
	}
	return nil
}

// lacksText reports whether the fix still needs a field to say something, which a marker could stand for.
func (s *search) lacksText() bool {
	needsText := func(f field) bool {
		text := strings.TrimPrefix(s.wanted[f], present)
		return text != "" && text != "true" && (f.item == "" || f.isFlag())
	}
	return !s.hasFix() && slices.ContainsFunc(s.missing, needsText)
}

// probe renders a marker in place of each value of a group, and tries what the markers' places suggest.
// A group is not settled if the chart refuses it, or if its markers reach the fix but give no values for it.
func (s *search) probe(ctx context.Context, group []key) (isSettled bool, err error) {
	values := s.current()
	for i, k := range group {
		values = with(values, k, marker(i))
	}
	documents, err := s.attemptWithinBound(ctx, values)
	if err != nil || !s.hasObjectOfFix(documents) {
		return false, err
	}
	marked := facts{}
	for _, d := range documents {
		marked.add(field{document: d.id}, d.content)
	}
	isSettled = true
	for _, f := range sorted(s.missing) {
		candidates, isReached := s.solveAll(f, marked, group)
		kept, err := s.keepFirst(ctx, candidates)
		if err != nil {
			return false, err
		}
		isSettled = isSettled && (kept || !isReached || !slices.Contains(s.missing, f))
	}
	return isSettled, nil
}

func sorted(fields []field) []field {
	return slices.SortedFunc(slices.Values(fields), func(a, b field) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}

// solveAll goes by the field's last name alone, because a marker may have renamed the container.
func (s *search) solveAll(f field, marked facts, group []key) (candidates []candidate, isReached bool) {
	alike := lists.Filter(slices.Collect(maps.Keys(marked)), func(other field) bool {
		return other.document == f.document && other.name() == f.name() && other.item == f.item && markerPattern.MatchString(marked[other])
	})
	for _, other := range sorted(alike) {
		if solution := s.solve(marked[other], s.wanted[f], group); len(solution) > 0 {
			candidates = append(candidates, solution)
		}
	}
	return candidates, len(alike) > 0
}

// solve returns what the markers in a text have to be for it to read as wanted. A value stays as it is wherever it can.
func (s *search) solve(marked, wanted string, group []key) candidate {
	values := s.current()
	var keys []key
	pattern := markerPattern.ReplaceAllStringFunc(regexp.QuoteMeta(marked), func(found string) string {
		number, err := strconv.Atoi(markerPattern.FindStringSubmatch(found)[1])
		if err != nil || number >= len(group) {
			return found
		}
		keys = append(keys, group[number])
		old := asText(valueAt(values, group[number]))
		anything := ".*?"
		if strings.Contains(old, "/") {
			anything = ".*"
		}
		return "(" + regexp.QuoteMeta(old) + "|" + anything + ")"
	})
	expression, err := regexp.Compile("(?s)^" + pattern + "$")
	if err != nil {
		return nil
	}
	match := expression.FindStringSubmatch(wanted)
	spansWords := func(text string) bool { return strings.Contains(text, present) }
	if match == nil || slices.ContainsFunc(match[1:], spansWords) {
		return nil
	}
	var solution candidate
	for i, k := range keys {
		if old := valueAt(values, k); asText(old) != match[i+1] {
			solution = append(solution, assignment{k, typedLike(old, match[i+1])})
		}
	}
	return solution
}
