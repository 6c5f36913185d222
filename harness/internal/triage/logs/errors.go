package logs

import (
	"slices"
	"strings"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

const (
	errorLinesPerLog = 300
	longestLine      = 4000
)

// Whatever a log complained of before this line is over.
const progressLine = "uccessfully acquired lease"

var stackLine = phrase.Lazy(`^\s*(\S+\.go:\d+( \+0x\w+)?$|goroutine \d+|created by |\[signal |[\w./*()\[\]{}@%-]+\(.*\)$)`)

// Errors returns the last distinct lines of a log that could be errors, oldest first.
// Lines from before since are left out, unless since is zero. Its location has to be the log's zone.
// isKnownError is asked about informational lines.
func Errors(lines []string, since time.Time, isKnownError func(Entry) bool) []Entry {
	lines = afterLastProgress(lines)
	lines = withoutUsage(lines)
	lines = joinContinuations(lines)

	var entries []Entry
	indexOf := map[string]int{}
	madeProgress := false
	for _, line := range slices.Backward(lines) {
		entry := Parse(line)
		if !entry.couldBeError(isKnownError) {
			madeProgress = madeProgress || entry.isProgress()
			continue
		}
		if entry.Age(since) > 0 {
			continue
		}
		i, seen := indexOf[entry.Message]
		if seen {
			entries[i].Count++
			entries[i].firstTime = entry.time
			continue
		}
		indexOf[entry.Message] = len(entries)
		entry.Count = 1
		entry.firstTime = entry.time
		entry.WasPassed = madeProgress
		entries = append(entries, entry)
		if len(entries) == errorLinesPerLog {
			break
		}
	}
	slices.Reverse(entries)
	return withoutCutRepeat(entries)
}

// withoutCutRepeat drops a last line that is only the beginning of an earlier one, as where a paste ends in the middle.
func withoutCutRepeat(entries []Entry) []Entry {
	if len(entries) == 0 {
		return nil
	}
	earlier, last := entries[:len(entries)-1], entries[len(entries)-1]
	if slices.ContainsFunc(earlier, func(e Entry) bool { return strings.HasPrefix(e.Message, last.Message) }) {
		return earlier
	}
	return entries
}

// couldBeError also takes the errors that some releases of the library log as information.
func (e Entry) couldBeError(isKnownError func(Entry) bool) bool {
	if e.Level == Info {
		return e.Operation == InitializeNode || isKnownError(e)
	}
	return e.Message != "" && !stackLine().MatchString(e.Text)
}

// isProgress is false for the trace that client-go logs of a request that has timed out.
func (e Entry) isProgress() bool { return e.Level == Info && e.File != "trace.go" }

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

// joinContinuations puts an error that an SDK or klog spreads over several lines back on one.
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

// sdkContinuation is how the later lines of the AWS, Azure and Google SDKs' errors begin.
var sdkContinuation = phrase.Lazy(`^\s*(caused by:|status code: |-{20}|RESPONSE \d{3}|ERROR CODE: |Response: |Details:|More details:|` +
	`(GET|POST|PUT|PATCH) https?://|[{}\]]\W*$|, requeuing)`)

func continues(previous, line string) bool {
	if len(previous) >= longestLine || line == "" {
		return false
	}
	isIndented := plain.Indent(line) > plain.Indent(previous)
	if !isIndented && !strings.HasSuffix(previous, ":") && !mayStartContinuation(line) {
		return false
	}
	if HasKlogHeader(line) || stackLine().MatchString(line) {
		return false
	}
	if strings.HasPrefix(strings.TrimSpace(line), "caused by:") {
		return true
	}
	isAnnounced := isIndented || strings.HasSuffix(previous, ":") || sdkContinuation().MatchString(line)
	return isAnnounced && HasKlogHeader(previous)
}

// mayStartContinuation spares the lines that begin with a klog header the expressions above.
func mayStartContinuation(line string) bool {
	startsAsKlog := len(line) > 1 && strings.ContainsRune("IWEF", rune(line[0])) && '0' <= line[1] && line[1] <= '9'
	return !startsAsKlog
}

var nodeInitialised = phrase.Lazy(`uccessfully initialized node (\S+)`)

// Unresolved drops the lines that came before a node was initialised, except for errors about other nodes.
func Unresolved(lines []string) []string {
	var kept []string
	initialised := map[string]bool{}
	for _, line := range slices.Backward(lines) {
		if node := nodeInitialised().FindStringSubmatch(line); node != nil {
			initialised[node[1]] = true
			continue
		}
		if len(initialised) == 0 || isAboutOtherNode(Parse(line), initialised) {
			kept = append(kept, line)
		}
	}
	slices.Reverse(kept)
	return kept
}

func isAboutOtherNode(entry Entry, initialised map[string]bool) bool {
	return entry.Operation == InitializeNode && entry.Node != "" && !initialised[entry.Node]
}
