package snapshot

import (
	"regexp"
	"slices"
	"strings"
)

// storedRefusal is how files without the field "refusals" record one. It must not follow changes to Refusal.String.
var storedRefusal = regexp.MustCompile(`^(\w+)(?: outside the namespaces \[(.*)\])?: this user may not list them$`)

// Migrate fills in the fields that a stored snapshot or bundle lacks because an earlier release wrote it.
func (s *Snapshot) Migrate() {
	s.migrateRefusals()
	// Files without the field "secretUnread" have a note that starts with the Secret's name.
	isAboutSecret := func(note string) bool { return strings.HasPrefix(note, "Secret ") }
	s.SecretUnread = s.SecretUnread || slices.ContainsFunc(s.Unseen, isAboutSecret)
}

func (s *Snapshot) migrateRefusals() {
	if len(s.Refusals) > 0 {
		return
	}
	for _, note := range s.Unseen {
		parts := storedRefusal.FindStringSubmatch(note)
		if parts == nil {
			continue
		}
		for _, resource := range Resources {
			if resource.Name == parts[1] {
				s.Refusals = append(s.Refusals, newRefusal(resource, strings.Fields(parts[2])))
			}
		}
	}
}
