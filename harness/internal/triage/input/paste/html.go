package paste

import (
	"html"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// Only tags that are listed here are removed, since kubectl prints <none> and people write <token>.
var (
	// These are around pasted output even in the middle of a line.
	blockTag  = phrase.Lazy(`(?i)</?(?:details|summary|pre)(?:\s[^<>]*)?>`)
	breakTag  = phrase.Lazy(`(?i)<br ?/?>`)
	inlineTag = phrase.Lazy(`(?i)</?(?:code|span|samp|tt)(?:\s[^<>]*)?>`)
	// These count only in a line of a page, since a log may quote the error page of a proxy.
	paragraphTag = phrase.Lazy(`(?i)</?(?:p|div|blockquote|ul|ol|li|h[1-6]|table|tbody|tr)(?:\s[^<>]*)?>`)
	styleTag     = phrase.Lazy(`(?i)</?(?:html|body|a|b|i|em|strong|td|th)(?:\s[^<>]*)?>`)
	errorPage    = phrase.Lazy(`(?i)^\s*[^<\s].*<(?:html|body|title)\b`)

	// An entity needs its semicolon here, or a query such as ?a=1&copy=2 would change.
	entity = phrase.Lazy(`&(?:[a-z]{2,6}|#\d{1,6}|#[xX][0-9a-fA-F]{1,5});`)
)

// withoutHTML removes the tags around pasted output, and decodes entities.
// An object is left as it is unless there is HTML outside of it too.
func withoutHTML(lines []string) []string {
	if slices.Equal(outsideObjects(lines, decodeHTML), lines) {
		return lines
	}
	return decodeHTML(lines)
}

func decodeHTML(lines []string) []string {
	bare := make([]string, 0, len(lines))
	for _, line := range lines {
		text := line[plain.Indent(line):]
		isJSON := strings.HasPrefix(text, `"`) || strings.HasPrefix(text, `{"`) || strings.Contains(text, `=> {"`)
		if isJSON || !strings.ContainsAny(line, "<&") {
			bare = append(bare, line)
			continue
		}
		decoded := entity().ReplaceAllStringFunc(withoutTags(line), html.UnescapeString)
		bare = append(bare, splitLines(decoded)...)
	}
	return bare
}

func withoutTags(line string) string {
	if !strings.Contains(line, "<") || errorPage().MatchString(line) {
		return line
	}
	bare := line
	isOfPage := strings.HasPrefix(line[plain.Indent(line):], "<") || strings.HasSuffix(line, "</p>") || strings.HasSuffix(line, "</div>")
	if isOfPage {
		bare = paragraphTag().ReplaceAllString(bare, "\n")
		bare = styleTag().ReplaceAllString(bare, "")
	}
	bare = blockTag().ReplaceAllString(bare, "\n"+fence+"\n")
	bare = breakTag().ReplaceAllString(bare, "\n")
	bare = inlineTag().ReplaceAllString(bare, "")
	// A tag at either end of the line adds no empty line, which would part the pieces of a wrapped one.
	return strings.Trim(bare, "\n")
}
