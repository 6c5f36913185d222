package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// noArgs replaces cobra.NoArgs, whose error would call the argument an unknown command.
func noArgs(advice string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		return fmt.Errorf("'%s' takes no argument, and got %q; %s", cmd.CommandPath(), args[0], advice)
	}
}

// addBuiltIns adds cobra's own commands, which by themselves answer bad usage with help and status 0.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  repro help diagnose"
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			adjustCompletionCommand(cmd)
		}
	}
}

func adjustCompletionCommand(completion *cobra.Command) {
	examples := map[string]string{
		"bash":       "  source <(repro completion bash)",
		"fish":       "  repro completion fish | source",
		"powershell": "  repro completion powershell | Out-String | Invoke-Expression",
		"zsh":        "  source <(repro completion zsh)",
	}
	var shells []string
	for _, cmd := range completion.Commands() {
		cmd.Example = examples[cmd.Name()]
		cmd.Args = noArgs("it writes the script to standard output")
		shells = append(shells, cmd.Name())
	}
	completion.Example = examples["bash"]
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		return fmt.Errorf("there is no completion for %q: choose one of %s", args[0], strings.Join(shells, ", "))
	}
}
