package logs

import (
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// This file tells an error that still goes on from one that is over.

// Age is how long before now the line was last logged. It is zero where either time is unknown.
// A time in klog's format, which names no zone, is taken to be in the location of now.
func (e Entry) Age(now time.Time) time.Duration { return age(e.time, now) }

// FirstAge is how long before now the line was first logged, among those that Errors has counted.
func (e Entry) FirstAge(now time.Time) time.Duration { return age(e.firstTime, now) }

// TimeUntil is how long after this line another of the same log was last logged. It is unknown unless both have a time.
func (e Entry) TimeUntil(later Entry) (gap time.Duration, isKnown bool) {
	switch {
	case e.time.IsZero() || later.time.IsZero():
		return 0, false
	case e.lacksZone():
		return age(e.time, later.time), true
	}
	return -age(later.time, e.time), true
}

// age gives a time without a year the year that puts it nearest. It is negative for a time after now.
func age(logged, now time.Time) time.Duration {
	const halfYear = 183 * 24 * time.Hour
	if logged.IsZero() || now.IsZero() {
		return 0
	}
	if logged.Year() != 0 {
		return now.Sub(logged)
	}
	logged = time.Date(now.Year(), logged.Month(), logged.Day(), logged.Hour(), logged.Minute(), logged.Second(), 0, now.Location())
	switch {
	case now.Sub(logged) < -halfYear:
		logged = logged.AddDate(-1, 0, 0)
	case now.Sub(logged) > halfYear:
		logged = logged.AddDate(1, 0, 0)
	}
	return now.Sub(logged)
}

var (
	// The library logs these after the cloud has done what it asked.
	cloudCallSucceeded = phrase.Lazy(`uccessfully initialized node|Ensured load balancer|Created route for node`)
	// It logs this after each check of all nodes, straight after that check's errors if there were any.
	nodesChecked = phrase.Lazy(`Update \d+ nodes status took`)
)

// AfterLastSuccess drops the lines up to the last one that shows the cloud to have served the CCM.
func AfterLastSuccess(lines []string) []string {
	start := 0
	var lastError Entry
	for i, line := range lines {
		entry := Parse(line)
		if entry.Level != Info {
			lastError = entry
			continue
		}
		isWellAfterError := !lastError.time.IsZero() && entry.time.Sub(lastError.time) > time.Minute
		if cloudCallSucceeded().MatchString(line) || (isWellAfterError && nodesChecked().MatchString(line)) {
			start = i + 1
		}
	}
	return lines[start:]
}
