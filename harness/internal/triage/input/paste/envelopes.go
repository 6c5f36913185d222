package paste

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// An envelope is JSON or YAML whose strings hold what a person wrote or a command printed:
// a result of Ansible's, or an issue or a comment of GitHub's.

var (
	// ansibleResult ends where the result of a task, or of an ad hoc command, begins.
	ansibleResult = phrase.Lazy(`(?:\b(?:fatal|failed|ok|changed): \[|^\s*\S+ \| [A-Z]+).*? =>(?: |$)`)
	jsonOpening   = phrase.Lazy(`^\s*(?:\[\s*)*(?:\{\s*(?:"|$)|\[$)`)
	// outputMember is a line that was picked out of a result.
	outputMember = phrase.Lazy(`^\s*"std(?:out|err)(?:_lines)?": ?["\[]`)
	// escapedLog is the start of a log's second line, in a string of any other program.
	escapedLog = phrase.Lazy(`\\n[IWEF]\d{4} \d\d:\d\d:\d\d`)
	escapes    = strings.NewReplacer(`\r\n`, "\n", `\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`)
)

// openEnvelopes replaces each envelope with the texts in it.
func openEnvelopes(lines []string) []string {
	opened := make([]string, 0, len(lines))
	for len(lines) > 0 {
		texts, used := openEnvelope(lines)
		if len(texts) == 0 {
			opened = append(opened, lines[:used]...)
		} else {
			opened = append(opened, splitLines(strings.Join(texts, "\n"))...)
		}
		lines = lines[used:]
	}
	return opened
}

// openEnvelope returns the texts of an envelope that starts on the first line, if one does, and how many lines it has read.
// No line is read twice, which keeps the time linear.
func openEnvelope(lines []string) (texts []string, used int) {
	start, isResult := envelopeStart(lines[0])
	switch {
	case start < 0:
		return nil, 1
	case isResult && !strings.HasPrefix(lines[0][start:], "{"):
		return openYAMLResult(lines)
	}
	source := &lineReader{pending: lines[0][start:] + "\n", lines: lines, used: 1}
	var value any
	if err := json.NewDecoder(source).Decode(&value); err != nil {
		return nil, max(1, source.used-1) // The line that ended it may start another.
	}
	if entry, isObject := value.(map[string]any); isObject && entry["MESSAGE"] != nil && source.used > 1 {
		oneLine, _ := json.Marshal(entry) // It was decoded from JSON, which journalctl's json-pretty spreads over many lines.
		return []string{string(oneLine)}, source.used
	}
	return textsOf(value, isResult), source.used
}

// envelopeStart returns where in a line an envelope may start, or -1.
func envelopeStart(line string) (start int, isResult bool) {
	if jsonOpening().MatchString(line) || strings.TrimSpace(line) == "[" {
		return 0, false
	}
	if strings.Contains(line, " =>") {
		if at := ansibleResult().FindStringIndex(line); at != nil {
			return at[1], true
		}
	}
	return -1, false
}

// openYAMLResult reads the result that Ansible's YAML callback indents below its first line.
func openYAMLResult(lines []string) (texts []string, used int) {
	used = 1
	for used < len(lines) && (lines[used] == "" || plain.Indent(lines[used]) > plain.Indent(lines[0])) {
		used++
	}
	var value any
	if err := yaml.Unmarshal([]byte(strings.Join(lines[1:used], "\n")), &value); err != nil {
		return nil, used
	}
	return textsOf(value, true), used
}

// openCutEnvelopes reads what it can of a line that is only a part of an envelope.
func openCutEnvelopes(lines []string) []string {
	opened := make([]string, 0, len(lines))
	for _, line := range lines {
		texts := textsOfCutLine(line)
		switch {
		case len(texts) > 0:
			opened = append(opened, splitLines(strings.Join(texts, "\n"))...)
		case strings.Contains(line, `\n`) && escapedLog().MatchString(line):
			opened = append(opened, splitLines(escapes.Replace(line))...)
		default:
			opened = append(opened, line)
		}
	}
	return opened
}

