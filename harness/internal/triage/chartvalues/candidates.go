package chartvalues

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

var (
	notAlphanumeric = regexp.MustCompile(`[^a-z0-9]`)
	// argumentsKey has the words with which charts name a program's arguments.
	argumentsKey = regexp.MustCompile(`args|arguments|flags|params|options|command`)
)

// keys lists the keys that the chart has or refers to, and that may be set.
func (s *search) keys(more ...key) []key {
	values := s.current()
	seen := map[string]bool{}
	return lists.Filter(slices.Concat(keysOf(values, nil), s.contents.referenced, more), func(k key) bool {
		isNew := !seen[k.String()]
		seen[k.String()] = true
		return isNew && !s.reachesMissingSubchart(k) && !isBelowOtherThanMap(values, k)
	})
}

func (s *search) reachesMissingSubchart(k key) bool {
	missing := s.chart.MissingSubcharts
	return slices.Contains(missing, k[0]) || (len(missing) > 0 && k[0] == "global")
}

func isBelowOtherThanMap(values Values, k key) bool {
	for depth := 1; depth < len(k); depth++ {
		above := valueAt(values, k[:depth])
		if _, isMap := above.(Values); !isMap && above != nil {
			return true
		}
	}
	return false
}

// byNameOrOldValue makes each goal's change in each value that is named like it or holds what it has now. The shortest come first.
func (s *search) byNameOrOldValue() []candidate {
	values := s.current()
	known := s.keys()
	keys := s.keys(lists.Filter(s.contents.guessed, func(k key) bool { return len(parts(valueAt(values, k.parent()))) > 0 })...)
	var candidates, guesses []candidate
	for _, g := range s.goals {
		for i, k := range keys {
			current := valueAt(values, k)
			if !g.isNamedLike(k) && !g.isHeldBy(current) {
				continue
			}
			found := g.candidatesAt(values, k)
			if i < len(known) {
				candidates = append(candidates, found...)
			} else {
				guesses = append(guesses, found...)
			}
			guesses = append(guesses, withSectionEnabled(values, k, found)...)
		}
	}
	length := func(c candidate) int {
		total := 0
		for _, a := range changesBetween(values, c.applyTo(values), nil) {
			total += len(a.key.String()) + len(asJSON(a.value))
			if isOfOtherType(valueAt(values, a.key), a.value) {
				total += oddTypePenalty
			}
		}
		return total
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(length(a), length(b)) })
	return append(candidates, guesses...)
}

func (g goal) candidatesAt(values Values, k key) []candidate {
	var candidates []candidate
	for _, value := range g.reshape(valueAt(values, k)) {
		candidates = append(candidates, candidate{{k, value}})
	}
	return candidates
}

// withSectionEnabled is for a value that counts only once the switch beside it is on.
func withSectionEnabled(values Values, k key, candidates []candidate) []candidate {
	enabled := k.parent().child("enabled")
	if isOn, isSwitch := valueAt(values, enabled).(bool); isOn || !isSwitch || k.name() == enabled.name() {
		return nil
	}
	var both []candidate
	for _, c := range candidates {
		both = append(both, slices.Concat(c, candidate{{enabled, true}}))
	}
	return both
}

// oddTypePenalty puts a value that changes its default's type behind the others.
const oddTypePenalty = 1 << 20

func isOfOtherType(old, value any) bool {
	_, removes := value.(absent)
	_, isText := value.(string)
	_, wasText := old.(string)
	isYAMLText := isText && !wasText && parseCollection(asText(value)) != nil
	return isYAMLText || (old != nil && !removes && isScalar(old) != isScalar(value))
}

func simplified(name string) string {
	return notAlphanumeric.ReplaceAllString(strings.ToLower(name), "")
}

// isNamedLike takes extraTolerations for tolerations, replicaCount for replicas, and provider for --cloud-provider.
func (g goal) isNamedLike(k key) bool {
	const shortestPart = 3
	name, keyName := simplified(g.name), simplified(k.name())
	if isArguments(name) {
		return argumentsKey.MatchString(keyName)
	}
	if keyName == "enabled" && len(k) > 1 {
		keyName = simplified(k.parent().name())
	}
	stem := strings.TrimSuffix(name, "s")
	keyHasName := len(stem) >= shortestPart && strings.Contains(keyName, stem)
	nameHasKey := len(keyName) > shortestPart && strings.Contains(name, keyName)
	return name == keyName || keyHasName || nameHasKey
}

// isHeldBy reports whether a value has something that the goal takes away.
func (g goal) isHeldBy(value any) bool {
	if isScalar(g.before) {
		_, isSwitch := value.(bool)
		return !isSwitch && asText(g.before) != "" && asText(value) == asText(g.before)
	}
	if text, isText := value.(string); isText {
		value = parseCollection(text)
		if value == nil {
			value = slices.Concat(splitAt(text, " "), splitAt(text, ","), splitAt(text, "\n"))
		}
	}
	oldItems, _ := g.before.([]any)
	newItems, _ := g.after.([]any)
	items, _ := value.([]any)
	if slices.ContainsFunc(without(oldItems, newItems), func(item any) bool { return indexOf(items, item) >= 0 }) {
		return true
	}
	oldParts, newParts, held := parts(g.before), parts(g.after), parts(value)
	return slices.ContainsFunc(namesOf(oldParts), func(name string) bool {
		part, has := held[name]
		return has && !equal(oldParts[name], newParts[name]) && asText(part) == asText(oldParts[name])
	})
}

// switches turns over each value that is true or false.
func (s *search) switches() []candidate {
	var candidates []candidate
	values := s.current()
	for _, k := range s.keys() {
		if isOn, isSwitch := valueAt(values, k).(bool); isSwitch {
			candidates = append(candidates, candidate{{k, !isOn}})
		}
	}
	return candidates
}
