package report_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func TestVerdictHTML(t *testing.T) {
	v := checked()
	page := render(t, report.VerdictHTML, v)
	wantInOrder(t, page, "<h1>missing-toleration</h1>", "It does not tolerate", "ccm.yaml:7", "<li>2 nodes keep the taint", "<li>coredns is Pending",
		"no tolerations", "Tolerate the taint.", "kind: Deployment\n", "Edit it.", "kubectl edit",
		"warning", "<h2>cni-deadlock</h2>", "Notes", "A Secret is left out.", "Ignored", "dns-deadlock", "k3s")
	if strings.Contains(page, "repro fix") {
		t.Errorf("manifests have no cluster to fix:\n%s", page)
	}

	v.Profile = ""
	v.Causes[0].Blocked = slices.Repeat([]cause.Victim{{Ref: ccm, Pods: 2}}, 15)
	v.Causes[0].Fixes[0].Diff = "--- a\n+++ a\n@@ -1 +1 @@\n-old\n+new\n"
	wantInOrder(t, render(t, report.VerdictHTML, v), "2&nbsp;pods", "and 3 more", `"diff"><span class="hunk">@@`, "<del>-old\n</del><ins>&#43;new\n</ins>", "repro fix --apply")
	wantInOrder(t, render(t, report.VerdictMarkdown, v), "**Fix:** Tolerate", "```diff\n--- a", "+new\n```", "repro fix --apply")

	wantInOrder(t, render(t, report.VerdictHTML, undecided()), "no verdict", "<h1>inconclusive</h1>", "Too little", "rbac-denied", "the logs", "kubectl logs")
	wantInOrder(t, render(t, report.VerdictHTML, cause.Verdict{Status: cause.Healthy}), `"badge good"`, "<h1>healthy</h1>")
}

func TestResultsHTML(t *testing.T) {
	results := ran()
	results[0].Replay = &run.Replay{Faithful: []string{"the pod"}, Simulated: []string{"the cloud"}}
	page := render(t, report.ResultsHTML, results)
	wantInOrder(t, page, "<h1>1 of 3 passed</h1>", `"#run-0">bad`, `"#run-1">unrun`, "could not be run", `"#run-2">good`,
		`id="run-0"`, "it hung\nfor long", `id="run-2"`, "Applied:", "<ins>&#43;tolerations:", "<p>Afterwards, pods are deleted.</p>",
		"Use the network.", "As in the cluster", "the pod", "Simulated", "the cloud")
	if strings.Contains(page, "not applied") {
		t.Errorf("it has the diff of a fix that was only offered:\n%s", page)
	}
	wantInOrder(t, render(t, report.ResultsMarkdown, results), "**As in the cluster**\n\n- the pod", "**Simulated**\n\n- the cloud")
}

func TestTheTimelineIsToScale(t *testing.T) {
	stuck := run.Result{Name: "stuck", Error: "fix: refused", Phases: []run.Phase{{Name: "boot", Seconds: 30}, {Name: "fix", Seconds: 6}, {Name: "fix", Seconds: 4}}}
	wantInOrder(t, render(t, report.ResultsHTML, []run.Result{stuck}), "<h1>stuck</h1>",
		`x="0.00%" width="75.00%"`, `x="75.00%" width="15.00%"`, `<tr class="bad">`, `x="90.00%" width="10.00%"`, "40.0s")
	wantInOrder(t, render(t, report.ResultsHTML, []run.Result{{Phases: []run.Phase{{Name: "instant"}}}}), `x="0.00%" width="0.00%"`)
}

// pagesSaying renders every kind of page, with text wherever it can stand.
func pagesSaying(t *testing.T, text string) []string {
	v, results := saying(text)
	return []string{
		render(t, report.VerdictHTML, v), render(t, report.VerdictHTML, cause.Verdict{Status: cause.Inconclusive, Summary: text, Candidates: []cause.ID{cause.ID(text)}}),
		render(t, report.ResultsHTML, results), render(t, report.ResultsHTML, slices.Repeat(results, 2)),
	}
}

