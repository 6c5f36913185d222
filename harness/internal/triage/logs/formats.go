package logs

import (
	"cmp"
	"path"
	"strings"
	"time"
	"unicode"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// This file takes a line's header apart. fields.go reads the keys and values of the structured formats, and times.go the time.

// klogHeader means a log line wherever it stands, so whatever is before it is a prefix.
// Its groups are the level, the time and the source file.
var klogHeader = phrase.Lazy(`([IWEF])(\d{4} \d\d:\d\d:\d\d)\.\d+\s+\d+ (\S+?)(?::\d+)?\] `)

// HasKlogHeader reports whether a line is in the format of Kubernetes' own logger.
func HasKlogHeader(line string) bool { return klogHeader().MatchString(line) }

var (
	// A pod's or a container's tag, or the quotation mark that a person has put around the line.
	linePrefix = phrase.Lazy(`^[\s\x60]*(?:\[[\w.-]+(?:/[\w.-]+)+\] )?`)
	// The level as a word, and the source file that zap prints after it.
	leadingLevel = phrase.Lazy(`^(?:\[([A-Za-z]+)\]:?\s*|([A-Z]{3,7})(?:\[\S+?\])?:?\s+|([a-z]{4,7})\t)(?:(\S+\.go):\d+:?\s+)?`)
)

// parseHeader fills in an entry's level, time, file and message.
func parseHeader(line string) Entry {
	if entry, isKlog := parseKlog(line); isKlog {
		return entry
	}
	var entry Entry
	rest := line[len(linePrefix().FindString(line)):]
	// kubectl's time may stand before the program's own.
	for range 2 {
		before, logged, after := cutTime(rest)
		entry.Level = cmp.Or(entry.Level, levelAmong(before))
		entry.time = cmp.Or(entry.time, logged)
		rest = after
	}

	fields := parseFields(rest)
	entry.time = cmp.Or(entry.time, fields.time())
	if fields.isLogLine() {
		structured := fields.entry()
		structured.time = entry.time
		return structured
	}
	if groups := leadingLevel().FindStringSubmatch(rest); groups != nil {
		if level := parseLevel(cmp.Or(groups[1:4]...)); level != NoLevel {
			entry.Level = cmp.Or(entry.Level, level)
			entry.File = baseName(groups[4])
			rest = rest[len(groups[0]):]
		}
	}
	entry.Message = withTrailingError(rest)
	return entry
}

func parseKlog(line string) (Entry, bool) {
	// This spares most other lines the regular expression.
	if !strings.Contains(line, "] ") {
		return Entry{}, false
	}
	at := klogHeader().FindStringSubmatchIndex(line)
	if at == nil {
		return Entry{}, false
	}
	entry := Entry{Level: klogLevels[line[at[2]]], File: baseName(line[at[6]:at[7]]), Message: line[at[1]:]}
	// The header is in the node's time zone, which it does not name, so a time from kubectl or the runtime is better.
	_, entry.time, _ = cutTime(line[:at[0]])
	if entry.time.IsZero() || entry.time.Year() == 0 {
		entry.time, _ = time.Parse("0102 15:04:05", line[at[4]:at[5]])
	}

	if fields, isStructured := parseKlogFields(entry.Message); isStructured {
		entry.Message = fields.message()
		entry.Node = fields.node()
	}
	if entry.Level == Info && loggedWarningEvent().MatchString(entry.Message) {
		entry.Level = Warning
	}
	return entry, true
}

// A controller logs each event that it sends as information, whatever the event's type.
var loggedWarningEvent = phrase.Lazy(`^(?:"Event occurred" .* type="Warning"|Event\(.*type: 'Warning')`)

var klogLevels = map[byte]Level{'I': Info, 'W': Warning, 'E': Error, 'F': Fatal}

// levelAmong returns the level that one of the tags before a line's time names.
func levelAmong(tags string) Level {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[]:", r) }
	for word := range strings.FieldsFuncSeq(tags, isSeparator) {
		if level := parseLevel(word); level != NoLevel {
			return level
		}
	}
	return NoLevel
}

func parseLevel(word string) Level {
	switch strings.ToLower(word) {
	case "trace", "debug", "debu", "dbg", "info", "inf", "notice":
		return Info
	case "warn", "warning", "wrn":
		return Warning
	case "error", "erro", "err":
		return Error
	case "fatal", "fata", "ftl", "panic", "pani", "dpanic", "critical":
		return Fatal
	}
	return NoLevel
}

// baseName turns "node/node_controller.go:244" into "node_controller.go".
func baseName(caller string) string {
	if caller == "" {
		return ""
	}
	file, _, _ := strings.Cut(path.Base(caller), ":")
	return file
}
