package bundle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// elision stands for words of a reporter's that are left out.
const elision = "…"

// A pastedLine is a line of a reporter's text, which may be prose, a command, a setting or a line of a log.
type pastedLine struct {
	whole string
	// logged is the part of it that a program has logged, if any.
	logged string
	// kept is what the bundle gets.
	kept string
}

// A paste is all the text of a snapshot that a person has put together.
type paste struct {
	*snapshot.Snapshot
	// wrapped marks, in each text, the lines that are the rest of the one before.
	wrapped map[int][]bool
	lines   map[int][]*pastedLine
	want    cause.Verdict
}

// looseText is the key of the lines that belong to no object. A log has its index for its key.
const looseText = -1

// newPaste has to see s before redaction, which changes the widths that tell of wrapping.
func newPaste(s *snapshot.Snapshot) *paste {
	p := &paste{Snapshot: s, wrapped: map[int][]bool{}, lines: map[int][]*pastedLine{}}
	for key, text := range p.texts() {
		p.wrapped[key] = logs.Wrapped(text)
	}
	return p
}

// texts returns the loose lines, and those below each 'kubectl logs', which may run on into anything.
func (p *paste) texts() map[int][]string {
	texts := map[int][]string{looseText: p.Lines}
	for i, log := range p.Logs {
		if log.Container == "" {
			texts[i] = strings.Split(log.Text, "\n")
		}
	}
	return texts
}

// keepOnlyEvidence cuts pasted text down to the log lines, and the words that the verdict rests on.
// It returns how many lines it has cut or left out.
func (p *paste) keepOnlyEvidence() int {
	s, texts := p.Snapshot, p.texts()
	var lines []*pastedLine
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		if len(p.wrapped[key]) != len(texts[key]) { // A credential of several lines has become one.
			p.wrapped[key] = logs.Wrapped(texts[key])
		}
		p.lines[key] = recognise(texts[key], p.wrapped[key])
		lines = append(lines, p.lines[key]...)
	}
	doubtful := filter(lines, func(line *pastedLine) bool { return line.logged != line.whole })
	if len(doubtful) == 0 {
		return 0
	}
	looseBefore := len(s.Lines)
	p.want = diagnose.RunRedacted(s)
	// The few lines that matter are quickest found with the logs set aside too. Those then come back.
	p.sift(p.likeliest(lines), func(*pastedLine) string { return "" })
	for _, line := range lines {
		line.kept = cmp.Or(line.kept, line.logged)
	}
	if !p.holds() {
		for _, line := range lines {
			line.kept = line.whole
		}
	}
	p.sift(filter(doubtful, (*pastedLine).hasProse), func(line *pastedLine) string { return line.logged })
	p.write()
	if s.Pruned == nil {
		s.Pruned = map[string]int{}
	}
	s.Pruned["lines"] += looseBefore - len(s.Lines)
	return len(filter(doubtful, func(line *pastedLine) bool { return line.kept != line.whole }))
}

// likeliest drops all but the lines that the verdict points to, and returns those. Each trial costs a diagnosis of what is
// still kept, so this spares a long log most of the work. If the verdict needs more, all the lines stay and are returned.
func (p *paste) likeliest(lines []*pastedLine) []*pastedLine {
	var sought []string
	for _, c := range p.want.Causes {
		sought = append(sought, c.Object.Name)
		for _, e := range c.Evidence {
			sought = append(sought, e.Text)
		}
	}
	for _, line := range lines {
		asQuoted := strings.ReplaceAll(line.whole, `\"`, `"`)
		isInLine := func(text string) bool { return text != "" && strings.Contains(asQuoted, text) }
		if !slices.ContainsFunc(sought, isInLine) {
			line.kept = ""
		}
	}
	if p.holds() {
		return filter(lines, func(line *pastedLine) bool { return line.kept != "" })
	}
	for _, line := range lines {
		line.kept = line.whole
	}
	return lines
}

func (line *pastedLine) hasProse() bool { return line.kept != line.logged }

