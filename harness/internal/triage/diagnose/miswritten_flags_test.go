package diagnose_test

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

func TestAFlagWithOneHyphenIsNotDropped(t *testing.T) {
	v := diagnose.Run(crashingWithLog(t, "Error: unknown shorthand flag: 'l' in -leader-elect=false"))
	expect(t, v, "broken: unknown-flag")
	says(t, v, "Write --leader-elect in place of -leader-elect.")
	if fix := v.Causes[0].Fixes[0]; fix.ID != cause.Manual {
		t.Errorf("the first fix is %s", fix.ID)
	}
}

func TestAnArgumentWrittenForAShellIsNotDropped(t *testing.T) {
	for _, c := range []struct{ argument, line, want, fix string }{
		{"--cloud-provider nimbus", "Error: unknown flag: --cloud-provider nimbus", "unknown-flag", "manual"},
		{"--v 2 --own b", "Error: unknown flag: --v 2 --own b", "unknown-flag", "manual"},
		{"--leader-elect ", "Error: unknown flag: --leader-elect", "unknown-flag", "manual"},
		{"--v=2 --own=b", `Error: invalid argument "2 --own=b" for "-v, --v" flag: invalid syntax`, "invalid-flag-value", "manual"},
		{`--cloud-provider="nimbus"`, `Error: unknown cloud provider "\"nimbus\""`, "unknown-cloud-provider", "set-provider"},
		{"--cloud-provider=nimbus --v=2", `Error: unknown cloud provider "nimbus --v=2"`, "unknown-cloud-provider", "manual"},
	} {
		t.Run(c.argument, func(t *testing.T) {
			s := crashingWithLog(t, c.line)
			ccmPod(s).Spec.Containers[0].Args = []string{c.argument}
			for _, deployment := range s.Deployments {
				if strings.HasPrefix(ccmPod(s).Name, deployment.Name) {
					deployment.Spec.Template.Spec.Containers[0].Args = []string{c.argument}
				}
			}
			v := diagnose.Run(s)
			expect(t, v, "broken: "+c.want)
			says(t, v, "No shell splits or unquotes", "!drop-flag")
			if fix := v.Causes[0].Fixes[0]; string(fix.ID) != c.fix {
				t.Errorf("the first fix is %s, want %s", fix.ID, c.fix)
			}
			if c.fix == "manual" {
				says(t, v, "!set-provider")
			}
		})
	}
}

func TestAPastedFlagWithItsValueIsNoSignOfAnotherProgram(t *testing.T) {
	v := pastedVerdict(t, "$ kubectl logs ds/zork-ccm\nError: unknown flag: --cloud-provider nimbus\n")
	expect(t, v, "broken: unknown-flag")
	says(t, v, "Write --cloud-provider=VALUE as one entry")

	v = pastedVerdict(t, "$ kubectl logs ds/zork-ccm\nError: unknown flag: --port Usage: cloud-controller-manager [flags]\n")
	says(t, v, "this version has no flag --port")
}
