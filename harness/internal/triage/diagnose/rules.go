package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// Rule is the one description of a cause: its id, its documentation, its traits, and how to find it.
type Rule struct {
	ID cause.ID `json:"id"`
	// What says what is wrong, Signs how it is recognised, and Remedy what to do. All three are for a person.
	What   string `json:"what"`
	Signs  string `json:"signs"`
	Remedy string `json:"remedy"`
	// Example is the address of a public report of it.
	Example string       `json:"example,omitempty"`
	Traits  cause.Traits `json:"-"`

	// find looks for the cause in a cluster, and in manifests that are placed on a profile's nodes.
	find finder
	// predict looks in manifests for what find would learn only from a running cluster. It may be nil.
	predict finder
}

// registered is filled by each rule's file when the program starts.
var registered []*Rule

func register(rule Rule) { registered = append(registered, &rule) }

// Rules lists every rule, with what blocks first at the front.
func Rules() []*Rule {
	byRank := func(a, b *Rule) int { return cmp.Compare(a.Traits.Rank, b.Traits.Rank) }
	return slices.SortedFunc(slices.Values(registered), byRank)
}

// IDs lists the id of every cause, with what blocks first at the front.
func IDs() []string {
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, string(rule.ID))
	}
	return ids
}

// RuleFor returns the rule of a cause, or nil.
func RuleFor(id cause.ID) *Rule {
	return lists.Find(registered, func(rule *Rule) bool { return rule.ID == id })
}

// ParseID checks an id that a user has typed.
func ParseID(text string) (cause.ID, error) {
	id := cause.ID(text)
	if RuleFor(id) == nil {
		return "", fmt.Errorf("no cause is named %q; %s", text, suggest.Hint(text, IDs()))
	}
	return id, nil
}

// runOrder is the order of rank, except that a rule runs after those that supersede it, and fallbacks run last.
var runOrder = sync.OnceValue(func() []*Rule {
	byRank := Rules()
	var order []*Rule
	visited := map[*Rule]bool{}

	var add func(rule *Rule)
	add = func(rule *Rule) {
		if visited[rule] {
			return
		}
		visited[rule] = true
		for _, other := range byRank {
			if slices.Contains(other.Traits.Supersedes, rule.ID) {
				add(other)
			}
		}
		order = append(order, rule)
	}

	for _, rule := range byRank {
		if !rule.Traits.IsFallback {
			add(rule)
		}
	}
	for _, rule := range byRank {
		add(rule)
	}
	return order
})
