package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// suitShell completes flags' values, and makes the help say 'kubectl repro' where that is what was typed.
func suitShell(root *cobra.Command) {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl repro"}
		showAsPlugin(root)
	}
	values := map[string]func() []string{"ignore": cause.IDs, "fix": remedy.FixIDs, "profile": profile.Names, "from": scenario.Names}
	for _, cmd := range root.Commands() {
		for flag, list := range values {
			// A command that lacks the flag refuses it, and nothing is lost.
			_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
				return list(), cobra.ShellCompDirectiveNoFileComp
			})
		}
	}
	_ = root.RegisterFlagCompletionFunc("output", func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return formatsOf(cmd), cobra.ShellCompDirectiveNoFileComp
	})
}

func showAsPlugin(cmd *cobra.Command) {
	cmd.Example = strings.ReplaceAll(cmd.Example, "repro ", "kubectl repro ")
	for _, sub := range cmd.Commands() {
		showAsPlugin(sub)
	}
}

// completeScenario offers the built-in names, or else folders: a shell cannot be asked for both.
func completeScenario(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	names := slices.DeleteFunc(slices.Clone(scenario.Names()), func(name string) bool { return !strings.HasPrefix(name, typed) })
	if len(names) == 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
