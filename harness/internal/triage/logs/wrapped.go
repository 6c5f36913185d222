package logs

import "github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"

// narrowest is the least width at which terminals and mail programs wrap.
const narrowest = 60

// MayContinue reports whether next could be the rest of line, which a terminal has wrapped.
func MayContinue(line, next string) bool {
	if len(line) < narrowest || next == "" || len(next) > len(line) {
		return false
	}
	return startOf(next) < 0 && !startsWithTime().MatchString(next)
}

var startsWithTime = phrase.Lazy(`^` + timestamp)