func parse(t rapid.TB, page string) *html.Node {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// dissect returns a page's elements, attributes and comments, and apart from them its text. The lines
// of a diff have no fixed number, so those that are bare or a hunk's heading count as text.
func dissect(t rapid.TB, page string) (markup []string, text string) {
	var words strings.Builder
	for node := range parse(t, page).Descendants() {
		tag := fmt.Sprint(node.Data, node.Attr)
		inDiff := slices.Contains(node.Parent.Attr, html.Attribute{Key: "class", Val: "diff"})
		if node.Type == html.TextNode {
			words.WriteString(node.Data)
		} else if !inDiff || !slices.Contains([]string{"ins[]", "del[]", "span[]", "span[{ class hunk}]"}, tag) {
			markup = append(markup, tag)
		}
	}
	return markup, words.String()
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	pieces := []string{
		"<", ">", `"`, "'", "&", "&lt;", "\n", "\r", " ", "+", "-", "@@", "word", "\x1b[31m", "\x1b]", "\x1b", "\x00", "\u202e", "\xff", "{{.}}", "<!--", "-->", "]]>",
		"<script>alert(1)</script>", "<img src=https://a.test/a>", `" onclick="a`, "<a href=javascript:a>", "https://a.test", "url(//a.test)",
		"</title>", "</style>", "</pre>", "</svg>", "</table>", "<plaintext>", "<meta http-equiv=refresh content=0>",
	}
	harmless := pagesSaying(t, "harmless")
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(r, "pieces"), "")
		for i, page := range pagesSaying(t, text) {
			want, _ := dissect(r, harmless[i])
			got, shown := dissect(r, page)
			if !slices.Equal(got, want) {
				r.Fatalf("the text changed the markup of:\n%s", page)
			}
			if page != plain.Text(page) {
				r.Fatalf("a control code is left in:\n%q", page)
			}
			if !strings.Contains(shown, plain.Text(text)) {
				r.Fatalf("the text cannot be read in:\n%s", page)
			}
		}
	})
}

func TestHTMLRefersToNothingOutside(t *testing.T) {
	elements := strings.Fields(`html head meta title style body main header footer article section div h1 h2 h3 h4 p span strong small
		code pre ins del figure figcaption ol ul li table thead tbody tfoot tr th td a svg rect`)
	attributes := strings.Fields("lang charset http-equiv name content class id scope role aria-label aria-hidden x width height")
	fetches := regexp.MustCompile(`(?i)url\(|image-set\(|@import|@font-face|//`)
	for _, page := range append(pagesSaying(t, "https://a.test"), render(t, report.VerdictHTML, checked()), render(t, report.ResultsHTML, ran())) {
		var style string
		var headers []string
		for node := range parse(t, page).Descendants() {
			if node.Type != html.ElementNode {
				continue
			}
			if !slices.Contains(elements, node.Data) {
				t.Errorf("it has a <%s>", node.Data)
			}
			if node.Data == "style" {
				style += node.FirstChild.Data
			}
			for _, a := range node.Attr {
				if within := a.Key == "href" && strings.HasPrefix(a.Val, "#"); !within && !slices.Contains(attributes, a.Key) {
					t.Errorf("<%s> has %s=%q", node.Data, a.Key, a.Val)
				}
				if a.Key == "http-equiv" {
					headers = append(headers, a.Val+": "+node.Attr[1].Val)
				}
			}
		}
		if found := fetches.FindString(style); found != "" {
			t.Errorf("the stylesheet has %q", found)
		}
		hash := sha256.Sum256([]byte(style))
		want := fmt.Sprintf("Content-Security-Policy: default-src 'none'; script-src 'none'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'", base64.StdEncoding.EncodeToString(hash[:]))
		if !slices.Equal(headers, []string{want}) {
			t.Errorf("got %q, want %q", headers, want)
		}
	}
}
