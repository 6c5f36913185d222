package report

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A large cluster has thousands, and the chain has already counted their pods.
const drawnVictims = 12

type causeView struct {
	cause.Cause
	Heading heading
	Badge   badge
	// What explains the id to a reader who has no 'repro explain' at hand.
	What        string
	Victims     []cause.Victim
	MoreVictims int
	WhereToFix  string
	Fixes       []fixView
}

type fixView struct {
	cause.Fix
	Label, Command string
	Diffs          []diffView
	Afterwards     string
}

type diffView struct {
	Caption string
	Lines   []diffLine
}

// A diffLine's Sign is its first character.
type diffLine struct{ Sign, Text string }

func viewCause(c cause.Cause, level int, label string) causeView {
	view := causeView{Cause: c, Heading: heading{level, string(c.ID)}, Badge: badge{bad, "✗", label}}
	if c.Severity == cause.Warning {
		view.Badge = badge{unsure, "!", "warning"}
	}
	for _, rule := range diagnose.Rules() {
		if rule.ID == c.ID {
			view.What = rule.What
		}
	}
	view.Victims = c.Blocked[:min(len(c.Blocked), drawnVictims)]
	view.MoreVictims = len(c.Blocked) - len(view.Victims)
	return view
}

func proposedFixes(c cause.Cause, withCommands bool) []fixView {
	views := make([]fixView, len(c.Fixes))
	for i, fix := range c.Fixes {
		views[i].Fix = fix
		if i > 0 {
			views[i].Label = "Or"
		}
		if withCommands && fix.ID != cause.Manual {
			views[i].Command = fixCommand(fix, i == 0)
		}
		if fix.Diff != "" {
			views[i].Diffs = []diffView{viewDiff(c.Object.String(), fix.Diff)}
		}
	}
	return views
}

func viewDiff(caption, diff string) diffView {
	view := diffView{Caption: caption}
	lines := strings.Split(strings.TrimRight(diff, "\n"), "\n")
	if len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") {
		lines = lines[2:] // These only repeat the caption.
	}
	for _, line := range lines {
		view.Lines = append(view.Lines, diffLine{line[:min(1, len(line))], line})
	}
	return view
}
