package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// A stage is a step in the start of a pod. Trouble at one shows that the pod has got past those before it.
type stage int

const (
	mounting stage = iota
	networking
	pulling
	configuring
	starting
	probing
	stages
)

// A report is what one line says of a pod.
type report struct {
	namespace, pod, uid string
	// trouble is nil where the line tells of progress.
	trouble *Trouble
	// passed is the first stage that the pod has yet to get past.
	passed stage
	// mounted is a volume that the pod has got.
	mounted string
	isGone  bool
}

var (
	escapedQuote = phrase.Lazy(`\\+"`)

	// The kubelet names a pod in these ways. The last is that of a line about a volume.
	podField    = phrase.Lazy(`\bpods?=\[?"?([a-z0-9-]+)/([a-z0-9.-]+)`)
	podWithUID  = phrase.Lazy(`([a-z0-9][a-z0-9.-]*)_([a-z0-9-]+)\(([0-9a-f-]{32,36})\)`)
	podOfVolume = phrase.Lazy(`pod "([a-z0-9.-]+)" \(UID: "([^"]+)"\)`)
	uidField    = phrase.Lazy(`\bpodUID="?([0-9a-f-]{32,36})`)

	syncFailure  = phrase.Lazy(`failed to "(\w+)" for "([^"]*)" with (\w+)(?:: "?)?`)
	startFailure = phrase.Lazy(`start failed in pod \S+: (\w+): `)
	mountFailure = phrase.Lazy(`(MountVolume\.\w+ failed for volume "([^"]+)").*?\(UID: "[^"]+"\) ?: `)
	mountSuccess = phrase.Lazy(`MountVolume\.SetUp succeeded for volume "([^"]+)"`)
	probeFailure = phrase.Lazy(`"Probe failed".* probeType="(\w+)".* containerName="([^"]+)".* output="(.*)`)
	oldProbe     = phrase.Lazy(`(\w+) probe for "[^":]+:([^"]+)" failed \(\w+\): (.*)`)
	// These name an image and no pod. They are the kubelet's, in two generations, and containerd's.
	pullFailure    = phrase.Lazy(`"PullImage from image service failed" err="(.*)" image="([^"]+)"`)
	oldPullFailure = phrase.Lazy(`PullImage "([^"]+)" (?:from image service failed: |failed" error=")(.*?)"?$`)
	pulledImage    = phrase.Lazy(`(?:pulling|pull(?: and unpack)?) image "([^"]+)"`)
	sandboxFailure = phrase.Lazy(`RunPodSandbox for &?\w*\{?Name:([^,]+),Uid:([^,]+),Namespace:([^,]+),.* failed, error" error="(.*?)"?$`)
	// The kubelet logs these before "Error syncing pod", and a report may have only them.
	ownSandboxFailure = phrase.Lazy(`(?:^|\] )(?:"(?:Failed to (?:create sandbox|generate sandbox config|create log directory) for pod|` +
		`CreatePodSandbox for pod failed)" err="|[Cc]reatePodSandbox for pod "[^"]+" failed: )(.*)`)
	fieldsAfter = phrase.Lazy(`" (?:pod|podUID|logger)=`)
)

// Only a line with one of these is worth the patterns.
var reportHints = []string{
	"Error syncing pod", "start failed", "MountVolume.", "UnmountVolume", "PullImage", "PodSandbox", "robe f",
	"sandbox for pod", "sandbox config for pod", "log directory for pod",
	"SyncLoop", "Observed pod", "orphaned pod", "VerifyControllerAttachedVolume",
}

// reportsIn returns what a message of the kubelet or the runtime says of pods.
func reportsIn(message string) []report {
	if !slices.ContainsFunc(reportHints, func(hint string) bool { return strings.Contains(message, hint) }) {
		return nil
	}
	text := escapedQuote().ReplaceAllString(asKlog(message), `"`)
	if found := sandboxFailure().FindStringSubmatch(text); found != nil {
		return []report{{pod: found[1], uid: found[2], namespace: found[3], trouble: sandboxTrouble(found[4])}}
	}
	about := podIn(text)
	var reports []report
	for _, trouble := range troublesIn(text) {
		about.trouble = trouble
		reports = append(reports, about)
	}
	if len(reports) > 0 {
		return reports
	}

	has := func(words string) bool { return strings.Contains(text, words) }
	switch {
	case has("Observed pod startup duration"):
		about.passed = probing
	case has("SyncLoop (probe)") && has(`status="ready"`):
		about.passed = stages
	case has("SyncLoop (PLEG)") && has("ContainerStarted"): // That container may be the sandbox.
		about.passed = networking
	case has("SyncLoop DELETE"), has("SyncLoop REMOVE"), has("SyncLoop (DELETE"), has("SyncLoop (REMOVE"):
		about.isGone = true
	case has("Cleaned up orphaned pod volumes"), has("UnmountVolume started"):
		about.isGone = true
		about.pod = "" // Such a line has the pod's UID in the place of its name.
	case has("SetUp succeeded"):
		about.mounted = group(mountSuccess().FindStringSubmatch(text), 1)
	case has("VerifyControllerAttachedVolume"), has("SyncLoop ADD"): // These show only that the pod has come to the node.
	default:
		return nil
	}
	return []report{about}
}

// asKlog rewrites a line of a JSON log, as the kubelet of Talos writes them, with the fields that the patterns look for.
func asKlog(message string) string {
	if !strings.HasPrefix(message, "{") {
		return message
	}
	var fields map[string]any
	if err := json.Unmarshal([]byte(message), &fields); err != nil {
		return message
	}
	if pod, isRef := fields["pod"].(map[string]any); isRef {
		fields["pod"] = fmt.Sprint(pod["namespace"], "/", pod["name"])
	}
	text := fmt.Sprintf(`"%v"`, fields["msg"])
	for _, key := range []string{"err", "probeType", "pod", "podUID", "containerName", "image", "status", "output"} {
		if value, isText := fields[key].(string); isText {
			text += fmt.Sprintf(` %s="%s"`, key, value)
		}
	}
	return text
}

