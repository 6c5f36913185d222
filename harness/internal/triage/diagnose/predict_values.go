package diagnose

import (
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
)

// This file finds the values in a command line that a version of k8s.io/cloud-provider may refuse.

// A judgedValue is a flag's value, or one entry of it, and what the library makes of it.
type judgedValue struct {
	flag, value string
	// what names it in a sentence, and advice says how to write it.
	what, advice string
	verdict      upstream.Verdict
}

func judgeLock(library upstream.Version, container *corev1.Container) []judgedValue {
	kind, isGiven := podflags.Value(container, lockFlag)
	if !isGiven || hasVariable(kind) || !surelyElectsLeader(container) {
		return nil
	}
	return []judgedValue{{
		flag:    lockFlag,
		value:   kind,
		what:    fmt.Sprintf("the kind of lock %q", kind),
		advice:  "Every version takes leases, which is the default.",
		verdict: library.Lock(kind),
	}}
}

func surelyElectsLeader(container *corev1.Container) bool {
	value, _ := podflags.Value(container, "leader-elect")
	isOn, err := strconv.ParseBool(value)
	return value == "" || (err == nil && isOn)
}

func judgeControllers(library upstream.Version, container *corev1.Container) []judgedValue {
	var judged []judgedValue
	for _, entry := range podflags.Controllers(container) {
		name := strings.TrimPrefix(entry, "-")
		judged = append(judged, judgedValue{
			flag:    "controllers",
			value:   name,
			what:    "the controller's name " + name,
			advice:  "Every version takes the short names: cloud-node, cloud-node-lifecycle, service and route.",
			verdict: library.Controller(name),
		})
	}
	return judged
}

func judgeValuesApart(library upstream.Version, container *corev1.Container) []judgedValue {
	var judged []judgedValue
	words := podflags.Words(container)
	for i := 1; i < len(words); i++ {
		flag, isFlag := strings.CutPrefix(words[i-1], "--")
		value := words[i]
		if !isFlag || !isBool(value) {
			continue
		}
		judged = append(judged, judgedValue{
			flag:    flag,
			value:   value,
			what:    fmt.Sprintf("%s as a word of its own after --%s", value, flag),
			advice:  fmt.Sprintf("Write it as one word: --%s=%s", flag, value),
			verdict: library.ValueApart(flag),
		})
	}
	return judged
}

func judgeMalformedGates(library upstream.Version, container *corev1.Container) []judgedValue {
	var judged []judgedValue
	for _, list := range podflags.Values(container, "feature-gates") {
		for entry := range strings.SplitSeq(list, ",") {
			_, value, _ := strings.Cut(entry, "=")
			if entry == "" || hasVariable(list) || isBool(strings.TrimSpace(value)) {
				continue
			}
			judged = append(judged, judgedValue{
				flag:    "feature-gates",
				value:   entry,
				what:    fmt.Sprintf("the entry %q of --feature-gates", entry),
				advice:  "Write each gate as NAME=true or NAME=false.",
				verdict: library.MalformedGate(),
			})
		}
	}
	return judged
}

func judgeSharedPort(library upstream.Version, container *corev1.Container) []judgedValue {
	port := podflags.SecurePort(container)
	if port == "0" || port != podflags.WebhookPort(container) {
		return nil
	}
	flag := "webhook-secure-port"
	if port == podflags.DefaultWebhookPort {
		flag = "secure-port"
	}
	return []judgedValue{{
		flag:    flag,
		value:   port,
		what:    port + " as both the secure port and the webhook's",
		advice:  "Give the two different ports, or --webhook-secure-port=0 if it serves no webhook.",
		verdict: library.SharedPort(),
	}}
}

func isBool(text string) bool {
	_, err := strconv.ParseBool(text)
	return err == nil
}

// hasVariable reports whether a part of a word is known only when the pod runs.
func hasVariable(word string) bool { return strings.Contains(word, "$") }
