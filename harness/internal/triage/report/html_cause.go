package report

import (
	"regexp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A large cluster has thousands of blocked workloads, and the chain already counts their pods.
const maxShownVictims = 12

// CauseView is the data of the template "cause".
type CauseView struct {
	cause.Cause
	Heading Heading
	Badge   Badge
	// What explains the id to a reader who has no 'repro explain' at hand.
	What        string
	Victims     []cause.Victim
	MoreVictims int
	WhereToFix  string
	Fixes       []FixView
}

// FixView is the data of the template "fix".
type FixView struct {
	cause.Fix
	Label, Command string
	Diffs          []DiffView
	Afterwards     string
}

// DiffView is a diff as the template "fix" shows it.
type DiffView struct {
	Caption string
	Lines   []DiffLine
}

// DiffLine is one line of a diff. Sign is its first character.
type DiffLine struct{ Sign, Text string }

// NewCauseView shows a cause without its fixes, under a heading of the given level. The label is the text of an error's badge.
func NewCauseView(c cause.Cause, level int, label string) CauseView {
	view := CauseView{Cause: c, Heading: Heading{level, string(c.ID)}, Badge: BadBadge(label)}
	if c.Severity == cause.Warning {
		view.Badge = Badge{"unsure", "!", "warning"}
	}
	if rule := diagnose.RuleFor(c.ID); rule != nil {
		view.What = rule.What
	}
	view.Victims = c.Blocked[:min(len(c.Blocked), maxShownVictims)]
	view.MoreVictims = len(c.Blocked) - len(view.Victims)
	return view
}

// ProposedFixes shows the fixes that a cause proposes, with or without their 'repro fix' commands.
func ProposedFixes(c cause.Cause, withCommands bool) []FixView {
	views := make([]FixView, len(c.Fixes))
	for i, fix := range c.Fixes {
		views[i].Fix = fix
		if i > 0 {
			views[i].Label = "Or"
		}
		if withCommands && fix.ID != cause.Manual {
			views[i].Command = fixCommand(fix, i == 0)
		}
		if fix.Diff != "" {
			views[i].Diffs = diffOfEachObject(c.Object.String(), fix.Diff)
		}
	}
	return views
}

var diffHeader = regexp.MustCompile(`(?m)^--- (.*)\n\+\+\+ .*\n`)

// diffOfEachObject splits a diff at its headers, which name the objects. The caption is for a diff that has none.
func diffOfEachObject(caption, diff string) []DiffView {
	headers := diffHeader.FindAllStringSubmatch(diff, -1)
	if len(headers) == 0 {
		return []DiffView{NewDiffView(caption, diff)}
	}
	var views []DiffView
	for i, body := range diffHeader.Split(diff, -1)[1:] {
		views = append(views, NewDiffView(headers[i][1], body))
	}
	return views
}

// NewDiffView splits a unified diff into lines.
func NewDiffView(caption, diff string) DiffView {
	view := DiffView{Caption: caption}
	lines := strings.Split(strings.TrimRight(diff, "\n"), "\n")
	hasHeader := len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ")
	if hasHeader {
		lines = lines[2:] // The header only repeats the caption.
	}
	for _, line := range lines {
		view.Lines = append(view.Lines, DiffLine{line[:min(1, len(line))], line})
	}
	return view
}
