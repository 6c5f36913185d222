package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// ControllerCrashing means that the controller crashes for a reason that no other rule knows.
const ControllerCrashing cause.ID = "controller-crashing"

func init() {
	register(Rule{
		ID:    ControllerCrashing,
		What:  "The controller crashes for a reason that no other rule knows.",
		Signs: "A container has failed twice, and has not run for longer since. The evidence is the line of its log that ended it.",
		Remedy: "Manual: read that line. " +
			"Where the log cannot be fetched, an automatic fix has the kubelet put its end in the pod's status.",
		Traits: cause.Traits{
			Rank:          cause.RankConnections + 60,
			Stage:         cause.Starting,
			Supersedes:    []cause.ID{CCMNotInstalled},
			IsFallback:    true,
			IsCatchAll:    true,
			CanHeal:       true,
			LogMayBeStale: true,
		},
		find: eachSuspect(findControllerCrashing),
	})
}

func findControllerCrashing(v *view, w *workload) *finding {
	fatal := v.fatalClue(w)
	if v.hasReasonForCrash(w, fatal) {
		return nil
	}
	for _, pod := range w.Pods {
		// A pod that has failed gets no second run.
		hasFailed := pod.Status.Phase == corev1.PodFailed
		for _, status := range snapshot.ContainerStatuses(pod) {
			if workloads.IsInCrashLoop(status, v.Taken) || (hasFailed && workloads.IsCrashing(status, v.Taken)) {
				return v.keepsCrashing(w, pod, status, fatal)
			}
		}
	}

	// In a pasted log, a fatal line is the only trace of a crash.
	showsStatus := slices.ContainsFunc(w.Pods, func(pod *corev1.Pod) bool { return len(pod.Status.ContainerStatuses) > 0 })
	if fatal == nil || showsStatus || w == v.unidentifiedCCM {
		return nil
	}
	if fatal.entry.Level != logs.Fatal {
		return nil
	}
	return &finding{summary: "it exits with: " + fatal.firstWords(), clue: fatal, fixes: []cause.Fix{readLogFix(w, fatal)}, likely: true}
}

// hasReasonForCrash reports whether another rule has found a line that could explain why a workload crashes.
// An error that it survived does not, if it then ended with words of its own.
func (v *view) hasReasonForCrash(w *workload, fatal *clue) bool {
	saysWhyItEnded := fatal != nil && fatal.entry.LooksFatal() && !fatal.is(signatures.Consequence)
	return slices.ContainsFunc(v.findings, func(f *finding) bool {
		if f.workload != w || f.clue == nil || (saysWhyItEnded && v.wasSurvivedUntil(f.clue, fatal)) {
			return false
		}
		return f.rule.Traits.Stage != cause.Unscheduled && !f.clue.shows(nodeControllerOffNotice)
	})
}

// keepsCrashing reports a container in a crash loop. The fatal line is nil if its log was not seen.
func (v *view) keepsCrashing(w *workload, pod *corev1.Pod, status corev1.ContainerStatus, fatal *clue) *finding {
	f := &finding{
		summary:   "it keeps crashing",
		clue:      fatal,
		facts:     fact("pod "+pod.Name, "%s", describeRestarts(status)),
		permanent: pod.Status.Phase == corev1.PodFailed && w.Ref.Kind == object.Pod,
	}
	fix := readLogFix(w, fatal)
	if fatal == nil {
		f.summary += ", and its log was not seen"
		f.likely = true
		node := cmp.Or(pod.Spec.NodeName, "its node")
		container := shellescape.Quote(cmp.Or(status.Name, "CONTAINER"))
		command := "crictl logs $(crictl ps --all --latest --quiet --name " + container + ")"
		fix.Steps = append(fix.Steps, "If the API server cannot reach the kubelet, run on "+node+": "+command)
	}
	f.fixes = []cause.Fix{fix}
	if fatal == nil && v.IsLogOutOfReach(pod) && !showsLogInStatus(pod, status.Name) {
		f.fixes = []cause.Fix{showLogInStatus, fix}
		f.detail.Container = status.Name
	}
	return f
}

var showLogInStatus = cause.Fix{
	ID:          cause.ShowLogInStatus,
	Summary:     "Have the kubelet put the log's end in the pod's status, so that the next diagnosis can name the cause",
	OnlyReveals: true,
}

func showsLogInStatus(pod *corev1.Pod, name string) bool {
	return slices.ContainsFunc(object.Containers(&pod.Spec), func(container *corev1.Container) bool {
		return container.Name == name && container.TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError
	})
}

func describeRestarts(status corev1.ContainerStatus) string {
	restarts := fmt.Sprintf("its restart count is %d", status.RestartCount)
	end := workloads.LastTermination(status)
	if end == nil || end.ExitCode < 0 {
		return restarts
	}
	return fmt.Sprintf("%s; it last ended with %s, exit code %d", restarts, cmp.Or(end.Reason, "an error"), end.ExitCode)
}

// readLogFix takes a nil clue where the line that ended the container was not seen.
func readLogFix(w *workload, fatal *clue) cause.Fix {
	fix := manual("Correct what its log names", kubectl("logs", w.Ref, "--all-containers", "--tail=1000"))
	if fatal == nil || !isPanic.MatchString(fatal.entry.Message) {
		return fix
	}
	// Without that flag, the library hands the provider a nil reader.
	configFile, _ := podflags.Value(fatal.containerSpec(), "cloud-config")
	if configFile == "" && strings.Contains(fatal.entry.Message, "nil pointer dereference") {
		fix.Steps = append(fix.Steps, "If the stack trace has InitCloudProvider, check that it is given a --cloud-config. "+
			"Some providers panic without one.")
	}
	fix.Steps = append(fix.Steps, "A panic is a bug in the controller, which an unusual setting or instance often sets off. "+
		"The first of the provider's functions in the stack trace shows which. Try a newer release, and report the trace.")
	return fix
}

var isPanic = anyOf(`runtime error: |Observed a panic|^fatal error: `)
