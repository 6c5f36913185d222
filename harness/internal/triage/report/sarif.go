package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const (
	fingerprintKey = "ccmRepro/v1"
	// Code scanning refuses a result with no file.
	noFile = "<manifests>"
)

var noVerdictRule = diagnose.Rule{
	ID:     cause.ID(cause.Inconclusive),
	What:   "The evidence shows neither a cause nor a sound installation.",
	Signs:  "Something that a rule needs could not be read.",
	Remedy: "Supply what the message says was not seen, and check again.",
}

// In a message, braces are placeholders and "[text](target)" is a link.
var sarifText = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")

// SARIF writes a verdict as SARIF 2.1.0, for code scanning.
func SARIF(out io.Writer, v cause.Verdict) error {
	s := scan{run: sarif.NewRun(), seen: map[string]int{}}
	driver := sarif.NewToolComponent().WithName("repro")
	for _, rule := range slices.Concat(diagnose.Rules(), []*diagnose.Rule{&noVerdictRule}) {
		driver.Rules = append(driver.Rules, sarifRule(rule))
	}
	s.run.Tool = sarif.NewTool().WithDriver(driver)
	s.run.Properties = sarif.NewPropertyBag().Add("status", v.Status).Add("summary", v.Summary).Add("profile", v.Profile)

	for _, c := range v.Causes {
		s.addCause(c, string(c.Severity), "")
	}
	for _, n := range v.Notes {
		s.add(n.ID, sarif.LevelNote, n.Position, withObject(n.Object, n.Summary), n.Object.String(), n.Summary)
	}
	// GitHub disregards suppressions, so at its own level an ignored error would still fail a pull request.
	for _, c := range v.Ignored {
		result := s.addCause(c, sarif.LevelNote, "Ignored on request. ")
		result.AddSuppression(sarif.NewSuppression().WithKind("external").WithJustification("Ignored by a flag or an annotation."))
	}
	decided := v.Status == cause.Healthy || v.Status == cause.Broken
	if !decided {
		s.add(noVerdictRule.ID, sarif.LevelWarning, cause.Position{}, noVerdictText(v))
	}
	invocation := sarif.NewInvocation().WithExecutionSuccessful(true)
	for _, unseen := range v.Unseen {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithMessage(sarifMessage("Not seen: " + unseen)))
	}
	s.run.Invocations = []*sarif.Invocation{invocation}
	return JSON(out, sarif.NewReport().AddRun(s.run))
}

func sarifRule(rule *diagnose.Rule) *sarif.ReportingDescriptor {
	text := func(text string) *sarif.MultiformatMessageString {
		return sarif.NewMultiformatMessageString().WithText(sarifText.Replace(text))
	}
	help := fmt.Sprintf("%s\n\nSigns: %s\n\nRemedy: %s", rule.What, rule.Signs, rule.Remedy)
	if rule.Example != "" {
		help += "\n\nExample: " + rule.Example
	}
	return sarif.NewReportingDescriptor().WithID(string(rule.ID)).
		WithShortDescription(text(rule.What)).WithFullDescription(text(rule.What + " " + rule.Signs)).WithHelp(text(help))
}

func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(sarifText.Replace(plain.Text(text)))
}

// scan collects results. It numbers those that would otherwise have the same fingerprint.
type scan struct {
	run  *sarif.Run
	seen map[string]int
}

func (s scan) addCause(c cause.Cause, level, preface string) *sarif.Result {
	identity := []string{c.Object.String(), c.Detail.Container, c.Detail.Subject(), c.Detail.Config.String()}
	result := s.add(c.ID, level, c.Position, preface+CauseText(c), identity...)
	var page Markdown
	page.Paragraph(Prose(preface + withObject(c.Object, c.Summary)))
	page.chainAndEvidence(c)
	page.Fixes(c, false)
	result.Message.WithMarkdown(strings.NewReplacer("{", "{{", "}", "}}").Replace(page.String()))
	return result
}

// add appends a result. Its fingerprint is made of the id, the file and the identity.
// It leaves the line out, so that an edit further up in the file opens no new alert.
func (s scan) add(id cause.ID, level string, at cause.Position, text string, identity ...string) *sarif.Result {
	uri := sarifURI(at.File)
	key := fmt.Sprintf("%s %s %q", id, uri, identity)
	s.seen[key]++

	result := sarif.NewRuleResult(string(id)).WithLevel(level).WithMessage(sarifMessage(text))
	hasID := func(rule *sarif.ReportingDescriptor) bool { return *rule.ID == string(id) }
	result.RuleIndex = slices.IndexFunc(s.run.Tool.Driver.Rules, hasID)
	result.PartialFingerprints = map[string]string{fingerprintKey: fmt.Sprintf("%.16x:%d", sha256.Sum256([]byte(key)), s.seen[key])}
	location := sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewArtifactLocation().WithURI(uri)).
		WithRegion(sarif.NewRegion().WithStartLine(max(1, at.Line)))
	result.AddLocation(sarif.NewLocation().WithPhysicalLocation(location))
	s.run.Results = append(s.run.Results, result)
	return result
}

func sarifURI(file string) string {
	if file == "" || file == stdinFile {
		return url.PathEscape(cmp.Or(file, noFile))
	}
	path, inside := relativePath(".", file)
	if !inside {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()
	}
	// A colon would make a scheme of what comes before it.
	return strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), ":", "%3A")
}
