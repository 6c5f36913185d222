package report_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func TestVerdictMarkdown(t *testing.T) {
	v := checked()
	page := render(t, report.VerdictMarkdown, v)
	wantInOrder(t, "^"+page, "^## ✗ `missing-toleration`\n\n`Deployment kube-system/ccm` at `ccm.yaml:7`\n\nIt does not tolerate `example.com/taint`.\n",
		"- 2 nodes keep the taint\n  - coredns is Pending\n", "spec: no tolerations", "**Fix:** Tolerate the taint.", "**Or (manual):** Edit it.", "kubectl edit",
		"```yaml\nkind: Deployment\n", "### Warning: `cni-deadlock`", "**Notes**", "A Secret is left out.", "**Ignored**", "`dns-deadlock`", "`k3s`")
	if strings.Contains(page, "repro fix") {
		t.Errorf("manifests have no cluster to fix:\n%s", page)
	}
	v.Profile = ""
	wantInOrder(t, render(t, report.VerdictMarkdown, v), "```sh\nrepro fix --apply\n```")
	wantInOrder(t, render(t, report.VerdictMarkdown, undecided()), "## inconclusive\n\nToo little", "`rbac-denied`", "- the logs", "```sh\nkubectl logs\n```")
}

func TestResultsMarkdown(t *testing.T) {
	page := render(t, report.ResultsMarkdown, ran())
	wantInOrder(t, page, "## ✗ 1 of 3 passed",
		"| `bad` | ✗ failed | `missing-toleration` | 0s |\n| `unrun` | ✗ could not be run | none | 0s |\n| `good` | ✓ passed | `missing-toleration` | 21s |\n",
		"### `bad` failed", "`ccm.yaml:7`", "```yaml", "it hung\nfor long",
		"### `good` passed", "**Applied:** Tolerate", "```diff\n+tolerations:\n```", "Afterwards, pods are deleted.", "**Or:** Use the network.", "boot 20.0s, fix 1.2s")
	if strings.Contains(page, "not applied") {
		t.Errorf("it has the diff of a fix that was only offered:\n%s", page)
	}
}

var backticks = regexp.MustCompile("`+")

// outsideCode returns the lines that CommonMark would interpret: no fenced blocks, and an X for each code span.
func outsideCode(t *rapid.T, page string) (lines []string) {
	fence := ""
	for line := range strings.SplitSeq(page, "\n") {
		bare := strings.TrimSpace(line)
		switch ticks := backticks.FindString(bare); {
		case fence != "":
			if bare == ticks && len(ticks) >= len(fence) {
				fence = ""
			}
		case len(ticks) >= 3 && strings.HasPrefix(bare, ticks) && !strings.Contains(bare[len(ticks):], "`"):
			fence = ticks
		case strings.HasPrefix(line, "|") && strings.Count(line, "|") != 5:
			t.Fatalf("a row has other than four cells: %s", line)
		default:
			lines = append(lines, withoutSpans(line))
		}
	}
	if fence != "" {
		t.Fatalf("a fence is left open:\n%s", page)
	}
	return lines
}

func withoutSpans(line string) string {
	runs := backticks.FindAllStringIndex(line, -1)
	for i := 1; i < len(runs); i++ {
		if runs[i][1]-runs[i][0] == runs[0][1]-runs[0][0] {
			return line[:runs[0][0]] + "X" + withoutSpans(line[runs[i][1]:])
		}
	}
	return line
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	pieces := []string{
		"`", "```", "~~~", "\n", "\n\n", "\r", " ", "    ", "\t", "|", `\`, "word", ".", ":", "(", ")", "1.", "2)", "\x1b[31m", "\x00", "\u202e", "\xff",
		"@someone", "#12", "GH-12", "a/b#1", "deadbeef", "1234567", "<b>", "<!--", "&amp;", "[a](b)", "![a][b]", "https://a.test", "www.a.test", "a@b.test",
		":smile:", "$a$", "_a_", "*a*", "===", "> ", "+ ",
	}
	ours := regexp.MustCompile(`^#{2,4} |\*\*[A-Z][a-z (-]+\)?:?\*\*|^ *- `)
	active := regexp.MustCompile("[`~\\\\@#<>&\\[\\]!/$_*=+\r\x1b\x00\u202e]|GH-1|\\bdeadbeef\\b|1234567|www\\.|:smile:|^ *\\d+[.)]( |$)|^    ")
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(r, "pieces"), "")
		v, results := saying(text)
		page := render(t, report.VerdictMarkdown, v) + render(t, report.ResultsMarkdown, results) +
			render(t, report.VerdictMarkdown, cause.Verdict{Status: cause.Inconclusive, Summary: text})
		for _, line := range outsideCode(r, page) {
			if found := active.FindString(ours.ReplaceAllString(line, "")); found != "" {
				r.Fatalf("%q is live in %q of:\n%s", found, line, page)
			}
		}
	})
}
