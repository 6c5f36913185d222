package input_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Each section of pasted.txtar is named "WANT: what it shows".
func pasted() []txtar.File { return must(txtar.ParseFile("testdata/pasted.txtar")).Files }

func eachLine(change func(number int, line string) string) func([]byte) []byte {
	return func(content []byte) []byte {
		lines := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
		for i, line := range lines {
			lines[i] = change(i, line)
		}
		return []byte(strings.Join(lines, "\n") + "\n")
	}
}

var variants = map[string]func([]byte) []byte{
	"as it is": slices.Clone[[]byte],
	"UTF-16":   utf16,
	"a BOM":    func(content []byte) []byte { return slices.Concat([]byte("\ufeff"), content) },
	"in prose": func(content []byte) []byte {
		return slices.Concat([]byte("It hangs:\n\n```console\n"), content, []byte("```\n\nAny ideas?"))
	},
	"CRLF":      eachLine(func(_ int, line string) string { return line + "\r" }),
	"quoted":    eachLine(func(_ int, line string) string { return "> " + line }),
	"indented":  eachLine(func(_ int, line string) string { return "    " + line }),
	"coloured":  eachLine(func(_ int, line string) string { return "\x1b[1;31m" + line + "\x1b[0m" }),
	"Terraform": eachLine(func(_ int, line string) string { return "module.k8s.null_resource.setup (remote-exec): " + line }),
	"in CI":     eachLine(func(i int, line string) string { return fmt.Sprintf("2026-01-02T03:04:%02d.1234567Z %s", i%60, line) }),
}

func TestPastedText(t *testing.T) {
	for _, paste := range pasted() {
		want, _, _ := strings.Cut(paste.Name, ":")
		for variant, apply := range variants {
			if got := answer(read(apply(paste.Data))); got != want {
				t.Errorf("%s (%s): got %q", paste.Name, variant, got)
			}
		}
	}
}

func TestAnUnknownInstallersPrefixIsLearnt(t *testing.T) {
	prefix := eachLine(func(i int, line string) string { return fmt.Sprintf("[setup %03d] node-a | %s", i, line) })
	isDescribe := func(f txtar.File) bool { return f.Name == "missing-toleration: describe, with no taint named" }
	paste := pasted()[slices.IndexFunc(pasted(), isDescribe)]
	if got := answer(read(prefix(paste.Data))); got != "missing-toleration" {
		t.Errorf("got %q", got)
	}
}

func TestEvidenceHoldsNoControlCodes(t *testing.T) {
	const event = `{"kind": "Event", "type": "Warning", "reason": "FailedMount",
		"involvedObject": {"kind": "Pod", "name": "zork-ccm-b9xvd"},
		"message": "hostPath type check failed: /a\u001b]0;title\u0007\u001b[2J\u202e is not a file"}`
	c := must(read([]byte(event))).Causes[0]
	const want = "/a is not a file on the node|hostPath type check failed: /a is not a file"
	got := c.Summary + "|" + c.Evidence[0].Text
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
