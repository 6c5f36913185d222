package logs

import (
	"cmp"
	"strings"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// fields are the keys and values of a structured line. The first value of a key counts.
type fields map[string]string

// These expressions, unlike a decoder, also read a line that was cut short.
const quoted = `"((?:[^"\\]|\\.)*)(?:"|\\?$)`

var (
	jsonField     = phrase.Lazy(`"([\w.@-]+)":\s*(?:` + quoted + `|([\w.+-]+))`)
	logfmtField   = phrase.Lazy(`(?:^|\s)"?([\w.@-]+)"?=(?:` + quoted + `|<(.*?)(?:\s>|$)|(\S*))`)
	nextField     = phrase.Lazy(`" "?[\w.@-]+"?=`)
	logfmtStart   = phrase.Lazy(`^[\w.@-]+=`)
	klogMessage   = phrase.Lazy(`^"((?:[^"\\]|\\.)*)"(?:\s|$)`)
	escapedSpaces = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, "", `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")
)

func (f fields) add(pairs [][]string) fields {
	for _, pair := range pairs {
		if _, has := f[pair[1]]; !has {
			f[pair[1]] = escapedSpaces.Replace(strings.TrimSpace(cmp.Or(pair[2:]...)))
		}
	}
	return f
}

// Each logger has its own names for these fields.
var (
	timeKeys    = []string{"ts", "time", "timestamp", "@timestamp", "@t", "t", "T", "Time", "Timestamp", "datetime", "asctime", "date"}
	levelKeys   = []string{"level", "severity", "log.level", "@level", "@l", "lvl", "L", "Level", "levelname"}
	messageKeys = []string{"msg", "message", "@message", "@m", "M", "Message"}
)

// parseFields reads a line of JSON or logfmt. Any other line has no fields.
func parseFields(line string) fields {
	switch {
	case strings.HasPrefix(line, `{"`):
		return fields{}.add(jsonField().FindAllStringSubmatch(line, -1))
	case logfmtStart().MatchString(line):
		return fields{}.add(logfmtPairs(line))
	}
	return nil
}

// logfmtPairs returns the submatches of each field. Markdown drops the backslash before a quotation mark, so that a value seems
// to end early. Such a value is taken to reach to the next field that follows a quotation mark, or else to the end of the line.
func logfmtPairs(line string) [][]string {
	var pairs [][]string
	for line != "" {
		at := logfmtField().FindStringSubmatchIndex(line)
		if at == nil {
			break
		}
		pair := logfmtField().FindStringSubmatch(line[at[0]:at[1]])
		end := at[1]
		isQuoted := at[4] >= 0
		if isQuoted && end < len(line) && line[end] != ' ' {
			end = len(line)
			if next := nextField().FindStringIndex(line[at[1]:]); next != nil {
				end = at[1] + next[0] + len(`"`)
			}
			pair[2] = strings.TrimSuffix(line[at[4]:end], `"`)
		}
		pairs = append(pairs, pair)
		line = line[end:]
	}
	return pairs
}

// isLogLine is false for a cloud's reply, which has a message too, and no time or level.
func (f fields) isLogLine() bool {
	return f.first(messageKeys...) != "" && cmp.Or(f.first(timeKeys...), f.first(levelKeys...)) != ""
}

// time is that of the first field which holds one.
func (f fields) time() time.Time {
	for _, key := range timeKeys {
		if f[key] == "" {
			continue
		}
		if logged := parseTime(f[key]); !logged.IsZero() {
			return logged
		}
	}
	return time.Time{}
}

// parseKlogFields reads what follows the header in klog's structured form, "message" key="value", or in that of klogr.
func parseKlogFields(text string) (fields, bool) {
	f := fields{}
	message := klogMessage().FindStringSubmatch(text)
	switch {
	case message != nil:
		f["msg"] = escapedSpaces.Replace(message[1])
		text = text[len(message[0]):]
	case !strings.Contains(text, `"msg"="`):
		return nil, false
	}
	// Without an error, the other values are what the line has to say, and it stays as it is.
	if !strings.Contains(text, "err") {
		return nil, false
	}
	f.add(logfmtPairs(text))
	return f, f.err() != ""
}

// withTrailingError turns zap's `message {"error": "…"}` into "message: …". Any other text comes back as it is.
func withTrailingError(text string) string {
	message, object, found := strings.Cut(text, "\t{")
	if !found {
		return text
	}
	f := fields{"msg": message}
	f.add(jsonField().FindAllStringSubmatch(object, -1))
	if f.err() == "" {
		return text
	}
	return f.message()
}

func (f fields) first(keys ...string) string {
	for _, key := range keys {
		if f[key] != "" {
			return f[key]
		}
	}
	return ""
}

func (f fields) err() string { return f.first("err", "error", "error.message") }

func (f fields) node() string { return f.first("node", "nodeName") }

func (f fields) message() string {
	message := strings.TrimSpace(f.first(messageKeys...))
	switch {
	case f.err() == "":
		return message
	case message == "Unhandled Error":
		return f.err()
	}
	return strings.TrimSuffix(message, ":") + ": " + f.err()
}

func (f fields) entry() Entry {
	return Entry{
		Level:   f.level(),
		File:    baseName(f.first("caller", "source", "file")),
		Message: f.message(),
		Node:    f.node(),
	}
}

// level also knows Kubernetes' JSON, which gives an informational line a verbosity and an error none.
func (f fields) level() Level {
	word := f.first(levelKeys...)
	switch {
	case word != "":
		return cmp.Or(parseLevel(word), Info)
	case f["v"] != "":
		return Info
	case f["ts"] != "":
		return Error
	}
	return NoLevel
}
