package diagnose

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// This file finds the words of a command line that the library's parser does not take as flags.

// predictSingleHyphens finds the library's flags that are written with one hyphen, which its parser reads as a row of letters.
func (v *view) predictSingleHyphens(w *workload) []*finding {
	container := w.MainContainer()
	var found []*finding
	for _, flag := range podflags.SingleHyphenFlags(container) {
		f := removedFlag(flag)
		verdict := v.libraryVersion().Flag(flag)
		if !verdict.Rejected {
			f = singleHyphen(flag)
			verdict = v.libraryVersion().SingleHyphen(flag)
		}
		if !verdict.Rejected {
			continue
		}
		f.detail.Container = container.Name
		f.detail.Field = argumentField(w, container, "-"+flag)
		v.addLibraryVerdict(f, "-"+flag, verdict)
		found = append(found, f)
	}
	return found
}

// predictStrayWord finds a word that is neither a flag nor a flag's value. It does not quote the word, which may be part of a credential.
func predictStrayWord(v *view, w *workload) []*finding {
	container := w.MainContainer()
	if w.Role != workloads.CloudController || podflags.IsScript(container) {
		return nil
	}
	library := v.libraryVersion()
	flag := flagBeforeStrayWord(library, podflags.Arguments(container))
	if flag == "" {
		return nil
	}
	fix := manual("Give it nothing but flags", "Write each as one word, --name=value, with commas between the entries of a list.")
	f := &finding{
		summary: "the word after " + flag + " belongs to no flag",
		fixes:   []cause.Fix{fix},
		detail:  cause.Detail{Container: container.Name, Field: argumentField(w, container, flag)},
	}
	v.addLibraryVerdict(f, "a stray word, as after "+flag+",", library.StrayWord())
	return asList(f)
}

// flagBeforeStrayWord returns "" if there is no such word.
// It starts at the first of the library's flags, since earlier ones may be those of a launcher or come before a subcommand.
func flagBeforeStrayWord(library upstream.Version, words []string) string {
	start := slices.IndexFunc(words, func(word string) bool { return upstream.IsCommonFlag(flagName(word)) })
	if start < 0 {
		return ""
	}
	var flag string
	var mayTakeValue, isSwitch bool
	for _, word := range words[start:] {
		// After a switch, true or false is reported as a refused value.
		isValue := mayTakeValue && (!isSwitch || isBool(word))
		switch {
		case strings.HasPrefix(word, "-"):
			flag, _, _ = strings.Cut(word, "=")
			mayTakeValue = flag == word
			isSwitch = library.ValueApart(flagName(word)).Rejected
		case isValue:
			mayTakeValue = false
		case word != "" && !hasVariable(word):
			return flag
		}
	}
	return ""
}

// flagName is "" for a word that is no flag.
func flagName(word string) string {
	if !strings.HasPrefix(word, "-") {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return name
}
