package logs

import "time"

// klogHeader means a log line wherever it stands, so whatever is before it is a prefix. Its groups are the level and the time.
var klogHeader = pattern(`([IWEF])(\d{4} \d\d:\d\d:\d\d)\.\d+\s+\d+ \S+\] `)

// HasKlogHeader reports whether a line is in the format of Kubernetes' own logger.
func HasKlogHeader(line string) bool { return klogHeader().MatchString(line) }

// A klogEntry is a parsed line. A line in another format has only a message.
type klogEntry struct {
	level   string
	time    string
	message string
}

func parseKlog(line string) klogEntry {
	at := klogHeader().FindStringSubmatchIndex(line)
	if at == nil {
		return klogEntry{message: line}
	}
	return klogEntry{level: line[at[2]:at[3]], time: line[at[4]:at[5]], message: line[at[1]:]}
}

func (e klogEntry) isInfo() bool { return e.level == "I" }

// isBefore is false where either time is unknown. klog leaves the year out, so a line takes the year that puts it nearest.
func (e klogEntry) isBefore(since time.Time) bool {
	const halfYear = 183 * 24 * time.Hour
	if e.time == "" || since.IsZero() {
		return false
	}
	logged, err := time.Parse("0102 15:04:05", e.time)
	if err != nil {
		return false
	}
	earlierBy := since.Sub(logged.AddDate(since.Year(), 0, 0))
	isEarlierThisYear := earlierBy > 0 && earlierBy < halfYear
	isFromLastYear := earlierBy < -halfYear
	return isEarlierThisYear || isFromLastYear
}
