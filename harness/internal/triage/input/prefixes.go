package input

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

var (
	quoteMarks  = regexp.MustCompile(`^ {0,3}(> ?)+`)
	knownPrefix = regexp.MustCompile(`^(?:` +
		`\S+ \((?:remote|local)-exec\): ?` + // Terraform's provisioners
		`|│ ?` + // Terraform's error box
		`|\[pod/\S+\] ` + // kubectl logs --prefix
		`|\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d) (?:std(?:out|err) [FP] )?` + // the time stamp of a CI or a container runtime
		`)+`)
	// Whatever stands before one of these at the start of a line is not kubectl's.
	kubectlLineStart = regexp.MustCompile(`(?:^|[\s:\]|])(` +
		`NAMESPACE\s+(?:NAME|LAST SEEN)\s|NAME\s+(?:READY|STATUS|DESIRED)\s|LAST SEEN\s+TYPE\s` + // a table's heading
		`|Name:\s{2,}\S+$` + // kubectl describe
		`|apiVersion: \S+$)`)
	digits = regexp.MustCompile(`\d+`)
)

// normalise undoes what terminals, editors, Markdown and installers do to kubectl's output.
func normalise(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "“", `"`, "”", `"`).Replace(text)
	lines := strings.Split(plain.Text(text), "\n")
	for i, line := range lines {
		line = quoteMarks.ReplaceAllString(line, "")
		lines[i] = strings.TrimRight(knownPrefix.ReplaceAllString(line, ""), " \t")
	}
	const maxPrefixes = 5
	for range maxPrefixes {
		prefix := unknownPrefix(lines)
		if prefix == nil {
			break
		}
		for i, line := range lines {
			lines[i] = prefix.ReplaceAllString(line, "")
		}
	}
	return strings.Join(lines, "\n")
}

// unknownPrefix finds an installer's prefix: text before a line of kubectl's that the next line has too.
func unknownPrefix(lines []string) *regexp.Regexp {
	const longest = 200
	for i, line := range lines[:len(lines)-1] {
		inLine := func(word string) bool { return strings.Contains(line, word) }
		if !slices.ContainsFunc([]string{"NAME", "Name:", "apiVersion:", "LAST SEEN"}, inLine) { // This is faster than the pattern.
			continue
		}
		at := kubectlLineStart.FindStringSubmatchIndex(line)
		if at == nil || at[2] > longest || strings.Trim(line[:at[2]], " \t-#") == "" {
			continue
		}
		prefix := line[:at[2]]
		words := strings.TrimRight(prefix, " \t")
		shape := digits.ReplaceAllString(regexp.QuoteMeta(words), `\d+`)
		pattern, err := regexp.Compile(fmt.Sprintf(`^%s\s{0,%d}`, shape, len(prefix)-len(words)))
		if err == nil && pattern.MatchString(lines[i+1]) {
			return pattern
		}
	}
	return nil
}
