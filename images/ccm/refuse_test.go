package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cloud-provider/names"

	"github.com/ccm-repro/ccm-repro/images/ccm/lenient"
)

func libraryCommand(t *testing.T) *cobra.Command {
	t.Helper()
	command, err := newCommand("example")
	if err != nil {
		t.Fatal(err)
	}
	return command
}

// Upgrading k8s.io/cloud-provider fails this until lenient/library.go has caught up.
func TestTheFilterKnowsTheLibrary(t *testing.T) {
	var switches, valueFlags []string
	libraryCommand(t).Flags().VisitAll(func(flag *pflag.Flag) {
		switch flag.NoOptDefVal {
		case "true":
			switches = append(switches, flag.Name)
		case "":
			valueFlags = append(valueFlags, flag.Name)
		default:
			t.Errorf("alone, --%s means %s", flag.Name, flag.NoOptDefVal)
		}
	})
	aliases := names.CCMControllerAliases()
	controllers := slices.AppendSeq(slices.Collect(maps.Keys(aliases)), maps.Values(aliases))

	expectSame := func(got, want []string) {
		t.Helper()
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("the filter has %q\nthe library has %q", got, want)
		}
	}
	expectSame(lenient.Switches, switches)
	expectSame(lenient.ValueFlags, valueFlags)
	expectSame(lenient.Controllers, controllers)
}

func TestBadSyntaxReachesTheParser(t *testing.T) {
	filter := lenient.Filter{Provider: "example", Rejects: []string{lenient.BadSyntax}}
	for given, want := range map[string]string{
		"-leader-elect=false":                            "unknown shorthand flag: 'l' in -leader-elect=false",
		"-kubeconfig /x":                                 "unknown shorthand flag: 'k' in -kubeconfig=/x",
		"--controllers=cloud-node, route":                `does not take any arguments, got ["route"]`,
		"--kubeconfig=/x stray":                          `does not take any arguments, got ["stray"]`,
		"serve -own=a run --leader-elect -v 2 --other b": "<nil>",
	} {
		command := libraryCommand(t)
		err := command.ParseFlags(filter.Apply(strings.Fields(given)).Args)
		if err == nil {
			err = command.ValidateArgs(command.Flags().Args())
		}
		if got := fmt.Sprint(err); !strings.HasSuffix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", given, got, want)
		}
	}
}

func TestAnArgumentWrittenForAShellIsPassedOn(t *testing.T) {
	filter := lenient.Filter{Provider: "example", Rejects: []string{lenient.BadSyntax}}
	for _, given := range []string{"--cloud-provider acme", "--own value", `--cloud-provider="acme"`, "--cloud-provider=acme --v=2"} {
		if got := filter.Apply([]string{given}).Args; !slices.Equal(got, []string{given}) {
			t.Errorf("%s became %q", given, got)
		}
	}
}

func TestOnlyWhatIsRejectedIsRefused(t *testing.T) {
	const gate = "CloudControllerManagerWebhook" // The library has it.
	filter := lenient.Filter{Rejects: []string{"cluster-name=*", "own=*", lenient.LockFlag + "=*", "concurrent-node-syncs", gate}}
	for given, want := range map[string]string{
		"--cluster-name=a":                      `invalid argument "a" for "--cluster-name" flag: the stand-in refuses this value`,
		"--own=b":                               `invalid argument "b" for "--own" flag: the stand-in refuses this value`,
		"--concurrent-node-syncs=2":             "unknown flag: --concurrent-node-syncs",
		"--feature-gates=" + gate + "=false":    `"--feature-gates" flag: unrecognized feature gate: ` + gate,
		"--v=2 --other=c --feature-gates=A=b":   "<nil>",
		"--" + lenient.LockFlag + "=configmaps": "<nil>", // The library refuses it later.
	} {
		command := libraryCommand(t)
		refuseRejected(command, filter)
		kept := filter.Apply(strings.Fields(given)).Args
		if got := fmt.Sprint(command.ParseFlags(kept)); !strings.HasSuffix(got, want) || len(kept) != 1 {
			t.Errorf("%s gives %q\n got %s\nwant %s", given, kept, got, want)
		}
	}
}
