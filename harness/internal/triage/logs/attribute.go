package logs

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// Attribute works out who wrote each line of a pasted text, from the sign that each line shows.
// A line without a sign takes its author from the log lines around it, or else from the text before or after them.
// Hints count only in a text that has no better sign at all.
func Attribute(lines []string, signs []Sign) []Sign {
	attributed := make([]Sign, len(lines))
	for start := 0; start < len(lines); {
		end := endOfBlock(lines, start)
		block := signs[start:end]
		strongest := slices.MaxFunc(block, compareStrength).Strength
		copy(attributed[start:end], withStrength(block, max(strongest, Name)))
		fillGaps(attributed[start:end])
		start = end
	}
	if !slices.ContainsFunc(attributed, Sign.isKnown) {
		attributed = withStrength(signs, Hint)
	}
	fillGaps(attributed)
	markTerraformErrors(lines, attributed)
	return attributed
}

var terraformLocation = phrase.Lazy(`^\s*on \S+\.tf line \d`)

// markTerraformErrors finds the errors that are Terraform's own, which only the place in its source below them shows.
func markTerraformErrors(lines []string, signs []Sign) {
	const linesAbove = 3
	for i, line := range lines {
		if !strings.Contains(line, ".tf line ") || !terraformLocation().MatchString(line) {
			continue
		}
		for above := max(0, i-linesAbove); above < i; above++ {
			if strings.HasPrefix(strings.TrimSpace(lines[above]), "Error: ") {
				signs[above] = Sign{OtherProgram, Proof}
			}
		}
	}
}

func (s Sign) isKnown() bool { return s.Author != UnknownAuthor }

func compareStrength(a, b Sign) int { return int(a.Strength - b.Strength) }

// endOfBlock returns where a run of log lines ends. Any other line is a block by itself.
func endOfBlock(lines []string, start int) int {
	isLogLine := func(line string) bool {
		_, isLogged := LoggedPart(line)
		return isLogged
	}
	end := start + 1
	if !isLogLine(lines[start]) {
		return end
	}
	for end < len(lines) && isLogLine(lines[end]) {
		end++
	}
	return end
}

// withStrength returns a copy that has only the signs of one strength.
func withStrength(signs []Sign, strength Strength) []Sign {
	kept := make([]Sign, len(signs))
	for i, sign := range signs {
		if sign.Strength == strength {
			kept[i] = sign
		}
	}
	return kept
}

// fillGaps gives each line without a sign the last one before it, or else the first of all.
func fillGaps(signs []Sign) {
	first := slices.IndexFunc(signs, Sign.isKnown)
	if first < 0 {
		return
	}
	last := signs[first]
	for i, sign := range signs {
		if sign.isKnown() {
			last = sign
		}
		signs[i] = last
	}
}
