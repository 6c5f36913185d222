package snapshot

import (
	"fmt"
	"slices"
)

// A Refusal records that the user may not list one kind of object across the cluster.
type Refusal struct {
	Kind string `json:"kind"`
	// Allowed has the namespaces in which the kind could be listed all the same.
	Allowed []Scope `json:"allowed,omitempty"`
}

// A Scope is one namespace. It is a struct because redaction knows a namespace by the name of its field.
type Scope struct {
	Namespace string `json:"namespace"`
}

func newRefusal(resource Resource, allowed []string) Refusal {
	refusal := Refusal{Kind: resource.Kind}
	for _, namespace := range allowed {
		refusal.Allowed = append(refusal.Allowed, Scope{namespace})
	}
	return refusal
}

// Refused records that a resource could be listed only in some namespaces, or in none, and says so in Unseen.
func (s *Snapshot) Refused(resource Resource, allowed []string) {
	refusal := newRefusal(resource, allowed)
	s.Refusals = append(s.Refusals, refusal)
	s.Unseen = append(s.Unseen, refusal.String())
	if resource.mayHoldCCM {
		s.Whole = false
	}
}

// Hides reports whether objects of a kind could not be listed in a namespace. For nodes, the namespace is empty.
func (s *Snapshot) Hides(kind, namespace string) bool {
	return s.RefusalOf(kind, namespace) != ""
}

// RefusalOf says in a sentence why objects of a kind are hidden in a namespace. It returns "" if they are not.
func (s *Snapshot) RefusalOf(kind, namespace string) string {
	for _, refusal := range s.Refusals {
		if refusal.Kind == kind && !slices.Contains(refusal.Allowed, Scope{namespace}) {
			return refusal.String()
		}
	}
	return ""
}

// String is the sentence that a verdict shows.
func (r Refusal) String() string {
	what := r.Kind
	for _, resource := range Resources {
		if resource.Kind == r.Kind {
			what = resource.Name
		}
	}
	var namespaces []string
	for _, scope := range r.Allowed {
		namespaces = append(namespaces, scope.Namespace)
	}
	if len(namespaces) > 0 {
		what += fmt.Sprintf(" outside the namespaces %v", namespaces)
	}
	return what + ": this user may not list them"
}
