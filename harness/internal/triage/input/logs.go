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
	// maxOrphanLogSize bounds the logs that are kept because their pods have not been read yet.
	maxOrphanLogSize = 256 << 20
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
	isOrphan := pod == nil
	if isOrphan {
		pod = sketchPod(log.Namespace, log.Pod)
	}
	keep := d.suspects(pod) || (isOrphan && d.orphanLogSize < maxOrphanLogSize)
	lines, err := d.readLogLines(keep)
	if err != nil {
		return err
	}
	log.Text = plain.Text(strings.Join(lines, "\n"))
	kubectlFailed := strings.HasPrefix(log.Text, "Request log error")
	switch {
	case keep && !kubectlFailed:
		d.logs = append(d.logs, log)
	case kubectlFailed && d.suspects(pod) && pod.Status.Phase != corev1.PodPending:
		d.noteUnseen(fmt.Sprintf("the log of pod %s/%s: %s", log.Namespace, log.Pod, strings.TrimSpace(log.Text)))
	}
	if isOrphan {
		d.orphanLogSize += len(log.Text)
	}
	return nil
}

// readLogLines reads up to the end marker, and notes the time of the last line. If keep is set, it returns the log's tail.
func (d *document) readLogLines(keep bool) ([]string, error) {
	var lines tail
	last := ""
	for {
		if _, more := d.peek(); !more {
			if d.generated {
				return nil, io.ErrUnexpectedEOF
			}
			break
		}
		// A log that lacks its last newline runs into the marker.
		line, _, ended := strings.Cut(d.next(), logEnd)
		last = cmp.Or(line, last)
		if keep {
			lines.add(line)
		}
		if ended {
			break
		}
	}
	d.noteLogTime(last)
	return lines.last(), nil
}

// A tail keeps the last lines that it is given.
type tail struct{ lines []string }

func (t *tail) add(line string) {
	line = line[:min(len(line), lineLength)]
	t.lines = append(t.lines, strings.Clone(line))
	if len(t.lines) == 2*keptLines {
		t.lines = slices.Clone(t.last())
	}
}

func (t *tail) last() []string { return t.lines[max(0, len(t.lines)-keptLines):] }