func textsOfCutLine(line string) []string {
	if outputMember().MatchString(line) {
		line = "{" + line
	}
	start, isResult := envelopeStart(line)
	isOfLog := !isResult && !strings.Contains(line, `"std`) && !strings.Contains(line, `"body"`)
	if start < 0 || isOfLog {
		return nil
	}
	cut := strings.TrimRight(line[start:], `\,>`)
	for _, ending := range []string{`}`, `"}`, `]}`, `"]}`, `":0}`, `:0}`, `0}`} {
		var value any
		if json.Unmarshal([]byte(cut+ending), &value) == nil {
			return textsOf(value, isResult)
		}
	}
	return nil
}

// A lineReader gives a decoder no more than one line at a time, and so knows how many it has needed.
type lineReader struct {
	pending string
	lines   []string
	used    int
}

func (r *lineReader) Read(into []byte) (int, error) {
	if r.pending == "" {
		if r.used == len(r.lines) {
			return 0, io.EOF
		}
		r.pending = r.lines[r.used] + "\n"
		r.used++
	}
	n := copy(into, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

var (
	// Objects with one of these keys are Kubernetes' own, or lines of a log.
	foreignKeys = []string{"apiVersion", "kind", "level", "severity", "ts", "caller", "stream", "MESSAGE"}
	outputKeys  = []string{"stdout", "module_stdout", "log", "stderr", "module_stderr"}
	// These hold a task's arguments, the text of an issue before it was edited, and what GitHub knows of the repository.
	skippedKeys = []string{"invocation", "changes", "repository", "milestone"}
)

// textsOf returns the texts of a decoded envelope, or none if it is no envelope.
func textsOf(value any, isResult bool) []string {
	top, _ := value.(map[string]any)
	isForeign := slices.ContainsFunc(foreignKeys, func(key string) bool { return top[key] != nil })
	if isForeign && !isResult {
		return nil
	}
	e := &envelope{isResult: isResult}
	e.walk(value)
	return e.texts
}

type envelope struct {
	// isResult means that it is known to be Ansible's, so that even a key as common as "msg" holds output.
	isResult bool
	texts    []string
}

func (e *envelope) walk(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			e.walk(item)
		}
	case map[string]any:
		e.addObject(value)
	}
}

func (e *envelope) addObject(members map[string]any) {
	if members["apiVersion"] != nil {
		if e.isResult { // The module k8s_info returns objects.
			encoded, _ := json.Marshal(members) // It was decoded from JSON.
			e.add(string(encoded))
		}
		return
	}
	if body := textOf(members["body"], "\n"); body != "" {
		e.add(textOf(members["title"], ""))
		e.add(body)
	}
	e.addOutput(members)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		// The module debug names its output after a variable, as in "result.stdout_lines".
		isShown := key == "msg" || strings.Contains(key, ".std")
		if e.isResult && isShown {
			e.add(textOf(members[key], "\n"))
		}
		if !slices.Contains(skippedKeys, key) {
			e.walk(members[key])
		}
	}
}

// addOutput puts a command above its output, as a terminal shows them.
func (e *envelope) addOutput(members map[string]any) {
	var output []string
	for _, key := range outputKeys {
		text := textOf(members[key], "\n")
		if text == "" {
			text = textOf(members[key+"_lines"], "\n")
		}
		if text != "" && text != "<omitted>" && (e.isResult || key != "log") {
			output = append(output, text)
		}
	}
	command := textOf(members["cmd"], " ")
	if len(output) > 0 && command != "" {
		output = slices.Insert(output, 0, "$ "+command)
	}
	e.add(strings.Join(output, "\n"))
}

func (e *envelope) add(text string) {
	if text != "" {
		e.texts = append(e.texts, text, fence)
	}
}

// textOf returns a string, or the strings of a list.
func textOf(value any, separator string) string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var texts []string
	for _, item := range items {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}
