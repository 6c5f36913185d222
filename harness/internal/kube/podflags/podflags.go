// Package podflags reads and edits the flags in a container's command and arguments.
package podflags

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

var (
	reference = regexp.MustCompile(`\$\$|\$\(([^)]+)\)`)
	unquote   = strings.NewReplacer(`"`, "", `'`, "")
	shells    = []string{"sh", "bash", "ash", "dash"}
)

// Words returns the command and arguments together, with $(VAR) expanded where its value is in the
// spec. Of a shell's script it returns the main command.
func Words(container *corev1.Container) []string {
	values := map[string]string{}
	for _, variable := range container.Env {
		if variable.ValueFrom == nil {
			values[variable.Name] = expand(variable.Value, values)
		}
	}
	words := slices.Concat(container.Command, container.Args)
	for i, word := range words {
		words[i] = expand(word, values)
	}
	if IsScript(container) {
		return mainCommand(words[1:])
	}
	return words
}

var scriptBreak = regexp.MustCompile(`\n|;|&&|\|\|?`)

// mainCommand picks the words of a script's last exec, or else of its last command that has a long flag.
func mainCommand(script []string) []string {
	joined := strings.ReplaceAll(strings.Join(script, " "), "\\\n", " ")
	var main []string
	for _, command := range scriptBreak.Split(joined, -1) {
		words := commandWords(command)
		isExec := len(words) > 0 && words[0] == "exec"
		if isExec || slices.ContainsFunc(words, isLongFlag) {
			main = words
		}
	}
	return main
}

// commandWords splits one command of a script, and drops its comment and the shell's own options before it.
func commandWords(command string) []string {
	words := strings.Fields(unquote.Replace(command))
	if comment := slices.IndexFunc(words, isComment); comment >= 0 {
		words = words[:comment]
	}
	program := slices.IndexFunc(words, func(word string) bool { return !isFlag(word) })
	return words[max(0, program):]
}

func isFlag(word string) bool     { return strings.HasPrefix(word, "-") }
func isLongFlag(word string) bool { return strings.HasPrefix(word, "--") }
func isComment(word string) bool  { return strings.HasPrefix(word, "#") }

// IsScript reports whether the container hands its command line to a shell.
func IsScript(container *corev1.Container) bool {
	return len(container.Command) > 0 && slices.Contains(shells, path.Base(container.Command[0]))
}

func expand(text string, values map[string]string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, known := values[match[2:len(match)-1]]; known {
			return value
		}
		return match
	})
}

// A use is one occurrence of a flag: the words that it spans, and its value.
type use struct {
	start, end int
	value      string
}

func uses(words []string, flag string) []use {
	var found []use
	for i, word := range words {
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		// Kubernetes' flag parser takes an underscore for a hyphen.
		sameName := strings.ReplaceAll(name, "_", "-") == strings.ReplaceAll(flag, "_", "-")
		if !isFlag(word) || !sameName {
			continue
		}
		if !joined && i+1 < len(words) && !isFlag(words[i+1]) {
			found = append(found, use{i, i + 2, words[i+1]})
		} else {
			found = append(found, use{i, i + 1, value})
		}
	}
	return found
}

// Values returns the value of each occurrence of a flag, which is named without hyphens.
func Values(container *corev1.Container, flag string) []string {
	var values []string
	for _, use := range uses(Words(container), flag) {
		values = append(values, use.value)
	}
	return values
}

// Value returns a flag's last value.
func Value(container *corev1.Container, flag string) (string, bool) {
	values := Values(container, flag)
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

// Edit rewrites each value of a flag as it is written. Where edit says not to keep it, the flag
// is removed. It reports whether anything changed, and leaves a shell's script alone.
func Edit(container *corev1.Container, flag string, edit func(value string) (edited string, keep bool)) bool {
	if IsScript(container) {
		return false
	}
	changed := false
	for _, words := range []*[]string{&container.Command, &container.Args} {
		for _, use := range slices.Backward(uses(*words, flag)) {
			value, keep := edit(use.value)
			name, _, _ := strings.Cut((*words)[use.start], "=")
			switch {
			case !keep:
				*words = slices.Delete(*words, use.start, use.end)
			case value == use.value:
				continue
			case use.end-use.start == 2:
				(*words)[use.start+1] = value
			default:
				(*words)[use.start] = name + "=" + value
			}
			changed = true
		}
	}
	return changed
}

// Flags names each long flag once, without its hyphens.
func Flags(container *corev1.Container) []string {
	var flags []string
	for _, word := range Arguments(container) {
		name, _, _ := strings.Cut(word, "=")
		name, long := strings.CutPrefix(name, "--")
		if long && name != "" && !slices.Contains(flags, name) {
			flags = append(flags, name)
		}
	}
	return flags
}

// SingleHyphenFlags names each flag that is written with one hyphen, once.
func SingleHyphenFlags(container *corev1.Container) []string {
	var flags []string
	for _, word := range Arguments(container) {
		name, _, _ := strings.Cut(strings.TrimPrefix(word, "-"), "=")
		if isFlag(word) && !isLongFlag(word) && !slices.Contains(flags, name) {
			flags = append(flags, name)
		}
	}
	return flags
}

// Arguments returns the words from the first flag on, as they are written.
func Arguments(container *corev1.Container) []string {
	words := slices.Concat(container.Command, container.Args)
	if IsScript(container) {
		words = mainCommand(words[1:])
	}
	if first := slices.IndexFunc(words, isFlag); first >= 0 {
		return words[first:]
	}
	return nil
}

// Gate is one entry of --feature-gates.
type Gate struct {
	Name string
	On   bool
}

// Gates lists the entries whose value is written out.
func Gates(container *corev1.Container) []Gate {
	var gates []Gate
	list := strings.Join(Values(container, "feature-gates"), ",")
	for entry := range strings.SplitSeq(list, ",") {
		name, value, _ := strings.Cut(entry, "=")
		if on, err := strconv.ParseBool(strings.TrimSpace(value)); err == nil {
			gates = append(gates, Gate{strings.TrimSpace(name), on})
		}
	}
	return gates
}
