package input

import (
	"regexp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
)

var (
	// prefixTag is what 'kubectl logs --prefix' puts before a line.
	prefixTag = regexp.MustCompile(`^\s*\[pod/(` + namePattern + `)/[^\]\s]+\](?: |$)`)
	// stern announces each container that it follows. It shows the namespace only if there are several.
	sternNotice = regexp.MustCompile(`^\s*[+-] (?:([a-z0-9-]+) )?(` + namePattern + `) › ([a-z0-9-]+)$`)
	nameOfPart  = regexp.MustCompile(`^[a-z0-9-]+$`)
)

// readTaggedLine takes a line that starts with the name of its pod, and reports whether it was one.
func (d *document) readTaggedLine(line string) bool {
	if strings.Contains(line, " › ") {
		if notice := sternNotice.FindStringSubmatch(line); notice != nil {
			d.taggedLog(notice[1], notice[2])
			return true
		}
	}
	namespace, pod, rest := d.splitTag(line)
	if pod == "" {
		return false
	}
	if text, isWhole := d.records.Add(rest); isWhole {
		d.taggedLog(namespace, pod).add(text)
	}
	return true
}

func (d *document) splitTag(line string) (namespace, pod, rest string) {
	if tag := prefixTag.FindStringSubmatch(line); tag != nil {
		return d.namespace, tag[1], line[len(tag[0]):]
	}
	text := line[plain.Indent(line):]
	first, afterFirst, _ := strings.Cut(text, " ")
	if rest, isTagged := d.afterSternTag(first, afterFirst); isTagged {
		return "", first, rest
	}
	second, afterSecond, _ := strings.Cut(afterFirst, " ")
	if rest, isTagged := d.afterSternTag(second, afterSecond); isTagged && nameOfPart.MatchString(first) {
		return first, second, rest
	}
	return "", "", ""
}

// afterSternTag returns what follows the container's name. Two words pass for a tag only if the pod is known, or a log line follows.
func (d *document) afterSternTag(pod, afterPod string) (rest string, isTagged bool) {
	container, rest, _ := strings.Cut(afterPod, " ")
	isKnown := d.tagged[pod] != nil
	if !isKnown && !strings.Contains(pod, "-") || !objectName.MatchString(pod) || !nameOfPart.MatchString(container) {
		return "", false
	}
	if isKnown {
		return rest, true
	}
	logged, isLogged := logs.LoggedPart(rest)
	return rest, isLogged && logged == rest && podSuffix.MatchString(pod)
}

func (d *document) taggedLog(namespace, pod string) *pastedLog {
	if d.tagged == nil {
		d.tagged = map[string]*pastedLog{}
	}
	if d.tagged[pod] == nil {
		d.tagged[pod] = d.pastedLog(object.Ref{Kind: object.Pod, Namespace: namespace, Name: pod})
	}
	return d.tagged[pod]
}
