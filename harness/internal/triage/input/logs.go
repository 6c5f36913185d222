package input

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const (
	logStart = "==== START logs for container "
	logEnd   = "==== END logs for container "
	// keptLines is as much as is read of a live log.
	keptLines = 1000
	// unplacedBudget bounds the logs that are held because their pods have not come yet.
	unplacedBudget = 256 << 20
)

var logHeading = regexp.MustCompile(`^` + logStart + `(\S+) of pod ([^/\s]+)/(\S+) ====`)

// readLog reads one container's block of a dump.
func (d *document) readLog() error {
	heading := logHeading.FindStringSubmatch(d.next())
	if heading == nil {
		return nil
	}
	log := snapshot.Log{Container: heading[1], Namespace: heading[2], Pod: heading[3]}
	pod := d.pod(log.Namespace, log.Pod)
	placed := pod != nil
	if !placed {
		pod = sketchPod(log.Namespace, log.Pod)
	}
	keep := d.suspects(pod) || (!placed && d.unplaced < unplacedBudget)
	var lines tail
	last := ""
	for {
		if _, more := d.peek(); !more {
			if d.generated {
				return io.ErrUnexpectedEOF
			}
			break
		}
		// A log that lacks its last newline runs into the marker.
		line, _, ended := strings.Cut(d.next(), logEnd)
		if last = cmp.Or(line, last); keep {
			lines.add(line)
		}
		if ended {
			break
		}
	}
	d.noteLogTime(last)
	if log.Text = plain.Text(strings.Join(lines.last(), "\n")); strings.HasPrefix(log.Text, "Request log error") {
		if d.suspects(pod) && pod.Status.Phase != corev1.PodPending {
			d.unseen(fmt.Sprintf("the log of pod %s/%s: %s", log.Namespace, log.Pod, strings.TrimSpace(log.Text)))
		}
	} else if keep {
		d.logs = append(d.logs, log)
	}
	if !placed {
		d.unplaced += len(log.Text)
	}
	return nil
}

// A tail keeps the last lines that it is given.
type tail struct{ lines []string }

func (t *tail) add(line string) {
	if t.lines = append(t.lines, strings.Clone(line[:min(len(line), lineLength)])); len(t.lines) == 2*keptLines {
		t.lines = slices.Clone(t.last())
	}
}

func (t *tail) last() []string { return t.lines[max(0, len(t.lines)-keptLines):] }
