package redact

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// For learns the credentials in s, without changing it.
func For(s *snapshot.Snapshot) *Redactor {
	relevant := *s
	relevant.Pods = slices.DeleteFunc(slices.Clone(s.Pods), isTrimmedPod)
	return learn(&relevant, s.Values)
}

// isTrimmedPod reports whether a pod is running and has no settings. Most pods of a large dump are kept in that form.
// No report quotes them, and their credentials are in Values.
func isTrimmedPod(pod *corev1.Pod) bool {
	if pod == nil || pod.Status.Phase != corev1.PodRunning {
		return false
	}
	spec := &pod.Spec
	if spec.HostNetwork || len(spec.Volumes) > 0 || len(spec.Tolerations) > 0 {
		return false
	}
	hasSettings := func(c corev1.Container) bool { return len(c.Env)+len(c.Command)+len(c.Args) > 0 }
	return !slices.ContainsFunc(spec.Containers, hasSettings) && !slices.ContainsFunc(spec.InitContainers, hasSettings)
}

// ForObjects learns the credentials in objects of any kind, Secrets included, without changing them.
func ForObjects(objects ...runtime.Object) *Redactor {
	var values []snapshot.Value
	var others []runtime.Object
	for _, o := range objects {
		switch o := o.(type) {
		case *corev1.Secret:
			for key, value := range o.Data {
				values = append(values, snapshot.Value{Kind: object.Secret, Key: key, Text: string(value)})
			}
			for key, value := range o.StringData {
				values = append(values, snapshot.Value{Kind: object.Secret, Key: key, Text: value})
			}
		default:
			others = append(others, o)
		}
	}
	return learn(others, values)
}

func learn(root any, values []snapshot.Value) *Redactor {
	r := &Redactor{seen: map[string]bool{}, identifiers: map[string]bool{}}
	for _, value := range values {
		if value.Kind == object.Secret {
			r.learnSecret(value.Key, value.Text)
		} else {
			r.learnSetting(value.Key, value.Text)
		}
	}
	learnField := func(field, text string) string {
		r.learnIdentifiers(field, text)
		r.learnText(text)
		return text
	}
	walker{node: r.learnNode, text: learnField}.walk(root)
	r.seen = nil
	if len(r.known.entries) > 0 {
		walker{text: r.markPublic}.walk(root)
	}
	return r
}

// canSkipLearning reports whether text is an ordinary name, or has been read before. It records the text as read.
func (r *Redactor) canSkipLearning(text string) bool {
	for i := range len(text) {
		b := text[i]
		if (b < 'a' || b > 'z') && !isDigit(b) && b != '-' {
			seen := r.seen[text]
			r.seen[text] = true
			return seen
		}
	}
	return true
}

func (r *Redactor) learnNode(field string, node any) {
	switch n := node.(type) {
	case *corev1.EnvVar:
		r.learnSetting(n.Name, n.Value)
	case *corev1.HTTPHeader:
		r.learnSetting(n.Name, n.Value)
	case *corev1.Container:
		r.learnContainer(n)
	case *corev1.EphemeralContainerCommon:
		r.learnContainer((*corev1.Container)(n))
	case *corev1.ExecAction:
		r.learnWords(n.Command)
	case *map[string]string:
		for key, value := range *n {
			// A selector may ask for a label such as "auth: enabled", which is no credential.
			holdsSettings := field == "Annotations" || field == "Data" || isOptions(field)
			if (holdsSettings || !isLowerCaseWords(value)) && isCredential(key, value) {
				r.learnCredential(value)
			}
		}
	case *[]string:
		if field == "Lines" {
			r.learnText(strings.Join(*n, "\n"))
		}
	}
}

func (r *Redactor) learnWords(words []string) {
	for i, s := range findInWords(words) {
		if !s.local {
			r.learnSpan(words[i], s)
		}
	}
}

// learnContainer also takes the variables that a credential is made of, whatever their names.
func (r *Redactor) learnContainer(c *corev1.Container) {
	r.learnWords(slices.Concat(c.Command, c.Args))
	if len(c.Env) == 0 {
		return
	}
	uses := variableUses(c)
	for _, v := range c.Env {
		if feedsCredentialFlag(v, uses[v.Name]) {
			r.learnCredential(v.Value)
		}
	}
}

func isLowerCaseWords(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return (r < 'a' || r > 'z') && r != '-' }) && !isRandom(value)
}

func isOptions(field string) bool { return field == "Options" || field == "VolumeAttributes" }
