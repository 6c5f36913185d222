package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

var (
	ccmMention = regexp.MustCompile(`(?i)cloud[- _]?(controller|provider|node|config)|\bccm\b|\bcpi\b|machine[- ](actuator|controller)|node_(lifecycle_)?controller\.go|route_controller\.go|error running controllers|nodemanager\.go|govmomi|\b10258\b`)
	// Other components speak of cloud providers too.
	otherComponent = regexp.MustCompile(`kubelet\[\d+\]|run Kubelet|kubelet flag|cloud_provider_builder|_cloud_provider\.go|/csi/|Reconciler error|lock \S*kube-(controller-manager|scheduler)`)
	ccmPodName     = regexp.MustCompile(`\b([a-z0-9-]*(?:cloud-controller|cloud-provider)[a-z0-9-]*-[b-df-hj-np-tv-z2-9]{5})\b`)
)

// pastedSource is the source of evidence from loose lines.
const pastedSource = "pasted text"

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
	lines := filter(v.Lines, func(line string) bool { return !otherComponent.MatchString(line) })
	if w == nil && len(v.suspects) > 0 && slices.ContainsFunc(v.workloads, troubled) {
		lines = filter(lines, ccmMention.MatchString) // The others are likelier to be about what fails.
	}
	if w = cmp.Or(w, find(v.suspects, (*workload).initialises), find(v.suspects, (*workload).talksToCloud)); w == nil {
		w = &workload{role: cloudController, anonymous: !slices.ContainsFunc(lines, ccmMention.MatchString)}
		if w.anonymous && slices.ContainsFunc(v.workloads, troubled) {
			return // They are about some application.
		}
		if name := ccmPodName.FindString(v.mention(ccmPodName)); name != "" {
			w.ref = object.Ref{Kind: object.Pod, Name: name}
		}
		w.presumed = w.ref.Name == "" && v.mention(ccmLogLine) == ""
		v.suspects = append(v.suspects, w)
	}
	base := clue{of: w, origin: fromPaste, source: pastedSource}
	if len(w.pods) > 0 {
		base.pod, base.podRuns = w.pods[0], !slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return !v.works(pod) })
	}
	if len(v.tainted) == 0 {
		lines = unresolved(lines)
	}
	w.addLines(base, lines, time.Time{})
}
