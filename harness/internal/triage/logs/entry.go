package logs

import (
	"strings"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// Level is how serious a line says that it is.
type Level int

// The levels. A line in no known format has NoLevel.
const (
	NoLevel Level = iota
	Info
	Warning
	Error
	Fatal
)

// An Entry is a line of a log, parsed.
type Entry struct {
	// Text is the whole line, with its quotation marks unescaped.
	Text  string
	Level Level
	// File is the source file that logged the line, where the format names it.
	File string
	// Message is the line without its header. In a structured format, it is the message followed by the error.
	Message string

	// Operation and Node are what the library's wrappers say that the CCM was doing.
	Operation Operation
	Node      string
	// IsOfLookup means that the error came from the provider, when the library asked it about an instance.
	IsOfLookup bool
	// InnerError is the message without those wrappers, and without the node's name.
	InnerError string
	// ErrorByProviderID is what the lookup by providerID said, where InnerError is from a second lookup by name.
	ErrorByProviderID string

	// WasPassed means that the program logged ordinary progress after this line. Only Errors sets it.
	WasPassed bool
	// Count is how often the message was logged. Only Errors sets it, and firstTime.
	Count int

	// time has the year 0 in formats that leave the year out, and is zero if the line has none.
	time, firstTime time.Time
}

// Parse reads a line in any of the usual formats. It never fails: a line in no known format is its own message.
func Parse(line string) Entry {
	line = line[:min(len(line), longestLine)]
	entry := parseHeader(line)
	entry.Text = unescapeQuotes(line)
	entry.Message = strings.TrimSpace(unescapeQuotes(entry.Message))
	if entry.Level != Info && exitMessage().MatchString(entry.Message) {
		entry.Level = Fatal
	}
	entry.peelWrappers()
	return entry
}

var (
	escapedQuote = phrase.Lazy(`\\+"`)
	// The Go runtime ends a program with these words.
	exitMessage = phrase.Lazy(`^(panic|fatal error): |^"?Observed a panic`)
	// Commands print these before they exit, but a program that goes on may print them too.
	lastWords = phrase.Lazy(`^(Error|error|fatal)\b|^command failed\b`)
)

func unescapeQuotes(text string) string {
	if !strings.Contains(text, `\"`) {
		return text
	}
	return escapedQuote().ReplaceAllString(text, `"`)
}

// LooksFatal reports whether the line reads like the one with which a program ends.
func (e Entry) LooksFatal() bool {
	if e.Level == Fatal || e.Operation == StartProvider {
		return true
	}
	isCommandError := e.Level == NoLevel || strings.HasPrefix(e.Message, "command failed")
	return isCommandError && e.Operation != InitializeNode && lastWords().MatchString(e.Message)
}

var errorWords = phrase.Lazy(`(?i)\b(error|errors|fail|failed|failure|fatal|unable|cannot|could not|couldn't|invalid|denied|forbidden)\b`)

// IsError reports whether the line says that something went wrong. A warning does not.
func (e Entry) IsError() bool {
	switch {
	case e.Level >= Error || e.Operation == InitializeNode:
		return true
	case e.Level == NoLevel:
		return errorWords().MatchString(e.Message)
	}
	return false
}
