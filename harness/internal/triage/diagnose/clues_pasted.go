package diagnose

import (
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// pastedSource is the source of evidence from loose lines.
const pastedSource = "pasted text"

var ccmPodName = regexp.MustCompile(`\b([a-z0-9-]*(?:cloud-controller|cloud-provider)[a-z0-9-]*-[b-df-hj-np-tv-z2-9]{5})\b`)

// addPastedClues gives loose lines to the suspect that they most likely came from.
func (v *view) addPastedClues() {
	if len(v.Lines) == 0 {
		return
	}
	lines := slices.DeleteFunc(slices.Clone(v.Lines), logs.IsFromOtherComponent)
	w, lines := v.attributeLines(lines)
	if w == nil {
		return
	}
	base := clue{workload: w, origin: fromEither, source: pastedSource, isUnidentified: w == v.unidentifiedCCM}
	if len(w.Pods) > 0 {
		base.pod = w.Pods[0]
		base.podRuns = !slices.ContainsFunc(w.Pods, v.Fails)
	}
	if len(v.TaintedNodes) == 0 {
		lines = logs.Unresolved(lines)
	}
	v.addLines(base, lines, time.Time{})
}

// attributeLines returns the suspect that wrote pasted lines, or nil, and those of the lines that count against it.
func (v *view) attributeLines(lines []string) (*workload, []string) {
	if w := lists.Find(v.suspects, v.hasFailingPod); w != nil {
		return w, lines
	}
	if v.Bootstrapped {
		return nil, nil
	}

	// Where another workload fails, lines that do not mention the CCM are likelier to be about that one.
	anotherFails := slices.ContainsFunc(v.Workloads, v.hasFailingPod)
	if anotherFails && len(v.suspects) > 0 {
		lines = lists.Filter(lines, logs.MentionsCCM)
	}
	if w := lists.Find(v.suspects, (*workload).InitialisesNodes); w != nil {
		return w, lines
	}
	if w := lists.Find(v.suspects, (*workload).TalksToCloud); w != nil {
		return w, lines
	}
	mentionsCCM := slices.ContainsFunc(lines, logs.MentionsCCM)
	if anotherFails && !mentionsCCM {
		return nil, nil
	}
	return v.addUnseenCCM(mentionsCCM), lines
}

func (v *view) hasFailingPod(w *workload) bool {
	return slices.ContainsFunc(w.Pods, func(pod *corev1.Pod) bool { return workloads.IsScheduled(pod) && v.Fails(pod) })
}

// addUnseenCCM makes up a suspect for pasted lines, where the input has no object of the CCM's.
func (v *view) addUnseenCCM(isMentioned bool) *workload {
	w := &workload{Role: workloads.CloudController}
	podName := ccmPodName.FindString(v.findMention(ccmPodName.MatchString))
	if podName != "" {
		w.Ref = object.Ref{Kind: object.Pod, Name: podName}
	}
	if podName == "" && v.findMention(logs.IsFromCCM) == "" {
		v.assumedCCM = w
	}
	if !isMentioned {
		v.unidentifiedCCM = w
	}
	v.suspects = append(v.suspects, w)
	return w
}
