package cli

import (
	"github.com/spf13/pflag"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// inputFlags are the flags of 'repro fix' on which a plan depends.
var inputFlags = []string{
	"cloud-config", "setting", "manifests", "cluster-cidr", "host-path", "image", "provider", "registry-mirror", "chart", "values",
}

// repeatInputs gives the command of each fix the inputs with which it was planned, so that it runs as printed.
func repeatInputs(flags *pflag.FlagSet, plan *remedy.Plan) {
	var words []string
	for _, name := range inputFlags {
		if flags.Changed(name) {
			words = append(words, shellWords(flags.Lookup(name))...)
		}
	}
	for i := range plan.Options {
		plan.Options[i].RepeatedFlags = words
	}
}
