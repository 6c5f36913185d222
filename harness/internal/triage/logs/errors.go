package logs

import (
	"slices"
	"strings"
	"time"
)

const (
	errorLinesPerLog = 300
	longestLine      = 4000
)

// NodeDeleted is the one error that k8s.io/cloud-provider logs as mere information.
const NodeDeleted = "no longer present in cloud provider"

var (
	// Whatever a log complained of before this line is over.
	progressLine = "uccessfully acquired lease"

	infoMarkers     = []string{"level=info", "level=debug", `"level":"info"`, `"level":"debug"`}
	harmlessMarkers = []string{
		"is registered without the cloud taint",
		"and has not yet expired",
		"Neither --kubeconfig nor --master",
		"FLAG: --",
		"Failed to update lock optimistically",
		"Failed to update lease optimistically",
		// The API server or the kubelet speaks here, not the container.
		"no preferred addresses found",
		"unable to retrieve container logs",
		"Error from server",
		"Request log error",
		"Unable to connect to the server",
		// This is about a caller of the CCM.
		"Unable to authenticate the request",
		// The CCM does without this permission.
		"DescribeInstanceTopology",
	}

	stackLine = pattern(`^\s*(\S+\.go:\d+( \+0x\w+)?$|goroutine \d+|created by |[\w./*()\[\]{}@-]+\(.*\)$)`)
	fatalLine = pattern(`(^|\s)F\d{4} \d\d:|^\s*(Error|error|panic|fatal)\b|level=(fatal|panic)|"command failed"`)
	exitLine  = pattern(`(^|\s)F\d{4} \d\d:|^\s*panic: |level=fatal`)
)

// LooksFatal reports whether a line reads like the one with which a program ends.
func LooksFatal(line string) bool { return fatalLine().MatchString(line) }

// IsFatal reports whether a line proves that the program ended.
func IsFatal(line string) bool { return exitLine().MatchString(line) }

// ErrorLines returns the last distinct lines of a log that could be errors, oldest first.
// Lines with a klog time before since are left out, unless since is zero.
func ErrorLines(lines []string, since time.Time) []string {
	lines = afterLastProgress(lines)
	lines = withoutUsage(lines)
	lines = joinContinuations(lines)

	var errorLines []string
	seen := map[string]bool{}
	for _, line := range slices.Backward(lines) {
		line = line[:min(len(line), longestLine)]
		entry := parseKlog(line)
		if seen[entry.message] || entry.isBefore(since) || !couldBeError(line, entry) {
			continue
		}
		seen[entry.message] = true
		errorLines = append(errorLines, strings.ReplaceAll(line, `\"`, `"`))
		if len(errorLines) == errorLinesPerLog {
			break
		}
	}
	slices.Reverse(errorLines)
	return errorLines
}

func couldBeError(line string, entry klogEntry) bool {
	switch {
	case entry.isInfo() && !strings.Contains(line, NodeDeleted):
		return false
	case strings.TrimSpace(entry.message) == "":
		return false
	case containsAny(line, infoMarkers) || containsAny(line, harmlessMarkers):
		return false
	}
	return !stackLine().MatchString(line)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func afterLastProgress(lines []string) []string {
	for i, line := range slices.Backward(lines) {
		if strings.Contains(line, progressLine) {
			return lines[i+1:]
		}
	}
	return lines
}

// withoutUsage drops a program's help text, which mentions every error that one could look for.
func withoutUsage(lines []string) []string {
	var kept []string
	inUsage := false
	margin := 0
	for _, line := range lines {
		text := strings.TrimLeft(line, " \t")
		indent := len(line) - len(text)
		continuesUsage := text == "" || indent > margin || strings.HasSuffix(text, "lags:")
		if inUsage && continuesUsage {
			continue
		}
		inUsage = text == "Usage:" || strings.HasPrefix(text, "Usage of ")
		margin = indent
		// "Usage of" names the program, which a rule may want to know.
		if text != "Usage:" {
			kept = append(kept, line)
		}
	}
	return kept
}

// joinContinuations puts an error that an SDK spreads over several lines back on one.
func joinContinuations(lines []string) []string {
	var joined []string
	for _, line := range lines {
		last := len(joined) - 1
		if last >= 0 && continues(joined[last], line) {
			joined[last] += " " + strings.TrimSpace(line)
		} else {
			joined = append(joined, line)
		}
	}
	return joined
}

func continues(previous, line string) bool {
	if len(previous) >= longestLine {
		return false
	}
	isCause := strings.HasPrefix(strings.TrimSpace(line), "caused by:")
	followsColon := strings.HasSuffix(previous, ":") && HasKlogHeader(previous)
	return (isCause || followsColon) && !HasKlogHeader(line)
}

var (
	nodeInitialised = pattern(`uccessfully initialized node (\S+)`)
	nodeSyncFailed  = pattern(`error syncing '([^']+)'`)
)

// Unresolved drops the lines that came before a node was initialised, except for errors about other nodes.
func Unresolved(lines []string) []string {
	var kept []string
	initialised := map[string]bool{}
	for _, line := range slices.Backward(lines) {
		if node := nodeInitialised().FindStringSubmatch(line); node != nil {
			initialised[node[1]] = true
			continue
		}
		failed := nodeSyncFailed().FindStringSubmatch(line)
		isAboutOtherNode := failed != nil && !initialised[failed[1]]
		if len(initialised) == 0 || isAboutOtherNode {
			kept = append(kept, line)
		}
	}
	slices.Reverse(kept)
	return kept
}
