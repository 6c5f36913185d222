package paste

import (
	"encoding/json"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// longestRecord bounds a line that a runtime has stored in parts.
const longestRecord = 64 << 10

// A time stamp is that of 'kubectl logs --timestamps'. With a stream and a tag after it, it is that of a CRI runtime's file.
var timeStamp = phrase.Lazy(`^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)(?: std(?:out|err) ([FP]))?(?: |$)`)

// Records turns the records of a container's log file back into the lines that the container printed.
// It knows the formats of CRI runtimes and of Docker's json-file driver. Any other line comes back as it is.
type Records struct{ parts strings.Builder }

// Add takes a record. It returns false if that is only a part of a line, which a later record ends.
func (r *Records) Add(record string) (line string, isWhole bool) {
	text, isPart := parseRecord(record)
	if !isPart && r.parts.Len() == 0 {
		return text, true
	}
	if r.parts.Len() < longestRecord {
		r.parts.WriteString(text)
	}
	if isPart {
		return "", false
	}
	return r.Rest(), true
}

// Rest returns the parts of a line that no record has ended.
func (r *Records) Rest() string {
	defer r.parts.Reset()
	return r.parts.String()
}

func parseRecord(record string) (text string, isPart bool) {
	if strings.HasPrefix(record, `{"log":`) {
		return parseDockerRecord(record)
	}
	stamp := timeStamp().FindStringSubmatch(record)
	if stamp == nil {
		return record, false
	}
	return record[len(stamp[0]):], stamp[1] == "P"
}

func parseDockerRecord(record string) (text string, isPart bool) {
	// Docker splits a line at this size. A shorter one without its newline was only quoted by another program.
	const partSize = 16 << 10
	var stored struct {
		Log string `json:"log"`
	}
	if err := json.Unmarshal([]byte(record), &stored); err != nil {
		return record, false
	}
	isPart = len(stored.Log) >= partSize && !strings.HasSuffix(stored.Log, "\n")
	return plain.Text(strings.TrimRight(stored.Log, "\r\n")), isPart
}
