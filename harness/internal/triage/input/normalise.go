package input

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

var (
	quoteMarks = regexp.MustCompile(`^ {0,3}(> ?)+`)
	// In order: Terraform's provisioners, its error box, kubectl's --prefix, and a CI's or a runtime's time.
	knownPrefix = regexp.MustCompile(`^(?:\S+ \((?:remote|local)-exec\): ?|│ ?|\[pod/\S+\] |\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d) (?:std(?:out|err) [FP] )?)+`)
	// Whatever stands before one of these at the start of a line is not kubectl's.
	landmark = regexp.MustCompile(`(?:^|[\s:\]|])(NAMESPACE\s+(?:NAME|LAST SEEN)\s|NAME\s+(?:READY|STATUS|DESIRED)\s|LAST SEEN\s+TYPE\s|Name:\s{2,}\S+$|apiVersion: \S+$)`)
	digits   = regexp.MustCompile(`\d+`)
)

// normalise undoes what terminals, editors, Markdown and installers do to kubectl's output.
func normalise(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "“", `"`, "”", `"`).Replace(text)
	lines := strings.Split(plain.Text(text), "\n")
	for i, line := range lines {
		line = quoteMarks.ReplaceAllString(line, "")
		lines[i] = strings.TrimRight(knownPrefix.ReplaceAllString(line, ""), " \t")
	}
	const mostPrefixes = 5
	for range mostPrefixes {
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

// unknownPrefix learns an installer's prefix from a line whose true start is known, and the next.
func unknownPrefix(lines []string) *regexp.Regexp {
	const longest = 200
	for i, line := range lines[:len(lines)-1] {
		if !strings.Contains(line, "NAME") && !strings.Contains(line, "Name:") && !strings.Contains(line, "apiVersion:") && !strings.Contains(line, "LAST SEEN") {
			continue
		}
		at := landmark.FindStringSubmatchIndex(line)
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
