package main

import (
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cloud-provider/names"
	"k8s.io/klog/v2"
)

// placeholder is the value that the harness gives a Secret or a ConfigMap that manifests lack.
const placeholder = "placeholder"

// These name files or servers of the real cluster. Without them the stand-in uses its service account.
var flagsOfRealCluster = []string{
	"kubeconfig", "authentication-kubeconfig", "authorization-kubeconfig", "master", "cert-dir", "tls-cert-file", "tls-private-key-file",
	"tls-sni-cert-key", "client-ca-file", "requestheader-client-ca-file", "webhooks", "webhook-cert-dir", "webhook-tls-cert-file", "webhook-tls-private-key-file",
}

var ownNodeController = regexp.MustCompile(`(^|,)node(,|$)`)

// leniency lets the stand-in take a command line that was written for a real provider.
type leniency struct {
	provider string
	known    *pflag.FlagSet
	// rejects are flags and gates that still reach the parser, for it to refuse.
	rejects []string
}

// forgive drops what only the provider would understand.
func (l leniency) forgive(args []string) []string {
	kept := []string{}
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			continue
		}
		name, value, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		name = strings.ReplaceAll(name, "_", "-")
		flag := l.known.Lookup(name)
		switch {
		case joined || flag == nil:
		case flag.NoOptDefVal != "":
			value = flag.NoOptDefVal
		case i+1 < len(args):
			i++
			value = args[i]
		}
		if value, keep := l.translate(flag, name, value); keep {
			kept = append(kept, "--"+name+"="+value)
		} else {
			klog.InfoS("The stand-in passes over a flag", "name", name)
		}
	}
	return kept
}

func (l leniency) translate(flag *pflag.Flag, name, value string) (translated string, keep bool) {
	switch {
	case slices.Contains(l.rejects, name):
		return value, true
	case flag == nil || slices.Contains(flagsOfRealCluster, name) || strings.Contains(value, "$") || strings.Contains(value, placeholder):
		return "", false
	case name == "leader-elect-resource-lock": // Earlier releases knew more kinds.
		return "", false
	case name == "bind-address": // A real node's own address is not this one's.
		address := net.ParseIP(value)
		return value, address.IsLoopback() || address.IsUnspecified()
	case name == "cloud-provider" && value != "external":
		return l.provider, true
	case name == "feature-gates":
		gates := keepEntries(value, func(gate string) bool { return slices.Contains(l.rejects, gate) })
		return gates, gates != ""
	case name == "controllers":
		value = ownNodeController.ReplaceAllString(value, "${1}cloud-node$2")
		aliases := names.CCMControllerAliases()
		known := slices.Concat([]string{"*"}, slices.Collect(maps.Keys(aliases)), slices.Collect(maps.Values(aliases)))
		if controllers := keepEntries(value, func(controller string) bool { return slices.Contains(known, controller) }); controllers != "" {
			return controllers, true
		}
		return "-" + names.CloudNodeController, true // An empty list would mean all of them.
	}
	return value, true
}

// forget makes the command lack the rejected flags that this release has, as an older one did.
func (l leniency) forget(command *cobra.Command) {
	command.ResetFlags()
	l.known.VisitAll(func(flag *pflag.Flag) {
		// Of the provider's name, only the value is to be refused.
		if !slices.Contains(l.rejects, flag.Name) || flag.Name == "cloud-provider" {
			command.Flags().AddFlag(flag)
		}
	})
}

// keepEntries filters a list such as "a=true,-b" by the names in it.
func keepEntries(list string, keep func(name string) bool) string {
	return strings.Join(slices.DeleteFunc(strings.Split(list, ","), func(entry string) bool {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(entry), "-"), "=")
		return !keep(name)
	}), ",")
}
