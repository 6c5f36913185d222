package paste

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var (
	quoteMarks = phrase.Lazy(`^ {0,3}(> ?)+`)
	// Terraform draws the left side of a box around an error, and k9s all four around a view.
	boxSide = phrase.Lazy(`^\s*[│┃║] ?`)
	// pagerStatus is the last line on the screen of less.
	pagerStatus = phrase.Lazy(`^lines \d+-\d+(?:/\d+)?(?: \(END\)| \d+%)?$`)

	installerPrefix = phrase.Lazy(`^(?:` +
		`\S.{0,200}? \((?:remote|local)-exec\): ?` + // Terraform's provisioners
		`|(?:[^\t]+\t[^\t]+\t)?\d{4}-\d\d-\d\dT[\d:]+\.\d{7}Z(?: |$)(?:##\[(?:group\]Run |\w+\]))?` + // GitHub Actions, and 'gh run view'
		`)`)
	// Whatever stands before one of these at the start of a line is not kubectl's.
	kubectlLineStart = phrase.Lazy(`(?:^|[\s:\]|])(` +
		`NAMESPACE\s+(?:NAME|LAST SEEN)\s|NAME\s+(?:READY|STATUS|DESIRED)\s|LAST SEEN\s+TYPE\s` + // a table's heading
		`|Name:\s{2,}\S+$` + // kubectl describe
		`|apiVersion: \S+$)`)
	digits = phrase.Lazy(`\d+`)
)

// withoutFrames removes what is drawn around lines that may be wrapped already: quote marks, boxes and a pager's status.
func withoutFrames(lines []string) []string {
	bare := make([]string, 0, len(lines))
	for i, line := range lines {
		// An address pair such as 192.0.2.1:4->192.0.2.2:53 may be wrapped in its arrow.
		endsArrow := i > 0 && strings.HasSuffix(lines[i-1], "-") && !strings.Contains(lines[i-1], ">") && !strings.HasPrefix(line, "> ")
		if !endsArrow {
			line = line[len(quoteMarks().FindString(line)):]
		}
		if side := boxSide().FindString(line); side != "" {
			line = strings.TrimRight(line[len(side):], "│┃║ ")
		}
		if !pagerStatus().MatchString(line) {
			bare = append(bare, line)
		}
	}
	return bare
}

// withoutPrefixes removes what an installer, a CI or a container runtime puts before each line.
func withoutPrefixes(lines []string) []string {
	const maxPrefixes = 5
	bare := make([]string, 0, len(lines))
	var records Records
	for _, line := range lines {
		whole, isWhole := records.Add(line[installerPrefixLength(line):])
		if isWhole {
			bare = append(bare, strings.TrimRight(whole, " \t"))
		}
	}
	if rest := records.Rest(); rest != "" {
		bare = append(bare, rest)
	}
	for range maxPrefixes {
		prefix := unknownPrefix(bare)
		if prefix == nil {
			break
		}
		for i, line := range bare {
			bare[i] = prefix.ReplaceAllString(line, "")
		}
	}
	return bare
}

func installerPrefixLength(line string) int {
	mayHaveOne := strings.Contains(line, "-exec):") || strings.Contains(line, "Z") // This is faster than the pattern.
	if !mayHaveOne {
		return 0
	}
	return len(installerPrefix().FindString(line))
}

// unknownPrefix finds an installer's prefix: text before a line of kubectl's that the next line has too.
func unknownPrefix(lines []string) *regexp.Regexp {
	const longest = 200
	for i, line := range lines[:max(0, len(lines)-1)] {
		inLine := func(word string) bool { return strings.Contains(line, word) }
		if !slices.ContainsFunc([]string{"NAME", "Name:", "apiVersion:", "LAST SEEN"}, inLine) { // This is faster than the pattern.
			continue
		}
		at := kubectlLineStart().FindStringSubmatchIndex(line)
		if at == nil || at[2] > longest || strings.Trim(line[:at[2]], " \t-#") == "" {
			continue
		}
		prefix := line[:at[2]]
		words := strings.TrimRight(prefix, " \t")
		shape := digits().ReplaceAllString(regexp.QuoteMeta(words), `\d+`)
		compiled, err := regexp.Compile(fmt.Sprintf(`^%s\s{0,%d}`, shape, len(prefix)-len(words)))
		if err == nil && compiled.MatchString(lines[i+1]) {
			return compiled
		}
	}
	return nil
}
