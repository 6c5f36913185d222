package cli

import (
	"errors"
	"fmt"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/pflag"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/emulated"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/fromsnapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

func addCloudFlag(flags *pflag.FlagSet, name *string, goesWith string, clouds []string) {
	flags.StringVar(name, "cloud", "", "with "+goesWith+": cloud to emulate for the real controller: "+lists.Join(clouds, "or"))
}

// realProgram reads the flags --image and --cloud of 'repro replay'. It returns nil without them.
func (c *replayCommand) realProgram() (*fromsnapshot.RealProgram, error) {
	cloud, err := emulated.Named(c.cloud)
	switch {
	case err != nil:
		return nil, err
	case cloud != nil && !cloud.CanReplay:
		return nil, fmt.Errorf("a replay takes only --cloud %s, as it cannot bring the errors of %s about; "+
			"replay with the stand-in, or try your manifests with 'repro run --manifests'",
			lists.Join(emulated.ReplayNames(), "or"), c.cloud)
	case len(c.images) > 1:
		return nil, errors.New("a replay takes one --image, the controller's")
	case len(c.images) == 0 && cloud != nil:
		return nil, errors.New("--cloud is for a real controller; add --image NAME=SOURCE")
	case len(c.images) == 0:
		return nil, nil
	}
	own, err := build.ParseOwnImage(c.images[0])
	if err != nil {
		return nil, err
	}
	own.NeedsEntrypoint = true
	c.options.Own = []build.OwnImage{own}
	return &fromsnapshot.RealProgram{Replaces: own.Replaces, Cloud: cloud, StopsAtFailure: c.options.Keep}, nil
}

// withImage adds the replay's --image to the command that runs its exported scenario.
func (c *replayCommand) withImage(command string) string {
	if len(c.images) == 0 {
		return command
	}
	if c.cloud == "" {
		command += " --keep"
	}
	return command + " --image " + shellescape.Quote(c.images[0])
}
