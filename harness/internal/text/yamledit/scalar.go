package yamledit

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

// harmless matches what means the same in every style of scalar.
var harmless = regexp.MustCompile(`^[\w=./,-]*$`)

func (s style) key(name string) string {
	s.quotes = s.keyQuotes
	return s.scalar(name)
}

func (s style) scalar(value any) string {
	text, isText := value.(string)
	switch {
	case !isText:
		encoded, _ := json.Marshal(value) // Every value is one of JSON.
		return string(encoded)
	case s.isJSON:
		quoted, _ := jsontext.AppendQuote(nil, text) // It fails only for text that is not UTF-8.
		return string(quoted)
	case s.quotes == yaml.SingleQuotedStyle && isPrintable(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case s.quotes == 0 && s.needsNoQuotes(text):
		return text
	}
	return strconv.Quote(text)
}

// needsNoQuotes asks both this parser and kubectl's, to which words such as "on" are not text.
func (s style) needsNoQuotes(text string) bool {
	written := "- " + text
	if s.inBrackets {
		written = "[" + text + "]"
	}
	var ours, kubectls any
	parses := yaml.Unmarshal([]byte(written), &ours) == nil && kubeyaml.Unmarshal([]byte(written), &kubectls) == nil
	wanted := []any{text}
	return parses && text != "<<" && isPrintable(text) && reflect.DeepEqual(ours, wanted) && reflect.DeepEqual(kubectls, wanted)
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) })
}

// fitsLiteral reports whether a text can stand below the header |- as it is.
func fitsLiteral(text string) bool {
	return text != "" && text == strings.TrimSpace(text) && isPrintable(strings.ReplaceAll(text, "\n", ""))
}

// changeText puts one text in the place of another, in the same quotes and on the same lines where it can.
func (e *editor) changeText(parent *node, en entry, wanted string) []splice {
	n := en.value
	if n.style&yaml.LiteralStyle != 0 {
		if splices := e.rewriteLiteral(n, wanted); splices != nil {
			return splices
		}
	}
	if !e.isOneLine(n) {
		if splices := e.changeWords(n, wanted); splices != nil {
			return splices
		}
	}
	s := e.styleBeside(parent, en)
	s.quotes = n.style & quoteStyles
	text := s.scalar(wanted)
	if n.start == n.end { // Only its tag was written.
		text = " " + text
	}
	return []splice{{n.start, n.end, text}}
}

// rewriteLiteral writes the lines below a | again. It returns nil if they cannot hold the text.
func (e *editor) rewriteLiteral(n *node, wanted string) []splice {
	old := n.value.(string)
	oldBody := strings.TrimRight(old, "\n")
	body := strings.TrimRight(wanted, "\n")
	endsAlike := old[len(oldBody):] == wanted[len(body):]
	if !fitsLiteral(oldBody) || !fitsLiteral(body) || (!endsAlike && body != wanted) {
		return nil
	}
	start := lineEnd(e.text, n.start)
	end, _ := follow(e.text, start, oldBody)
	margin := e.margin(skipSpace(e.text, start))
	lines := splice{start, end, e.below(start, margin, strings.Split(body, "\n"))}
	if endsAlike {
		return []splice{lines}
	}
	header := blockHeader.FindString(e.text[n.start:])
	return []splice{{n.start, n.start + len(header), "|-"}, lines}
}

// changeWords changes only the part that differs in a scalar of several lines. It returns nil if it cannot.
func (e *editor) changeWords(n *node, wanted string) []splice {
	old := n.value.(string)
	from, to := differingPart(old, wanted)
	added := wanted[from : len(wanted)-(len(old)-to)]
	content := n.start
	switch {
	case n.style&blockScalar != 0:
		content = lineEnd(e.text, n.start)
	case n.style&quoteStyles != 0:
		content++
	}
	_, isVerbatim := follow(e.text, content, old)
	keepsWords := strings.TrimSpace(old) != "" && strings.TrimSpace(wanted) != ""
	endsInBreak := to == len(old) && strings.HasSuffix(old, "\n")
	if !isVerbatim || !keepsWords || endsInBreak || !harmless.MatchString(added) {
		return nil
	}
	place := func(index int) int {
		end, _ := follow(e.text, content, old[:index])
		if index < len(old) && !isBlank(old[index]) {
			return skipSpace(e.text, end)
		}
		return end
	}
	return []splice{{place(from), place(to), added}}
}

// differingPart returns the bytes of the old text that lie between what both start with and what both end with.
func differingPart(old, wanted string) (from, to int) {
	shorter := min(len(old), len(wanted))
	for from < shorter && old[from] == wanted[from] {
		from++
	}
	shared := 0
	for shared < shorter-from && old[len(old)-1-shared] == wanted[len(wanted)-1-shared] {
		shared++
	}
	return from, len(old) - shared
}