// sift cuts each line down to the given rest where the verdict allows that, and else to the words that it needs.
func (p *paste) sift(lines []*pastedLine, rest func(*pastedLine) string) {
	before := map[*pastedLine]string{}
	for _, line := range lines {
		before[line] = line.kept
	}
	dropNeedless(lines, p.holds, func(line *pastedLine, isDropped bool) {
		line.kept = before[line]
		if isDropped {
			line.kept = rest(line)
		}
	})
	for _, line := range lines {
		if line.kept == line.whole && line.hasProse() {
			p.dropNeedlessWords(line)
		}
	}
}

func recognise(texts []string, wrapped []bool) []*pastedLine {
	lines := make([]*pastedLine, len(texts))
	for i, text := range texts {
		lines[i] = &pastedLine{whole: text, kept: text}
		switch {
		case logs.IsFromOtherComponent(text):
		case wrapped[i] && lines[i-1].logged != "":
			lines[i].logged = text
		default:
			lines[i].logged, _ = logs.Find(text)
		}
	}
	return lines
}

// dropNeedless drops as many of the items as it can while a condition holds. It tries them all at once, and then by halves.
func dropNeedless[T any](items []T, holds func() bool, setDropped func(item T, isDropped bool)) {
	for _, item := range items {
		setDropped(item, true)
	}
	if len(items) == 0 || holds() {
		return
	}
	for _, item := range items {
		setDropped(item, false)
	}
	if len(items) > 1 {
		dropNeedless(items[:len(items)/2], holds, setDropped)
		dropNeedless(items[len(items)/2:], holds, setDropped)
	}
}

// dropNeedlessWords leaves of a sentence such as "my CCM crashes" only what the rules go by.
func (p *paste) dropNeedlessWords(line *pastedLine) {
	before, after := line.whole, ""
	if line.logged != "" {
		before, after, _ = strings.Cut(line.whole, line.logged)
	}
	words := strings.Fields(before)
	loggedAt := len(words)
	words = slices.Concat(words, []string{line.logged}, strings.Fields(after))
	var droppable []int
	for i := range words {
		if i != loggedAt {
			droppable = append(droppable, i)
		}
	}
	shown := slices.Clone(words)
	compose := func() {
		line.kept = line.whole
		if !slices.Equal(shown, words) {
			line.kept = strings.Join(slices.Compact(filter(shown, func(word string) bool { return word != "" })), " ")
		}
	}
	holds := func() bool {
		compose()
		return p.holds()
	}
	dropNeedless(droppable, holds, func(i int, isDropped bool) {
		shown[i] = words[i]
		if isDropped {
			shown[i] = elision
		}
	})
	compose()
}

// write puts what is kept into the snapshot.
func (p *paste) write() {
	for key, lines := range p.lines {
		if key == looseText {
			p.Lines = keptOf(lines)
		} else {
			p.Logs[key].Text = strings.Join(keptOf(lines), "\n")
		}
	}
}

func keptOf(lines []*pastedLine) []string {
	var kept []string
	for _, line := range lines {
		if line.kept != "" {
			kept = append(kept, line.kept)
		}
	}
	return kept
}

// holds reports whether what is kept still gets the verdict.
func (p *paste) holds() bool {
	p.write()
	got := diagnose.RunRedacted(p.Snapshot)
	return sameCauses(got, p.want) && got.Summary == p.want.Summary && slices.Equal(got.Candidates, p.want.Candidates) &&
		slices.EqualFunc(got.Causes, p.want.Causes, sameQuotesOfLogs)
}

// sameQuotesOfLogs keeps whole the line that a verdict quotes of a pod's log, whatever its format.
func sameQuotesOfLogs(a, b cause.Cause) bool {
	isOfLog := func(e cause.Evidence) bool { return strings.HasPrefix(e.Source, "log of ") }
	return a.Summary == b.Summary && slices.Equal(filter(a.Evidence, isOfLog), filter(b.Evidence, isOfLog))
}
