package logs

import (
	"strconv"
	"strings"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// This file reads the time of a line. One without a zone counts as UTC. A date such as 01/02/2026 has two readings, and is not read.

const (
	clock   = `\d\d:\d\d:\d\d(?:[.,]\d+)?`
	zone    = `(?:Z| ?[+-]\d\d:?\d\d)?(?: UTC| GMT)?`
	weekday = `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?`
	month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
	anyTime = weekday + `(?:` +
		`\d{4}[-/.]\d\d[-/.]\d\d[T ]` + clock + zone + // RFC 3339, Go's log package and their like
		`|` + month + ` +\d\d? ` + clock + `(?: (?:[A-Z]{3,4} )?20\d\d)?` + // syslog and date(1)
		`|\d\d?[ /-]` + month + `[ /-]\d{4}[ :]` + clock + zone + // RFC 1123 and web servers
		`|\d\.\d+e\+09|1\d{9}\.\d+)` // Seconds since 1970

	// A tag is in brackets, or is syslog's priority, or a level in capitals.
	tags = `(?:\[[^\]]*\]:?\s*|<\d+>(?:1 )?|[A-Z]{3,7}:?\s+)*?`
)

// Only tags and one word, such as a program's name, may stand before a line's time. A later time is part of the message.
// The groups are what stands before it, and the time.
var leadingTime = phrase.Lazy(`^(` + tags + `(?:[\w./-]+:?\s*(?:[|-] )?)??` + tags + `)\[?\b(` + anyTime + `)(?:\]:?\s*|:?\s+)(?:[|-] )?`)

// cutTime splits a line around the time that it begins with. Without one, the time is zero and the rest is the whole line.
func cutTime(line string) (before string, logged time.Time, rest string) {
	const longestHeader = 200
	groups := leadingTime().FindStringSubmatch(line[:min(len(line), longestHeader)])
	if groups == nil {
		return "", time.Time{}, line
	}
	return groups[1], parseTime(groups[2]), line[len(groups[0]):]
}

// These are the layouts of a time whose separators have all become spaces, and which has no weekday.
var timeLayouts = []string{
	"2006 01 02 15:04:05",
	"Jan 2 15:04:05",
	"Jan 2 15:04:05 2006",
	"Jan 2 15:04:05 MST 2006",
	"2 Jan 2006 15:04:05",
}

var (
	// The groups are the date, the time of day, and what follows that.
	timeParts      = phrase.Lazy(`^` + weekday + `(.*?)[T :](` + clock + `)(.*)`)
	zoneOffset     = phrase.Lazy(`^ ?([+-]\d\d):?(\d\d)`)
	dateSeparators = strings.NewReplacer("/", " ", "-", " ", ".", " ")
)

// parseTime takes a date, or a count since 1970. It returns the zero time for anything else.
func parseTime(text string) time.Time {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return sinceEpoch(number)
	}
	parts := timeParts().FindStringSubmatch(text)
	if parts == nil {
		return time.Time{}
	}
	date, timeOfDay, after := dateSeparators.Replace(parts[1]), parts[2], parts[3]
	zoneLayout := ""
	offset := zoneOffset().FindStringSubmatch(after)
	switch {
	case offset != nil:
		zoneLayout = "-0700"
		after = offset[1] + offset[2]
	case !strings.Contains(after, " 20"): // Only a year matters here, and a zone's name does not.
		after = ""
	}
	for _, layout := range timeLayouts {
		if parsed, err := time.Parse(layout+zoneLayout, date+" "+timeOfDay+after); err == nil {
			return parsed
		}
	}
	return time.Time{}
}

// sinceEpoch takes seconds, milliseconds, microseconds or nanoseconds. A number too small to be a date, such as a duration, is no time.
func sinceEpoch(number float64) time.Time {
	const earliest, latest = 1e9, 1e10
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := number / perSecond; earliest <= seconds && seconds < latest {
			return time.UnixMilli(int64(seconds * 1000))
		}
	}
	return time.Time{}
}
