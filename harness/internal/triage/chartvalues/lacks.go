package chartvalues

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// LacksError means that no values were found that bring the change about and nothing else.
// It says that the chart lacks the setting only if nothing casts doubt on that.
type LacksError struct {
	// Fields are those that no value was found for.
	Fields []string
	// Near names values that set them, and SideEffects the other fields that those change. Both may be empty.
	Near, SideEffects []string

	// GaveUp means that the renders ran out.
	GaveUp bool
	// NeedsSubcharts means that the templates use a value that was left alone, because a missing subchart sees it too.
	NeedsSubcharts bool
	// MentionedIn names a value that has a flag of the fix, in a shape that no candidate could change.
	MentionedIn string
}

func (e *LacksError) Error() string {
	fields := Summarize(e.Fields)
	var text string
	switch {
	case e.GaveUp:
		text = fmt.Sprintf("the search for a setting for %s has given up after %d renders, so the chart may have one", fields, maxRenders)
	case e.MentionedIn != "":
		text = fmt.Sprintf("no setting was found for %s, but look at %s, which mentions it", fields, e.MentionedIn)
	case e.NeedsSubcharts:
		text = fmt.Sprintf("no setting was found for %s, but the values that a subchart sees were not tried", fields)
	default:
		text = "the chart lacks a setting for " + fields
	}
	if len(e.Near) > 0 {
		text += fmt.Sprintf("; %s would also change %s", strings.Join(e.Near, " with "), Summarize(e.SideEffects))
	}
	return text
}

func (s *search) lacks(gaveUp bool) *LacksError {
	return &LacksError{
		Fields:         s.describe(s.missing),
		Near:           s.near,
		SideEffects:    s.sideEffects,
		GaveUp:         gaveUp,
		NeedsSubcharts: slices.ContainsFunc(s.contents.referenced, s.reachesMissingSubchart),
		MentionedIn:    s.keyThatMentionsFlag(),
	}
}

func (s *search) keyThatMentionsFlag() string {
	values := s.current()
	for _, f := range sorted(s.missing) {
		if !f.isFlag() || s.base[f] == "" {
			continue
		}
		name := regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimLeft(f.item, "-"), ""))
		mention := regexp.MustCompile(`--` + name + `[^\w-]|[\s",;]` + name + `=|:"` + name + `"`)
		for _, k := range s.keys() {
			value := valueAt(values, k)
			if _, isMap := value.(Values); !isMap && mention.MatchString(asJSON(value)) {
				return k.String()
			}
		}
	}
	return ""
}
