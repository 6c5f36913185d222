package run

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/wait"
)

// waitTimeout is short, like the installer's own in a scenario. It is longer than 'repro wait' takes to confirm a cause.
const waitTimeout = 8 * time.Second

// compareWithInstaller runs the installer's last step and 'repro wait' side by side, on the broken cluster.
func (r *run) compareWithInstaller(ctx context.Context) error {
	installer := r.scenario.Installer
	options := wait.Options{Nodes: installer.Awaits.Kind == "", Timeout: waitTimeout, StableFor: waitTimeout}
	outcome := &Installer{WaitCommand: "repro wait"}
	if !options.Nodes {
		options.Targets = []object.Ref{installer.Awaits.Ref}
		outcome.WaitCommand += " " + shellescape.QuoteCommand(installer.Awaits.KubectlArgs())
	}
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	var script sync.WaitGroup
	script.Go(func() {
		output, err := r.cluster.Shell(ctx, scenario.NodeName(0), installer.Run)
		outcome.Said = strings.TrimSpace(output)
		outcome.Succeeded = err == nil
	})
	waited, err := wait.Wait(ctx, r.cluster.Client, options)
	script.Wait()
	if err != nil {
		return err
	}
	outcome.Wait = waited
	r.result.Installer = outcome

	if !strings.Contains(outcome.Said, installer.Prints) {
		return fmt.Errorf("the installer should print %q, and printed %q", installer.Prints, outcome.Said)
	}
	first, _ := waited.FirstError()
	if first.ID != r.result.Causes[0] {
		return fmt.Errorf("'repro wait' should name %s, and says %s: %s", r.result.Causes[0], waited.Status, waited.Summary)
	}
	return nil
}
