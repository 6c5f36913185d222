package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/snapshot"
)

const (
	cluesPerLog = 300
	lineLength  = 4000
	clockSlack  = time.Minute
	// recentLog is how far back a running controller's errors count, once its nodes are initialised.
	recentLog = 5 * time.Minute
)

var (
	klogHeader = regexp.MustCompile(`([IWEF])(\d{4} \d\d:\d\d:\d\d)\.\d+\s+\d+ \S+\] `)
	fatalLine  = regexp.MustCompile(`(^|\s)F\d{4} \d\d:|^\s*(Error|error|panic|fatal)\b|level=(fatal|panic)|"command failed"`)
	stackLine  = regexp.MustCompile(`^\s*(\S+\.go:\d+( \+0x\w+)?$|goroutine \d+|created by |[\w./*()\[\]{}@-]+\(.*\)$)`)
	// Each of these shows that whatever the log complained of before is over.
	progressLines = []string{"uccessfully acquired lease"}
	harmlessLines = []string{
		"is registered without the cloud taint", "and has not yet expired", "Neither --kubeconfig nor --master",
		"FLAG: --", "Failed to update lock optimistically", "Failed to update lease optimistically",
		// The API server or the kubelet speaks here, not the container.
		"no preferred addresses found", "unable to retrieve container logs", "Error from server", "Request log error",
	}
)

func (v *view) addLogClues(w *workload, pod *corev1.Pod) {
	logs := filter(v.Logs, func(log snapshot.Log) bool { return log.Pod == pod.Name && log.Namespace == pod.Namespace })
	slices.SortStableFunc(logs, func(a, b snapshot.Log) int {
		if a.Previous != b.Previous {
			return map[bool]int{true: -1, false: 1}[a.Previous]
		}
		return cmp.Compare(a.Container, b.Container)
	})
	for _, log := range logs {
		statuses := snapshot.ContainerStatuses(pod)
		status := find(statuses, func(status corev1.ContainerStatus) bool {
			return status.Name == log.Container || status.Name == "" || log.Container == ""
		})
		base := clue{of: w, pod: pod, container: log.Container, origin: fromLog, source: "log of " + pod.Name}
		lines := strings.Split(log.Text, "\n")
		switch crashing := v.isCrashing(status); {
		case len(statuses) == 0 && !v.bootstrapped:
			w.addLines(base, afterLast(lines, "uccessfully initialized node"), time.Time{})
		case crashing && (log.Previous || status.State.Running == nil || !hasPrevious(logs, log)):
			base.fromCrash = true
			w.addLines(base, lines, time.Time{})
		case !log.Previous && (w.awaited || v.awaitsService || (!v.bootstrapped && w.role != machineController)):
			w.addLines(base, lines, v.relevantSince())
		}
	}
}

func hasPrevious(logs []snapshot.Log, of snapshot.Log) bool {
	return slices.ContainsFunc(logs, func(log snapshot.Log) bool { return log.Previous && log.Container == of.Container })
}

// relevantSince is the time before which a running controller's errors cannot explain anything.
func (v *view) relevantSince() time.Time {
	switch since := v.taintedSince(); {
	case !since.IsZero():
		return since.Add(-clockSlack)
	case len(v.nodes) > 0 && len(v.tainted) == 0 && !v.Taken.IsZero():
		return v.Taken.Add(-recentLog)
	}
	return time.Time{}
}

