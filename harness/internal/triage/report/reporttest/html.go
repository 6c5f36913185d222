package reporttest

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

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// htmlPieces are joined at random into text that tries to become markup.
var htmlPieces = []string{
	"<", ">", `"`, "'", "&", "&lt;", "\n", "\r", " ", "+", "-", "@@", "word",
	"\x1b[31m", "\x1b]", "\x1b", "\x00", "\u202e", "\xff", "{{.}}", "<!--", "-->", "]]>",
	"<script>alert(1)</script>", "<img src=https://a.test/a>", `" onclick="a`, "<a href=javascript:a>", "https://a.test", "url(//a.test)",
	"</title>", "</style>", "</pre>", "</svg>", "</table>", "<plaintext>", "<meta http-equiv=refresh content=0>",
}

// WantHTMLEscaped checks that no text changes the markup of the pages that render makes of it, and that each page shows the text.
func WantHTMLEscaped(t *testing.T, render func(text string) []string) {
	harmless := render("harmless")
	rapid.Check(t, func(r *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom(htmlPieces), 1, 8).Draw(r, "pieces")
		text := strings.Join(pieces, "")
		for i, page := range render(text) {
			want, _ := splitMarkup(r, harmless[i])
			got, shown := splitMarkup(r, page)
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

func parseHTML(t rapid.TB, page string) *html.Node {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// splitMarkup separates a page's elements, attributes and comments from its text.
// The number of a diff's lines depends on the text, so the elements that wrap them are left out.
func splitMarkup(t rapid.TB, page string) (markup []string, text string) {
	diffLineTags := []string{"ins[]", "del[]", "span[]", "span[{ class hunk}]"}
	var words strings.Builder
	for node := range parseHTML(t, page).Descendants() {
		tag := fmt.Sprint(node.Data, node.Attr)
		inDiff := slices.Contains(node.Parent.Attr, html.Attribute{Key: "class", Val: "diff"})
		if node.Type == html.TextNode {
			words.WriteString(node.Data)
		} else if !inDiff || !slices.Contains(diffLineTags, tag) {
			markup = append(markup, tag)
		}
	}
	return markup, words.String()
}

var (
	allowedElements = strings.Fields(`html head meta title style body main header footer article section div h1 h2 h3 h4 p span strong small
		code pre ins del figure figcaption ol ul li table thead tbody tfoot tr th td a svg rect`)
	allowedAttributes = strings.Fields("lang charset http-equiv name content class id scope role aria-label aria-hidden x width height")
	fetchInCSS        = regexp.MustCompile(`(?i)url\(|image-set\(|@import|@font-face|//`)
)

const wantedPolicy = "Content-Security-Policy: default-src 'none'; script-src 'none'; style-src 'sha256-%s'; " +
	"base-uri 'none'; form-action 'none'"

// WantSelfContained checks that a page refers to nothing outside itself, and that its policy forbids all but its own stylesheet.
func WantSelfContained(t *testing.T, page string) {
	t.Helper()
	var style string
	var headers []string
	for node := range parseHTML(t, page).Descendants() {
		if node.Type != html.ElementNode {
			continue
		}
		if !slices.Contains(allowedElements, node.Data) {
			t.Errorf("it has a <%s>", node.Data)
		}
		if node.Data == "style" {
			style += node.FirstChild.Data
		}
		for _, a := range node.Attr {
			linksWithinPage := a.Key == "href" && strings.HasPrefix(a.Val, "#")
			if !linksWithinPage && !slices.Contains(allowedAttributes, a.Key) {
				t.Errorf("<%s> has %s=%q", node.Data, a.Key, a.Val)
			}
			if a.Key == "http-equiv" {
				headers = append(headers, a.Val+": "+node.Attr[1].Val)
			}
		}
	}
	if found := fetchInCSS.FindString(style); found != "" {
		t.Errorf("the stylesheet has %q", found)
	}
	hash := sha256.Sum256([]byte(style))
	want := fmt.Sprintf(wantedPolicy, base64.StdEncoding.EncodeToString(hash[:]))
	if !slices.Equal(headers, []string{want}) {
		t.Errorf("got %q, want %q", headers, want)
	}
}
