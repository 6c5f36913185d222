// Command ccm stands in for a provider's cloud controller manager. Its flags, feature gates and
// controllers are those of k8s.io/cloud-provider; only the cloud behind it is simulated.
//
// What a provider would compile in comes from the image's environment, which no pod spec shows:
// STAND_IN_PROVIDER is its name, STAND_IN_FEATURE_GATES lists further gates that it knows,
// STAND_IN_ROUTES makes it offer routes, and STAND_IN_ENDPOINT is where it looks for the cloud.
//
// With STAND_IN_TOKEN it is lenient: it signs in with that token whatever its configuration says, and
// package lenient filters its arguments. It refuses the flags and gates in STAND_IN_REJECTS.
// An entry NAME=* there has it refuse the value of that flag, and bad-syntax a single hyphen, a stray word or a space in a flag's name.
package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/wait"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	cloudprovider "k8s.io/cloud-provider"
	"k8s.io/cloud-provider/app"
	"k8s.io/cloud-provider/app/config"
	"k8s.io/cloud-provider/names"
	"k8s.io/cloud-provider/options"
	"k8s.io/component-base/cli"
	cliflag "k8s.io/component-base/cli/flag"
	"k8s.io/component-base/featuregate"
	"k8s.io/klog/v2"

	"github.com/ccm-repro/ccm-repro/images/ccm/lenient"
)

func main() {
	name := os.Getenv("STAND_IN_PROVIDER")
	cloudprovider.RegisterCloudProvider(name, providerFactory(name))

	for gate := range strings.FieldsSeq(os.Getenv("STAND_IN_FEATURE_GATES")) {
		err := utilfeature.DefaultMutableFeatureGate.Add(map[featuregate.Feature]featuregate.FeatureSpec{
			featuregate.Feature(gate): {Default: true, PreRelease: featuregate.Beta},
		})
		if err != nil {
			klog.Exit(err)
		}
	}

	command, err := newCommand(name)
	if err != nil {
		klog.Exit(err)
	}
	if os.Getenv("STAND_IN_TOKEN") != "" {
		filter := lenient.Filter{Provider: name, Rejects: strings.Fields(os.Getenv("STAND_IN_REJECTS"))}
		line := filter.Apply(os.Args[1:])
		for _, change := range line.Changes {
			klog.Info(change)
		}
		command.SetArgs(line.Args)
		refuseRejected(command, filter)
	}
	os.Exit(cli.Run(command))
}

// newCommand returns the library's own command, with a provider's name as the default of --cloud-provider.
func newCommand(provider string) (*cobra.Command, error) {
	opts, err := options.NewCloudControllerManagerOptions()
	if err != nil {
		return nil, err
	}
	opts.KubeCloudShared.CloudProvider.Name = provider
	command := app.NewCloudControllerManagerCommand(opts, initProvider,
		app.DefaultInitFuncConstructors, names.CCMControllerAliases(), cliflag.NamedFlagSets{}, wait.NeverStop)
	return command, nil
}

func initProvider(config *config.CompletedConfig) cloudprovider.Interface {
	flags := config.ComponentConfig.KubeCloudShared.CloudProvider
	provider, err := cloudprovider.InitCloudProvider(flags.Name, flags.CloudConfigFile)
	if err != nil {
		klog.Exitf("Cloud provider could not be initialized: %v", err)
	}
	if provider == nil {
		klog.Exit("Cloud provider is nil")
	}
	return provider
}