// addLines makes clues of the distinct lines of a log that could be complaints.
func (w *workload) addLines(base clue, lines []string, since time.Time) {
	var clues []*clue
	seen := map[string]bool{}
	lines = withoutUsage(afterLast(lines, progressLines...))
	for _, line := range slices.Backward(lines) {
		line = line[:min(len(line), lineLength)]
		message := line
		if at := klogHeader.FindStringSubmatchIndex(line); at != nil {
			if line[at[2]] == 'I' || isBefore(line[at[4]:at[5]], since) {
				continue
			}
			message = line[at[1]:]
		}
		if strings.TrimSpace(message) == "" || seen[message] || stackLine.MatchString(line) || isInfo(line) || containsAny(line, harmlessLines) {
			continue
		}
		seen[message] = true
		c := base
		c.text = strings.ReplaceAll(line, `\"`, `"`)
		c.decisive = fatalLine.MatchString(line) || (base.fromCrash && len(clues) == 0)
		if clues = append(clues, &c); len(clues) == cluesPerLog {
			break
		}
	}
	slices.Reverse(clues)
	w.clues = append(w.clues, clues...)
}

func isInfo(line string) bool {
	return containsAny(line, []string{"level=info", "level=debug", `"level":"info"`, `"level":"debug"`})
}

// klog leaves the year out, so a line takes the one that puts it nearest.
func isBefore(stamp string, since time.Time) bool {
	const halfYear = 183 * 24 * time.Hour
	at, err := time.Parse("0102 15:04:05", stamp)
	if err != nil || since.IsZero() {
		return false
	}
	at = at.AddDate(since.Year(), 0, 0)
	gap := since.Sub(at)
	return (gap > 0 && gap < halfYear) || gap < -halfYear
}

// withoutUsage drops a program's help text, which mentions every error that one could look for.
func withoutUsage(lines []string) []string {
	var kept []string
	inUsage, margin := false, 0
	for _, line := range lines {
		text := strings.TrimLeft(line, " \t")
		indent := len(line) - len(text)
		if inUsage && (text == "" || indent > margin || strings.HasSuffix(text, "lags:")) {
			continue
		}
		inUsage, margin = text == "Usage:" || strings.HasPrefix(text, "Usage of "), indent
		if text != "Usage:" {
			kept = append(kept, line)
		}
	}
	return kept
}

func afterLast(lines []string, markers ...string) []string {
	for i, line := range slices.Backward(lines) {
		if containsAny(line, markers) {
			return lines[i+1:]
		}
	}
	return lines
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

var (
	ccmMention = regexp.MustCompile(`(?i)cloud[- _]?(controller|provider|node|config)|\bccm\b|\bcpi\b|machine[- ](actuator|controller)|node_(lifecycle_)?controller\.go|route_controller\.go|error running controllers|\b10258\b`)
	ccmPodName = regexp.MustCompile(`\b([a-z0-9-]*(?:cloud-controller|cloud-provider)[a-z0-9-]*-[b-df-hj-np-tv-z2-9]{5})\b`)
)

// addPastedClues gives loose lines to the suspect that they most likely came from.
func (v *view) addPastedClues() {
	if len(v.Lines) == 0 {
		return
	}
	troubled := func(w *workload) bool {
		return slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return !isUnscheduled(pod) && !v.works(pod) })
	}
	w := find(v.suspects, troubled)
	if w == nil && v.bootstrapped {
		return
	}
	if w = cmp.Or(w, find(v.suspects, (*workload).initialises), find(v.suspects, (*workload).talksToCloud)); w == nil {
		w = &workload{role: cloudController, anonymous: !slices.ContainsFunc(v.Lines, ccmMention.MatchString)}
		if w.anonymous && slices.ContainsFunc(v.workloads, troubled) {
			return // They are about some application.
		}
		if name := ccmPodName.FindString(v.mention(ccmPodName)); name != "" {
			w.ref = object.Ref{Kind: object.Pod, Name: name}
		}
		w.presumed = w.ref.Name == "" && v.mention(ccmLogLine) == ""
		v.suspects = append(v.suspects, w)
	}
	base := clue{of: w, origin: fromPaste, source: "pasted text"}
	if len(w.pods) > 0 {
		base.pod = w.pods[0]
	}
	lines := v.Lines
	if len(v.tainted) == 0 {
		lines = afterLast(lines, "uccessfully initialized node")
	}
	w.addLines(base, lines, time.Time{})
}
