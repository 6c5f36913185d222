package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A sound CCM that starts before kube-proxy's rules exist exits once.
const repeatedFailures = 2

var controllerCrashing = &Rule{
	ID:     cause.ControllerCrashing,
	What:   "The controller crashes for a reason that no other rule knows.",
	Signs:  "A container has failed twice, and has not run for longer since. The evidence is the line of its log that ended it.",
	Remedy: "Manual: read that line. Where the API server cannot fetch logs, the plan says how to read them on the node.",
	stage:  starting,
	find: eachSuspect(func(v *view, w *workload) *finding {
		if slices.ContainsFunc(v.findings, func(f *finding) bool {
			return f.on == w && f.clue != nil && f.rule.stage != unscheduled && !f.clue.shows(disabledNotice)
		}) {
			return nil
		}
		f := &finding{clue: w.lastWords(), fixes: []cause.Fix{manual("Correct what its log names", kubectl("logs", w.ref, "--all-containers", "--tail=1000"))}}
		for _, pod := range w.pods {
			for _, status := range snapshot.ContainerStatuses(pod) {
				givenUp := pod.Status.Phase == corev1.PodFailed
				if !v.isCrashing(status) || (failedRuns(status) < repeatedFailures && !givenUp) {
					continue
				}
				f.summary, f.permanent = "it keeps crashing", givenUp && w.ref.Kind == object.Pod
				f.facts = fact("pod "+pod.Name, "its restart count is %d", status.RestartCount)
				if end := lastEnd(status); end != nil && end.ExitCode >= 0 {
					f.facts[0].Text += fmt.Sprintf("; it last ended with %s, exit code %d", cmp.Or(end.Reason, "an error"), end.ExitCode)
				}
				if f.clue == nil {
					f.summary, f.unsure = "it keeps crashing, and its log was not seen", true
					f.fixes[0].Steps = append(f.fixes[0].Steps, fmt.Sprintf("If the API server cannot reach the kubelet, run on %s: crictl logs $(crictl ps --all --latest --quiet --name %s)",
						cmp.Or(pod.Spec.NodeName, "its node"), shellescape.Quote(cmp.Or(status.Name, "CONTAINER"))))
				}
				return f
			}
		}
		// In a pasted log, a fatal line is the only trace of a crash.
		shownRunning := slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return len(pod.Status.ContainerStatuses) > 0 })
		if f.clue == nil || shownRunning || w.anonymous || !certainlyFatal.MatchString(f.clue.text) || f.clue.shows(networkFailure) {
			return nil
		}
		f.summary, f.unsure = "it exits with an error", true
		return f
	}),
}

var certainlyFatal = regexp.MustCompile(`(^|\s)F\d{4} \d\d:|^\s*panic: |level=fatal`)

// lastWords is the line that best says why w ended, or nil.
func (w *workload) lastWords() *clue {
	var last *clue
	for _, c := range w.clues {
		if c.decisive && (last == nil || fatalLine.MatchString(c.text) || !fatalLine.MatchString(last.text)) {
			last = c
		}
	}
	return last
}
