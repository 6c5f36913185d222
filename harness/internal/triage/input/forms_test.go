package input_test

import (
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func snapshotOf(t *testing.T, content string) *snapshot.Snapshot {
	t.Helper()
	return must(input.Read(t.Context(), []string{"-"}, strings.NewReader(content), workloads.Suspects()))
}

// hardWrap breaks lines as a terminal does.
func hardWrap(width int) func([]byte) []byte {
	return eachLine(func(_ int, line string) string {
		var pieces []string
		for piece := range slices.Chunk([]rune(line), width) {
			pieces = append(pieces, string(piece))
		}
		return strings.Join(pieces, "\n")
	})
}

// wordWrap breaks lines as an editor does: at a space, unless a word is wider than the line.
func wordWrap(width int) func([]byte) []byte {
	return eachLine(func(_ int, line string) string {
		var pieces []string
		for len(line) > width {
			at := strings.LastIndexByte(line[:width+1], ' ')
			if at < 0 || strings.TrimSpace(line[:at]) == "" {
				at = width
			}
			pieces = append(pieces, line[:at])
			line = strings.TrimLeft(line[at:], " ")
		}
		return strings.Join(append(pieces, line), "\n")
	})
}

func inK9s(width int) func([]byte) []byte {
	framed := eachLine(func(_ int, line string) string { return fmt.Sprintf("│ %-*s │", width, line) })
	return func(content []byte) []byte { return framed(hardWrap(width)(content)) }
}

func linesOf(content []byte) []string { return strings.Split(strings.TrimSpace(string(content)), "\n") }

func ansibleResult(content []byte) map[string]any {
	return map[string]any{"msg": "non-zero return code", "rc": 1, "stdout": string(content), "stdout_lines": linesOf(content)}
}

func issue(content []byte) map[string]any {
	return map[string]any{"title": "It hangs", "body": "It says “no”:\r\n<details>\r\n\r\n```\r\n" + string(content) + "```\r\n</details>"}
}

func compact(value any) string { return string(must(json.Marshal(value))) }

var envelopes = map[string]func([]byte) string{
	"Ansible": func(content []byte) string {
		return "TASK [wait] ****\nfatal: [cp-1]: FAILED! => " + compact(ansibleResult(content)) + "\n\nPLAY RECAP ****\n"
	},
	"Ansible, wrapped": func(content []byte) string {
		return string(hardWrap(113)([]byte("fatal: [cp-1]: FAILED! => " + compact(ansibleResult(content)))))
	},
	"Ansible, cut short": func(content []byte) string {
		return `fatal: [cp-1]: FAILED! => {"rc": 1, "stderr": ` + compact(string(content)) + `, "stderr_lines": ["I01`
	},
	"Ansible's debug, in CI": func(content []byte) string {
		result := "ok: [cp-1] => " + string(must(asJSON(map[string]any{"out.stdout_lines": strings.Split(string(content), "\n")})))
		return string(variants["in CI"]([]byte(result)))
	},
	"Ansible's loop": func(content []byte) string {
		return "failed: [cp-1] (item=a) => " + compact(map[string]any{"results": []any{ansibleResult(content)}})
	},
	"Ansible's YAML": func(content []byte) string {
		indent := eachLine(func(_ int, line string) string { return "  " + line })
		result := must(yaml.Marshal(map[string]any{"stdout": string(content), "stdout_lines": "<omitted>"}))
		return "fatal: [cp-1]: FAILED! => changed=true\n" + string(indent(result))
	},
	"a member of a result": func(content []byte) string { return `"stdout": ` + compact(string(content)) + "," },
	"an issue":             func(content []byte) string { return compact(issue(content)) },
	"comments":             func(content []byte) string { return string(must(asJSON([]any{issue(content)}))) },
	"gh issue view": func(content []byte) string {
		return compact(map[string]any{"body": "See below.", "comments": []any{issue(content)}})
	},
	"an event's payload": func(content []byte) string {
		before := map[string]any{"body": map[string]any{"from": "cloud provider: Error: unknown flag: --old"}}
		return string(must(asJSON(map[string]any{"action": "edited", "changes": before, "issue": issue(content)})))
	},
	"HTML": func(content []byte) string {
		return "<details><summary>Output</summary><pre><code>" + html.EscapeString(string(content)) + "</code></pre></details>"
	},
	"HTML with breaks": func(content []byte) string {
		text := strings.NewReplacer("\n", "<br>", "  ", "&nbsp; ").Replace(html.EscapeString(string(content)))
		return "<blockquote><p>" + text + "</p></blockquote>"
	},
	"gh run view": func(content []byte) string {
		const prefix = "e2e\tWait for it\t2026-01-02T03:04:05.1234567Z "
		return string(eachLine(func(_ int, line string) string { return prefix + line })(content))
	},
}

func TestEscapedText(t *testing.T) {
	for _, paste := range pasted() {
		want := answer(read(paste.Data))
		for form, wrap := range envelopes {
			if got := answer(read([]byte(wrap(paste.Data)))); got != want {
				t.Errorf("%s (%s): got %q", paste.Name, form, got)
			}
		}
	}
}

func TestWrappedText(t *testing.T) {
	for _, paste := range pasted() {
		want := answer(read(paste.Data))
		for _, width := range []int{61, 72, 80, 97, 120, 143} {
			for form, wrap := range map[string]func(int) func([]byte) []byte{"hard": hardWrap, "words": wordWrap, "k9s": inK9s} {
				if got := answer(read(wrap(width)(paste.Data))); got != want {
					t.Errorf("%s (%s at %d): got %q", paste.Name, form, width, got)
				}
			}
		}
	}
}

const (
	startLine  = `I0102 03:04:04.000001 1 serving.go:411] Generated self-signed cert in-memory`
	deniedLine = `E0102 03:04:05.000001 1 leaderelection.go:330] error retrieving resource lock kube-system/cloud-controller-manager: ` +
		`leases.coordination.k8s.io "cloud-controller-manager" is forbidden: User "system:serviceaccount:kube-system:zork" ` +
		`cannot get resource "leases" in API group "coordination.k8s.io" in the namespace "kube-system"`
	lookupLine = `F0102 03:04:06.000001 1 main.go:84] Cloud provider could not be initialized: could not init cloud provider "zork": ` +
		`Get "https://api.zork.test/": dial tcp: lookup api.zork.test on 10.96.0.10:53: read udp 10.244.0.2:4->10.96.0.10:53: i/o timeout`
	loginLine = `F0102 03:04:05.000001 1 main.go:84] could not init cloud provider "zork": Authentication failed`
)

func TestALogIsWholeAgainAtEveryWidth(t *testing.T) {
	log := startLine + "\n" + deniedLine + "\n" + lookupLine
	for width := 40; width < len(deniedLine); width++ {
		wrapped := string(hardWrap(width)([]byte(log)))
		if got := strings.Join(snapshotOf(t, wrapped).Lines, "\n"); got != log {
			t.Errorf("at %d columns:\n%s", width, got)
		}
		if got := snapshotOf(t, "$ kubectl logs zork-ccm-b29gt\n"+wrapped).Logs[0].Text; got != log {
			t.Errorf("at %d columns, below a command:\n%s", width, got)
		}
	}
}

func TestALogThatLostItsNewlinesIsSplit(t *testing.T) {
	log := []string{startLine, deniedLine, lookupLine}
	runOn := strings.Join(log, " ")
	const stamp = "2026-01-02T03:04:05.1Z "
	for text, want := range map[string][]string{
		runOn:                                 log,
		strings.Join(log, ""):                 log,
		string(wordWrap(72)([]byte(runOn))):   log,
		stamp + strings.Join(log, " "+stamp):  log,
		"`" + runOn + "`":                     log,
		"I get `" + runOn + "` on my cluster": {"I get `" + startLine, deniedLine, lookupLine, "on my cluster"},
	} {
		if got := snapshotOf(t, text).Lines; !slices.Equal(got, want) {
			t.Errorf("%s\ngives %q", text, got)
		}
	}
}

func TestALineThatQuotesAnotherStaysWhole(t *testing.T) {
	const header = "E0102 03:04:05.000001       1 run.go:1] "
	for _, line := range []string{
		header + fmt.Sprintf(`"The helper failed" output=%q`, "it said "+startLine+" "+deniedLine),
		header + "the helper failed: " + startLine,
		fmt.Sprintf(`level=error msg=%q`, startLine+" "+startLine),
		fmt.Sprintf(`{"level":"error","msg":%q}`, "it said "+startLine+" "+startLine),
	} {
		if got := snapshotOf(t, startLine+"\n"+line).Lines; !slices.Equal(got, []string{startLine, line}) {
			t.Errorf("%s\ngives %q", line, got)
		}
	}
}

func TestAPanicsSignalStaysOnItsOwnLine(t *testing.T) {
	want := []string{
		"panic: runtime error: invalid memory address or nil pointer dereference",
		"[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x505d2e]",
	}
	if got := snapshotOf(t, strings.Join(want, "\n")).Lines; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOtherLinesAreNotJoinedToALog(t *testing.T) {
	for _, log := range []string{loginLine, deniedLine, fmt.Sprintf("%.100s", deniedLine)} {
		for _, other := range []string{
			"Any idea?", "Thanks", "The node stays tainted after that.", "and then nothing happens at all", "my login is right",
			"the webhook gives connection refused", "helm install ccm zork/ccm --set a=b", "region = north", "password: sunflower",
			"dial tcp 192.0.2.5:5432: connect: connection refused", "Error: unknown flag: --x", startLine, "...",
		} {
			if got := snapshotOf(t, log+"\n"+other).Lines; !slices.Equal(got, []string{log, other}) {
				t.Errorf("got %q", got)
			}
		}
	}
}

func TestCutLines(t *testing.T) {
	const bind = `F0102 03:04:05.000001 1 server.go:114] listen tcp :10258: bind: address already in `
	for cut, want := range map[string]string{
		bind + "u>\nlines 1-1/1 (END)":             bind + "use",
		bind[:len(bind)-4] + "…":                   bind + "use…",
		loginLine + ": connect: connection re":     loginLine + ": connect: connection re",
		loginLine + " for <nil>":                   loginLine + " for <nil>",
		loginLine + " bec>\nand the rest is gone.": loginLine + " bec|and the rest is gone.",
	} {
		if got := strings.Join(snapshotOf(t, cut).Lines, "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRowsThatAreCutOrFromK9s(t *testing.T) {
	for _, row := range []string{
		"kube-system   zork-ccm-6d87469f77-b29gt   0/1   CrashLoopBackOff   8 (94s a>",
		"kube-system   zork-ccm-6d87469f77-b29gt   0/1   CrashLoopB",
		"│ kube-system  zork-ccm-6d87469f77-b29gt  ●  0/1  CrashLoopBackOff   8  192.0.2.1  a  19m │",
		"│ kube-system  zork-ccm-6d87469f77-b29gt  ●  0/1     8 CrashLoopBackOff  0  0  192.0.2.1  a  19m │",
	} {
		if got := answer(read([]byte(row))); got != "controller-crashing" {
			t.Errorf("%s: got %q", row, got)
		}
	}
}

func TestWideEvents(t *testing.T) {
	const row = `kube-system   9s   Warning   Failed   pod/zork-ccm-b29gt   spec.containers{manager}   kubelet, a   ` +
		`Error: secret "zork" not found      2m     7     zork-ccm-b29gt.17a2`
	event := snapshotOf(t, row).Events[0]
	got := fmt.Sprintln(event.InvolvedObject.FieldPath, event.Source.Component, event.Count, event.Message)
	if want := "spec.containers{manager} kubelet 7 Error: secret \"zork\" not found\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTaggedLinesBelongToTheirPods(t *testing.T) {
	const (
		ccm, shop = "zork-ccm-6d87469f77-b29gt", "shop-6d87469f77-x2c4d"
		stamp     = "2026-01-02T03:04:05.123456789Z "
		flagError = "Error: unknown flag: --x"
	)
	for form, text := range map[string]string{
		"kubectl":           "[pod/" + ccm + "/manager] " + stamp + loginLine + "\n[pod/" + shop + "/web] " + stamp + flagError,
		"stern":             "+ " + ccm + " › manager\n" + ccm + " manager " + loginLine + "\n" + shop + " web " + flagError,
		"stern, everywhere": "kube-system " + ccm + " manager " + loginLine + "\ndefault " + shop + " web " + flagError,
		"files, below tail": "==> /var/log/pods/kube-system_" + ccm + "_0f/manager/0.log <==\n" + stamp + "stderr F " + loginLine + "\n" +
			"==> /var/log/pods/default_" + shop + "_1f/web/0.log <==\n" + stamp + "stderr F " + flagError,
	} {
		s := snapshotOf(t, text)
		var got []string
		for _, log := range s.Logs {
			got = append(got, log.Pod, log.Text)
		}
		if !slices.Equal(got, []string{ccm, loginLine, shop, flagError}) || len(s.Lines) > 0 {
			t.Errorf("%s: got %q and %q", form, got, s.Lines)
		}
	}
}

func TestRecordsOfRuntimes(t *testing.T) {
	const stamp = "2026-01-02T03:04:05.123456789+01:00 "
	for form, text := range map[string]string{
		"CRI, in parts": stamp + "stderr P " + deniedLine[:150] + "\n" + stamp + "stderr F " + deniedLine[150:],
		"Docker":        `{"log":` + compact(deniedLine+"\n") + `,"stream":"stderr","time":"2026-01-02T03:04:05.1Z"}`,
		"journald":      compact(map[string]string{"MESSAGE": deniedLine, "SYSLOG_IDENTIFIER": "zork-ccm"}),
	} {
		if got := snapshotOf(t, text).Lines; !slices.Equal(got, []string{deniedLine}) {
			t.Errorf("%s: got %q", form, got)
		}
	}
}

func TestTheStringsOfAnObjectStayAsTheyAre(t *testing.T) {
	for _, message := range []string{
		startLine + "\n" + deniedLine + " \n" + loginLine,
		loginLine + ": \"no\n" + `{"body": "none"}` + "\n<pre>\nBad Gateway &amp; more<br>\n</pre>\n",
	} {
		event := map[string]any{"apiVersion": "v1", "kind": "Event", "involvedObject": map[string]string{"name": "a"}, "message": message}
		for _, encoded := range [][]byte{must(yaml.Marshal(event)), must(asJSON(event)), must(json.Marshal(event))} {
			s := snapshotOf(t, "It shows this:\n"+string(encoded))
			if len(s.Events) != 1 || s.Events[0].Message != message {
				t.Errorf("got %v and %q from:\n%s", s.Events, s.Unseen, encoded)
			}
		}
	}
}
