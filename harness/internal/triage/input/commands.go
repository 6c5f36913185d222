package input

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input/journal"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input/layout"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// longestCommand is as much of a line as is searched for a command.
const longestCommand = 500

var (
	commandLine = regexp.MustCompile("^(?:.{0,80}?[$#>%❯] *|`|\\s*)" + // a prompt
		`(?:sudo )?(?:k3s |microk8s[ .]|\S*/)?` + // a wrapper or a folder
		"(?:kubectl(?:\\.exe)?|oc|k|crictl) ([^|`]+)")
	filteredListing = regexp.MustCompile(` get .*(\| *e?grep| -l |--selector|--field-selector)`)
)

// kubectlArguments reports whether a line is a command of kubectl or of a tool like it, and returns its arguments.
func kubectlArguments(line string) (arguments []string, found bool) {
	line = line[:min(len(line), longestCommand)]
	// The pattern is too slow to run on every line of a large log.
	namesProgram := strings.Contains(line, "ctl") || hasWord(line, "oc ") || hasWord(line, "k ")
	if !namesProgram {
		return nil, false
	}
	command := commandLine.FindStringSubmatch(line)
	if command == nil {
		return nil, false
	}
	return strings.Fields(command[1]), true
}

// hasWord reports whether a line has the word somewhere that no ASCII letter precedes it.
func hasWord(line, word string) bool {
	for {
		at := strings.Index(line, word)
		if at < 0 {
			return false
		}
		if at == 0 || line[at-1] > unicode.MaxASCII || !unicode.IsLetter(rune(line[at-1])) {
			return true
		}
		line = line[at+len(word):]
	}
}

var printsSecret = regexp.MustCompile(`\bsecrets?\b.*(?:jsonpath|template|\bjq |\byq )|` +
	`base64 (?:-d|-D|--decode)|` +
	`create token|token create|` +
	`(?:\bcat|\becho|printenv) \S*(?i:token|passw|secret)`)

// noteSecrets keeps for redaction what a command shows of a credential, in its words or in its output. A log may repeat either.
func (d *document) noteSecrets(line string, isCommand bool) {
	switch {
	case isCommand:
		d.collectValues([]snapshot.Value{{Kind: snapshot.Env, Text: line}})
		d.expectsSecret = printsSecret.MatchString(line)
	case d.expectsSecret && !isFenceOrPrompt(line):
		d.expectsSecret = false
		_, isLogged := logs.LoggedPart(line)
		if !isLogged {
			// zsh marks output that lacks its last newline.
			d.collectValues([]snapshot.Value{{Kind: object.Secret, Key: "password", Text: strings.TrimSuffix(line, "%")}})
		}
	}
}

var (
	flagsWithValues = []string{
		"-n", "--namespace",
		"-c", "--container",
		"-l", "--selector",
		"--tail",
		"--since",
		"--context",
		"--kubeconfig",
		"-o",
	}
	loggedKinds = []string{object.Deployment, object.DaemonSet, object.Job}
)

// readCommand notes the namespace of what follows, and whose log it is.
func (d *document) readCommand(words []string) {
	d.namespace = ""
	d.logOf = nil
	d.journalOf = journal.Unknown
	d.described = object.Ref{}
	var arguments []string
	for i := 0; i < len(words); i++ {
		flag, value, joined := strings.Cut(words[i], "=")
		if !joined && slices.Contains(flagsWithValues, flag) && i+1 < len(words) {
			i++
			value = words[i]
		}
		if flag == "-n" || flag == "--namespace" {
			d.namespace = value
		} else if !strings.HasPrefix(flag, "-") {
			arguments = append(arguments, flag)
		}
	}
	if len(arguments) > 1 && arguments[0] == "describe" {
		kind, name, _ := strings.Cut(strings.Join(arguments[1:], "/"), "/")
		if strings.HasPrefix(kind, "po") && objectName.MatchString(name) {
			d.described = object.Ref{Kind: object.Pod, Namespace: d.namespace, Name: name}
		}
	}
	if len(arguments) < 2 || arguments[0] != "logs" {
		return
	}
	of := object.Ref{Kind: object.Pod, Namespace: d.namespace, Name: arguments[1]}
	if word, name, qualified := strings.Cut(of.Name, "/"); qualified {
		if kind := object.KindNamed(word); slices.Contains(loggedKinds, kind) {
			of.Kind = kind
		}
		of.Name = name
	}
	if objectName.MatchString(of.Name) { // A placeholder such as <pod> names nothing.
		d.logOf = d.pastedLog(of)
	}
}

var pullCommand = regexp.MustCompile(`\b(?:docker|podman|nerdctl|crictl|ctr)\b.* pull `)

// fileCommand matches a command that prints a file, and the heading that tail puts above each of several.
var fileCommand = regexp.MustCompile(`^(?:.{0,80}?[$#] +(?:sudo )?(?:cat|tail|head|less) (?:\S+ )*?|==> )(\S+\.log)\b`)

// readOtherCommand notes whose log follows a command other than kubectl, and reports whether the line was such a command.
func (d *document) readOtherCommand(line string) bool {
	if author := journalIn(line); author != journal.Unknown {
		d.logOf = nil
		d.journalOf = author
		return true
	}
	if !strings.Contains(line, ".log") {
		return false
	}
	file := fileCommand.FindStringSubmatch(line[:min(len(line), longestCommand)])
	if file == nil {
		return false
	}
	place := layout.Of(file[1])
	d.logOf = nil
	d.journalOf = journal.Unknown
	switch {
	case place.Content == layout.KubeletLog:
		d.journalOf = journal.Kubelet
	case place.Content == layout.PodLog && place.IsOfTool && place.Pod != "":
		d.logOf = d.pastedLog(object.Ref{Kind: object.Pod, Namespace: place.Namespace, Name: place.Pod})
	default:
		return false
	}
	return true
}
