package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
)

// The help describes each of the common connection flags, and only names the others.
var (
	commonConnectionFlags = []string{"kubeconfig", "context", "namespace"}
	otherConnectionFlags  = []string{
		"server",
		"cluster",
		"user",
		"token",
		"username",
		"password",
		"client-certificate",
		"client-key",
		"as",
		"as-group",
		"as-uid",
		"certificate-authority",
		"tls-server-name",
		"insecure-skip-tls-verify",
		"request-timeout",
		"disable-compression",
	}
	connectionFlags = slices.Concat(commonConnectionFlags, otherConnectionFlags)
)

// connection holds kubectl's flags for choosing a cluster, and who to be there.
type connection struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
	flags      *pflag.FlagSet
}

func (c *connection) addFlags(flags *pflag.FlagSet) {
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.CurrentContext.Description = "kubeconfig context to use"
	names.ContextOverrideFlags.Namespace.Description = "namespace of named objects, also read when the whole cluster may not be"
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	// kubectl has no --proxy-url, so the commands that we print could not repeat it.
	names.ClusterOverrideFlags.ProxyURL = clientcmd.FlagInfo{}
	clientcmd.BindOverrideFlags(&c.overrides, flags, names)
	flags.StringVar(&c.kubeconfig, clientcmd.RecommendedConfigPathFlag, "", "path of the kubeconfig file")
	c.flags = flags
}

// givenFlags returns those of the named flags that are on the command line, each with its hyphens.
func givenFlags(flags *pflag.FlagSet, names ...string) []string {
	var given []string
	for _, name := range names {
		if flags.Changed(name) {
			given = append(given, "--"+name)
		}
	}
	return given
}

// shortenConnectionFlagsHelp makes the help only name the rarer connection flags, so that a command's own flags stand out.
func shortenConnectionFlagsHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("describeFlags", describeFlags)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "describeFlags .LocalFlags", 1))
}

func describeFlags(flags *pflag.FlagSet) string {
	if flags.Lookup(clientcmd.RecommendedConfigPathFlag) == nil {
		return flags.FlagUsages()
	}
	described := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(otherConnectionFlags, flag.Name) {
			described.AddFlag(flag)
		}
	})
	var names []string
	for _, name := range otherConnectionFlags {
		text := "--" + name
		if short := flags.Lookup(name).Shorthand; short != "" {
			text += " (-" + short + ")"
		}
		names = append(names, text)
	}
	const namesPerLine = 6
	var lines []string
	for line := range slices.Chunk(names, namesPerLine) {
		lines = append(lines, "  "+strings.Join(line, ", "))
	}
	return described.FlagUsages() + "\nMore connection flags, as in 'kubectl options':\n" + strings.Join(lines, ",\n")
}
