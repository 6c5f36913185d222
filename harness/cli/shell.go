package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/scenario"
)

// suitShell completes flags' values, and makes the help say 'kubectl repro' where that is what was typed.
func suitShell(root *cobra.Command) {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl repro"}
	}
	root.InitDefaultCompletionCmd()
	values := map[string]func() []string{"ignore": cause.IDs, "fix": remedy.FixIDs, "profile": profile.Names, "from": scenario.Names}
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.Example = "  source <(repro completion bash)"
		}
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
