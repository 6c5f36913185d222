package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const (
	cluesPerLog = 300
	lineLength  = 4000
	// nodeDeleted is the one complaint that k8s.io/cloud-provider logs as mere information.
	nodeDeleted = "no longer present in cloud provider"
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
		"Unable to connect to the server",
		// One is about a caller of the CCM, and the other about a permission that it does without.
		"Unable to authenticate the request", "DescribeInstanceTopology",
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
			w.addLines(base, unresolved(lines), time.Time{})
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
	lines = joinCauses(withoutUsage(afterLast(lines, progressLines...)))
	for _, line := range slices.Backward(lines) {
		line = line[:min(len(line), lineLength)]
		message := line
		if at := klogHeader.FindStringSubmatchIndex(line); at != nil {
			if (line[at[2]] == 'I' && !strings.Contains(line, nodeDeleted)) || isBefore(line[at[4]:at[5]], since) {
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

// joinCauses puts an error that an SDK spreads over lines back on one.
func joinCauses(lines []string) []string {
	var joined []string
	for _, line := range lines {
		last := len(joined) - 1
		continues := last >= 0 && len(joined[last]) < lineLength && !klogHeader.MatchString(line) &&
			(strings.HasPrefix(strings.TrimSpace(line), "caused by:") || (strings.HasSuffix(joined[last], ":") && klogHeader.MatchString(joined[last])))
		if continues {
			joined[last] += " " + strings.TrimSpace(line)
		} else {
			joined = append(joined, line)
		}
	}
	return joined
}

var (
	nodeInitialised = regexp.MustCompile(`uccessfully initialized node (\S+)`)
	nodeSyncFailed  = regexp.MustCompile(`error syncing '([^']+)'`)
)

// unresolved drops what came before a node was initialised, except for errors about other nodes.
func unresolved(lines []string) []string {
	var kept []string
	done := map[string]bool{}
	for _, line := range slices.Backward(lines) {
		if node := nodeInitialised.FindStringSubmatch(line); node != nil {
			done[node[1]] = true
		} else if node := nodeSyncFailed.FindStringSubmatch(line); len(done) == 0 || (node != nil && !done[node[1]]) {
			kept = append(kept, line)
		}
	}
	slices.Reverse(kept)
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
