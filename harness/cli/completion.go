package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// adaptHelpToKubectlPlugin makes the help say 'kubectl repro' if that is what the user typed.
func adaptHelpToKubectlPlugin(root *cobra.Command) {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl repro"}
		rewriteExamplesForPlugin(root)
	}
}

func addFlagCompletions(root *cobra.Command) {
	values := map[string]func() []string{
		"ignore": diagnose.IDs,
		"fix":    remedy.FixIDs,
		"from":   scenario.Names,
	}
	for _, cmd := range root.Commands() {
		for flag, list := range values {
			// This fails only for a command that does not have the flag.
			_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
				return list(), cobra.ShellCompDirectiveNoFileComp
			})
		}
		_ = cmd.RegisterFlagCompletionFunc("profile", completeProfile)
	}
	_ = root.RegisterFlagCompletionFunc(outputFlag, func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return offeredFormats(cmd), cobra.ShellCompDirectiveNoFileComp
	})
}

func rewriteExamplesForPlugin(cmd *cobra.Command) {
	cmd.Example = strings.ReplaceAll(cmd.Example, "repro ", "kubectl repro ")
	for _, sub := range cmd.Commands() {
		rewriteExamplesForPlugin(sub)
	}
}

// completeProfile offers the built-in names, or else files.
func completeProfile(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	names := lists.Filter(profile.Names(), func(name string) bool { return strings.HasPrefix(name, typed) })
	if len(names) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeScenario offers the built-in names, or else folders: a shell cannot be asked for both.
func completeScenario(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, name := range scenario.Names() {
		if strings.HasPrefix(name, typed) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
