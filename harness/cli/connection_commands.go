package cli

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/pflag"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// repeatedFlags are the user's connection flags as shell words, so that a command that we print reaches the same cluster.
type repeatedFlags struct {
	repro []string
	// kubectl lacks --namespace, because each kubectl command that we print names its own.
	kubectl []string
}

func repeatFlags(flags *pflag.FlagSet) repeatedFlags {
	var repeated repeatedFlags
	for _, name := range connectionFlags {
		if !flags.Changed(name) {
			continue
		}
		words := shellWords(flags.Lookup(name))
		repeated.repro = append(repeated.repro, words...)
		if name != "namespace" {
			repeated.kubectl = append(repeated.kubectl, words...)
		}
	}
	return repeated
}

// shellWords writes a flag as it could be typed again, with a variable in place of a credential.
func shellWords(flag *pflag.Flag) []string {
	values := []string{flag.Value.String()}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	switch flag.Name {
	case "request-timeout", "disable-compression": // These choose neither the cluster nor the user.
		return nil
	case "token":
		return []string{`--token="$TOKEN"`}
	case "password":
		return []string{`--password="$PASSWORD"`}
	case "server":
		values[0] = kube.WithoutUserInfo(values[0])
	}
	var words []string
	for _, value := range values {
		words = append(words, "--"+flag.Name+"="+shellescape.Quote(value))
	}
	return words
}

// command adds the flags to a line that is a kubectl or repro command, or that ends in one of kubectl's after a colon.
// Any other mention of kubectl is prose.
func (r repeatedFlags) command(line string) string {
	kubectl := strings.Join(slices.Concat([]string{"kubectl"}, r.kubectl), " ")
	switch {
	case strings.HasPrefix(line, "repro "):
		return strings.Join(slices.Concat([]string{line}, r.repro), " ")
	case strings.HasPrefix(line, "kubectl "):
		return kubectl + strings.TrimPrefix(line, "kubectl")
	case strings.Contains(line, "management cluster"):
		return line
	}
	return strings.Replace(line, ": kubectl ", ": "+kubectl+" ", 1)
}

func (r repeatedFlags) commands(lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i] = r.command(line)
	}
	return lines
}

// addTo adds the flags to each command that a verdict suggests.
func (r repeatedFlags) addTo(verdict *cause.Verdict) {
	verdict.Next = r.commands(verdict.Next)
	for i := range verdict.Causes {
		verdict.Causes[i].Fixes = r.fixes(verdict.Causes[i].Fixes)
	}
}

// addToPlan does the same for a plan.
func (r repeatedFlags) addToPlan(plan *remedy.Plan) {
	plan.Cause.Fixes = r.fixes(plan.Cause.Fixes)
	for i := range plan.Options {
		plan.Options[i].Fix = r.fix(plan.Options[i].Fix)
	}
}

func (r repeatedFlags) fixes(fixes []cause.Fix) []cause.Fix {
	fixes = slices.Clone(fixes)
	for i, fix := range fixes {
		fixes[i] = r.fix(fix)
	}
	return fixes
}

func (r repeatedFlags) fix(fix cause.Fix) cause.Fix {
	fix.Steps = r.commands(fix.Steps)
	fix.RepeatedFlags = slices.Concat(fix.RepeatedFlags, r.repro)
	return fix
}
