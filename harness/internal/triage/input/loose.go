package input

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const keptLooseLines = 20_000

var (
	commandLine     = regexp.MustCompile("^(?:.{0,80}?[$#>%❯] *|`|\\s*)(?:sudo )?(?:k3s |microk8s[ .]|\\S*/)?(?:kubectl(?:\\.exe)?|oc|k|crictl) ([^|`]+)")
	filteredListing = regexp.MustCompile(` get .*(\| *e?grep| -l |--selector|--field-selector)`)
	otherPrompt     = regexp.MustCompile("^\\s*(```|~~~|\\$ |</details>)")
	// These end a pasted log too, as only Kubernetes writes them.
	notALog = regexp.MustCompile(`^\s*(Warning|Normal)\s+[A-Z]\w+\s|nodes are available|^\s*Taints:`)
)

// A pastedLog is the text below a 'kubectl logs' command.
type pastedLog struct {
	of object.Ref
	tail
}

func (c *collection) pastedLog(of object.Ref) *pastedLog {
	c.pasted = append(c.pasted, &pastedLog{of: of})
	return c.pasted[len(c.pasted)-1]
}

// readLoose takes a line that starts no block: a command, a table's row, a log line or prose.
func (d *document) readLoose(line string) error {
	if err := d.spend(line); err != nil {
		return err
	}
	line = plain.Text(line[:min(len(line), lineLength)])
	if strings.TrimSpace(line) == "" {
		return nil
	}
	if inline := strings.Trim(line, "` "); strings.HasPrefix(line, "`") && strings.Contains(inline, " ") {
		line = inline
	}
	command := commandLine.FindStringSubmatch(line[:min(len(line), 500)])
	d.noteSecrets(line, command != nil || strings.HasPrefix(strings.TrimSpace(line), "$ "))
	if command != nil {
		d.readCommand(strings.Fields(command[1]))
		d.filtered = d.filtered || filteredListing.MatchString(line)
		return nil
	}
	isFence := otherPrompt.MatchString(line)
	// A fence right below a command opens its output.
	if d.logOf != nil && ((isFence && len(d.logOf.lines) > 0) || notALog.MatchString(line)) {
		d.logOf = nil
	}
	switch {
	case d.readRow(line):
		d.logOf = nil
	case d.described.Name != "" && d.collectDescribedEvent(d.described, strings.TrimSpace(line)):
	case isFence:
	case d.logOf != nil:
		d.logOf.add(flattenJSONLog(line))
	default:
		if d.lines = append(d.lines, strings.Clone(flattenJSONLog(line))); len(d.lines) == 2*keptLooseLines {
			d.lines = slices.Clone(d.lines[keptLooseLines:])
		}
	}
	return nil
}

var printsSecret = regexp.MustCompile(`\bsecrets?\b.*(?:jsonpath|template|\bjq |\byq )|base64 (?:-d|-D|--decode)|create token|token create|` +
	`(?:\bcat|\becho|printenv) \S*(?i:token|passw|secret)`)

// noteSecrets keeps for redaction what a command shows of a credential, in its words or in its output. A log may repeat either.
func (d *document) noteSecrets(line string, isCommand bool) {
	switch {
	case isCommand:
		d.collectValues([]snapshot.Value{{Kind: snapshot.Env, Text: line}})
		d.expectsSecret = printsSecret.MatchString(line)
	case d.expectsSecret && !otherPrompt.MatchString(line):
		d.expectsSecret = false
		_, isLogged := logs.Find(line)
		if !isLogged {
			// zsh marks output that lacks its last newline.
			d.collectValues([]snapshot.Value{{Kind: object.Secret, Key: "password", Text: strings.TrimSuffix(line, "%")}})
		}
	}
}

var (
	flagsWithValues = []string{"-n", "--namespace", "-c", "--container", "-l", "--selector", "--tail", "--since", "--context", "--kubeconfig", "-o"}
	loggedKinds     = map[string]string{
		"deploy": object.Deployment, "deployment": object.Deployment, "ds": object.DaemonSet, "daemonset": object.DaemonSet, "job": object.Job,
	}
)

// readCommand notes the namespace of what follows, and whose log it is.
func (d *document) readCommand(words []string) {
	d.namespace, d.logOf, d.described = "", nil, object.Ref{}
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
	if kind, name, qualified := strings.Cut(of.Name, "/"); qualified {
		kind, _, _ = strings.Cut(kind, ".")
		of.Kind, of.Name = cmp.Or(loggedKinds[kind], loggedKinds[strings.TrimSuffix(kind, "s")], object.Pod), name
	}
	if objectName.MatchString(of.Name) { // A placeholder such as <pod> names nothing.
		d.logOf = d.pastedLog(of)
	}
}

// flattenJSONLog unwraps a line that Docker's log driver, or a program that quotes it, has put in JSON.
func flattenJSONLog(line string) string {
	var wrapped struct {
		Log string `json:"log"`
	}
	if strings.HasPrefix(line, `{"log":`) && json.Unmarshal([]byte(line), &wrapped) == nil {
		return plain.Text(strings.TrimSpace(wrapped.Log))
	}
	return line
}
