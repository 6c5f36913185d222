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
	telling := *s
	telling.Pods = slices.DeleteFunc(slices.Clone(s.Pods), isOutline)
	return learn(&telling, s.Values)
}

// isOutline spots the bulk of a large dump: pods that no report quotes, and whose credentials are in Values.
func isOutline(pod *corev1.Pod) bool {
	configured := func(c corev1.Container) bool { return len(c.Env)+len(c.Command)+len(c.Args) > 0 }
	return pod != nil && pod.Status.Phase == corev1.PodRunning && !pod.Spec.HostNetwork && len(pod.Spec.Volumes)+len(pod.Spec.Tolerations) == 0 &&
		!slices.ContainsFunc(pod.Spec.Containers, configured) && !slices.ContainsFunc(pod.Spec.InitContainers, configured)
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
	walker{node: r.learnNode, text: func(field, text string) string {
		r.learnIdentifiers(field, text)
		r.learnText(text)
		return text
	}}.walk(root)
	r.seen = nil
	if len(r.known.entries) > 0 {
		walker{text: r.spare}.walk(root)
	}
	return r
}

// isPlain reports whether text is an ordinary name, or has been read before.
func (r *Redactor) isPlain(text string) bool {
	for i := range len(text) {
		if b := text[i]; (b < 'a' || b > 'z') && !isDigit(b) && b != '-' {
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
			if (field == "Annotations" || field == "Data" || isOptions(field) || !wordsOnly(value)) && isCredential(key, value) {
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
		if slices.ContainsFunc(uses[v.Name], func(flag string) bool { return isCredentialFlag(flag, v.Value) }) {
			r.learnCredential(v.Value)
		}
	}
}

func wordsOnly(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return (r < 'a' || r > 'z') && r != '-' }) && !isRandom(value)
}

func isOptions(field string) bool { return field == "Options" || field == "VolumeAttributes" }
