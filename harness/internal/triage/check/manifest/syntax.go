package manifest

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

// jsonStart matches a file that is probably JSON. YAML's flow style may start the same way.
var jsonStart = regexp.MustCompile(`^\s*\{\s*"`)

// documents returns the root of each YAML or JSON document. Their aliases are safe to follow.
func documents(file string, content []byte) ([]*yaml.Node, error) {
	if err := checkText(file, content); err != nil {
		return nil, err
	}
	var jsonErr error
	if jsonStart.Match(content) {
		roots, err := jsonRoots(file, content)
		if err == nil {
			return roots, nil
		}
		jsonErr = err
	}
	roots, err := yamlnode.Roots(content)
	if err == nil {
		return roots, checkAliases(file, roots)
	}
	lines := slices.Collect(bytes.Lines(content))
	line, problem := brokenLine(content, lines, err)
	if at, found := templateBefore(lines[:line]); found {
		return nil, templateError{file, at}
	}
	if jsonErr != nil && !bytes.Contains(content, []byte("\n---")) {
		return nil, jsonErr
	}
	return nil, fmt.Errorf("%s:%d: not valid YAML: %s; %s", file, line, problem, advice(lines[:line], problem))
}

// advice is for a problem on the last of the lines.
func advice(lines [][]byte, problem string) string {
	last := string(lines[len(lines)-1])
	lastTwo := bytes.Join(lines[max(0, len(lines)-2):], nil)
	switch {
	case strings.HasPrefix(last, "```"):
		return "remove Markdown's fences"
	case strings.Contains(last, "\t"):
		return "indent with spaces, not tabs"
	case bytes.ContainsRune(lastTwo, '\u00a0'):
		return "replace the non-breaking spaces here or just above with plain ones"
	case strings.HasPrefix(problem, "unknown anchor"):
		return "define it above, or quote a value that starts with *"
	}
	return "check the indentation, quotes and brackets here and just above"
}

func checkText(file string, text []byte) error {
	if bytes.IndexByte(text, 0) >= 0 {
		return fmt.Errorf("%s: this is binary data, not a manifest: give YAML or JSON, in UTF-8 or in UTF-16 with a byte order mark", file)
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) {
			return fmt.Errorf("%s:%d: this line is not UTF-8: save the file as UTF-8", file, number)
		}
	}
	return nil
}

// brokenLine finds the first line with which the file fails as the whole does. The parser names
// the start of the enclosing block, which can be a page above the mistake, or no line at all.
func brokenLine(content []byte, lines [][]byte, failure error) (line int, problem string) {
	line, problem = yamlnode.SplitError(failure)
	const maxSizeToParseAgain = 2 << 20
	if len(content) <= maxSizeToParseAgain {
		line = 1 + sort.Search(len(lines), func(last int) bool {
			_, err := yamlnode.Roots(bytes.Join(lines[:last+1], nil))
			return err != nil && err.Error() == failure.Error()
		})
	}
	return min(max(line, 1), len(lines)), problem
}