func podIn(text string) report {
	var about report
	if found := podWithUID().FindStringSubmatch(text); found != nil {
		about = report{pod: found[1], namespace: found[2], uid: found[3]}
	} else if found := podOfVolume().FindStringSubmatch(text); found != nil {
		about = report{pod: found[1], uid: found[2]}
	}
	if found := podField().FindStringSubmatch(text); found != nil {
		about.namespace = found[1]
		about.pod = found[2]
	}
	about.uid = cmp.Or(about.uid, group(uidField().FindStringSubmatch(text), 1))
	return about
}

func group(groups []string, index int) string {
	if groups == nil {
		return ""
	}
	return groups[index]
}

// troublesIn words each failure as the event that the kubelet sends for it.
func troublesIn(text string) []*Trouble {
	if found := pullFailure().FindStringSubmatch(text); found != nil {
		return []*Trouble{pullTrouble(found[2], found[1])}
	}
	if found := oldPullFailure().FindStringSubmatch(text); found != nil {
		return []*Trouble{pullTrouble(found[1], found[2])}
	}
	for _, probe := range [][]string{probeFailure().FindStringSubmatch(text), oldProbe().FindStringSubmatch(text)} {
		if probe != nil {
			message := probe[1] + " probe failed: " + strings.TrimSuffix(probe[3], `"`)
			return []*Trouble{{stage: probing, subject: probe[1], Container: probe[2], Reason: "Unhealthy", Message: message}}
		}
	}

	failure := text
	if at := fieldsAfter().FindStringIndex(text); at != nil && strings.Contains(text[:at[0]], ` err="`) {
		failure = text[:at[0]]
	}
	if found := ownSandboxFailure().FindStringSubmatch(failure); found != nil && podIn(text).pod != "" {
		return []*Trouble{sandboxTrouble(withoutClosingQuote(found[1]))}
	}
	if at := mountFailure().FindStringSubmatchIndex(failure); at != nil {
		message := failure[at[2]:at[3]] + " : " + withoutClosingQuote(failure[at[1]:])
		return []*Trouble{{stage: mounting, subject: failure[at[4]:at[5]], Reason: "FailedMount", Message: message}}
	}
	// What comes before this in the line may be the container's whole spec, with the values of its variables.
	if at := startFailure().FindStringSubmatchIndex(failure); at != nil {
		return []*Trouble{containerTrouble("", failure[at[2]:at[3]], failure[at[1]:])}
	}
	if _, why, found := strings.Cut(failure, "network is not ready: "); found {
		return []*Trouble{{stage: mounting, Reason: "NetworkNotReady", Message: "network is not ready: " + why}}
	}
	return syncTroubles(failure)
}

// syncTroubles reads the error of "Error syncing pod", which has a part for each container that failed.
func syncTroubles(failure string) []*Trouble {
	var troubles []*Trouble
	parts := syncFailure().FindAllStringSubmatchIndex(failure, -1)
	for i, at := range parts {
		end := len(failure)
		if i+1 < len(parts) {
			end = parts[i+1][0]
		}
		action, container, reason := failure[at[2]:at[3]], failure[at[4]:at[5]], failure[at[6]:at[7]]
		detail := withoutClosingQuote(strings.TrimRight(failure[at[1]:end], "], "))
		switch action {
		case "StartContainer":
			troubles = append(troubles, containerTrouble(container, reason, detail))
		case "CreatePodSandbox":
			troubles = append(troubles, sandboxTrouble(detail))
		}
	}
	return troubles
}

func withoutClosingQuote(text string) string {
	if strings.Count(text, `"`)%2 == 0 {
		return text
	}
	return strings.TrimSuffix(text, `"`)
}

func sandboxTrouble(detail string) *Trouble {
	return &Trouble{stage: networking, Reason: "FailedCreatePodSandBox", Message: "Failed to create pod sandbox: " + detail}
}

func pullTrouble(image, detail string) *Trouble {
	message := "Failed to pull image: " + detail
	if image != "" {
		message = fmt.Sprintf("Failed to pull image %q: %s", image, detail)
	}
	return &Trouble{stage: pulling, subject: "pull", Image: image, Waiting: "ErrImagePull", Reason: "Failed", Message: message}
}

// containerTrouble takes the reason for which a container waits.
func containerTrouble(container, waiting, detail string) *Trouble {
	const crashLoop = "CrashLoopBackOff"
	trouble := &Trouble{stage: starting, subject: waiting, Waiting: waiting, Reason: "Failed", Message: "Error: " + cmp.Or(detail, waiting)}
	image := group(pulledImage().FindStringSubmatch(detail), 1)
	switch {
	case waiting == "ErrImagePull":
		trouble = pullTrouble(image, detail)
	case waiting == "ImagePullBackOff":
		trouble.stage = pulling
		trouble.Image = image
		trouble.Message = cmp.Or(detail, trouble.Message)
	case strings.Contains(waiting, "Image"):
		trouble.stage = pulling
	case waiting == "CreateContainerConfigError":
		trouble.stage = configuring
	case len(waiting) >= len("Crash") && strings.HasPrefix(crashLoop, waiting): // A pager may have cut the line here.
		trouble.Waiting = crashLoop
		trouble.Reason = "BackOff"
		trouble.Message = cmp.Or(detail, "Back-off restarting failed container")
	}
	trouble.Container = container
	return trouble
}
