package logs

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// This file reads what a person says of a program, in the sentences around a pasted log.

var (
	clauseBreak = phrase.Lazy(`[.;:!?,]\s|\s\(|\)|\s(?:and|but|so|while|because|although|when|after)\s`)
	// saysItLogs introduces a program's output, and saysItFails only its trouble.
	saysItLogs  = phrase.Lazy(`(?i)\b(?:log(?:s|ged|ging)?|says?|output|shows?|prints?|reports?|complains?|throws?)\b`)
	saysItFails = phrase.Lazy(`(?i)crash|\b(?:fail|error|exit|panic|restart|broken|down\b|unable|cannot|can't|won't)|` +
		`(?:not|n't) (?:work|start|run)`)
	// Every other program waits when the CCM is at fault, so this counts only of the CCM.
	saysItWaits = phrase.Lazy(`(?i)\b(?:pending|stuck|hangs?)\b`)
	saysItWorks = phrase.Lazy(`(?i)\b(?:works|is working|fine|healthy|no errors?)\b`)

	// A CCM's own log may name these, so they count only where a person says that they log or fail.
	bystanderName = phrase.AnyOf(
		`(?i)\b(?:coredns|kube-dns|kube-proxy|flannel|calico|cilium|weave|canal|cni|etcd|longhorn|traefik|ingress|autoscaler)\b`,
		`(?i)\b(?:terraform|volume plugin|provisioner|operator)\b|\b(?:my|our) (?:app|application|workload)\b`,
	)

	wordOfProse = phrase.Lazy(`(?i)(?:^|\s)(?:the|an?|with|to|is|are|we|i|my|our|and|using)\s|version|\sv?\d+\.\d+`)
	sentence    = phrase.Lazy(`^(?:[-*] +)?(?:I|[A-Z][A-Za-z']+),?(?: \S+){5}`)
	supposition = phrase.Lazy(`(?i)\b(?:would|should|if|whether)\b|\?(?:\s|$)`)
)

// mayBeProse is false for a line with the marks of a program's output.
func mayBeProse(line string) bool {
	return !strings.ContainsAny(line, `"=`) && startOf(line) < 0 && !anyFailure().MatchString(line)
}

// subjectOf returns the program of which a sentence says that it logs or fails. The last one that is said to log wins, and then the CCM.
func subjectOf(line string) Author {
	var logger, failing Author
	for _, clause := range clauseBreak().Split(line, -1) {
		named := programNamedIn(phrase.NewText(clause))
		switch {
		case named == UnknownAuthor || saysItWorks().MatchString(clause):
		case saysItLogs().MatchString(clause):
			logger = named
		case named == CCM && (saysItFails().MatchString(clause) || saysItWaits().MatchString(clause)):
			failing = CCM
		case failing != CCM && saysItFails().MatchString(clause):
			failing = named
		}
	}
	if logger != UnknownAuthor {
		return logger
	}
	return failing
}

func programNamedIn(clause phrase.Text) Author {
	switch {
	case ccmName.In(clause):
		return CCM
	case otherProgramName.In(clause) || bystanderName.In(clause):
		return OtherProgram
	}
	return UnknownAuthor
}

// IntroducesOtherProgram reports whether a line is a person's, who says that a program other than the CCM logs or fails.
func IntroducesOtherProgram(line string) bool {
	return !HasKlogHeader(line) && strings.HasSuffix(strings.TrimSpace(line), ":") && mayBeProse(line) && subjectOf(line) == OtherProgram
}

// IsSentence reports whether a line is a person's own sentence, which quotes nothing.
func IsSentence(line string) bool {
	line = strings.TrimSpace(line)
	quotes := strings.Contains(line, ": ") || strings.Contains(line, "`")
	return !quotes && sentence().MatchString(line) && mayBeProse(line)
}

// ReportsTrouble reports whether a sentence says that something fails, and does not merely ask or suppose.
func ReportsTrouble(line string) bool {
	isOfTrouble := saysItLogs().MatchString(line) || saysItFails().MatchString(line)
	return isOfTrouble && !supposition().MatchString(line)
}
