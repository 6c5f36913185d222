package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A cause has to hold this long before it fails manifests: briefly if it is permanent, and else for
// longer than a sound controller takes to get over an early restart.
const (
	confirmPermanent = time.Second
	confirmOthers    = 20 * time.Second
)

// bootstrap passes when the cluster comes up by itself, and fails as soon as a cause shows that it will not.
func (r *run) bootstrap(ctx context.Context) error {
	trial := r.scenario.UserManifests
	ctx, cancel := context.WithTimeout(ctx, r.Timeout+trial.StaysUp)
	defer cancel()
	verified := make(chan error, 1)
	watching, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		verified <- r.verifyWithin(ctx, r.Timeout+trial.StaysUp)
	}()
	found, confirmed := r.lastingCause(watching)
	if confirmed {
		cancel()
	}
	err := <-verified
	if err == nil || found.ID == "" {
		return err
	}
	found.Position = trial.Locate(found)
	r.result.Causes, r.result.Rounds = []cause.ID{found.ID}, []Round{{Cause: found}}
	if found.Detail.HostPath != "" {
		r.Progress.Note("if your installer writes that file, say so with --node-file")
	}
	return fmt.Errorf("%s: %s", found.ID, found.Summary)
}

// lastingCause returns a first error that has held for long enough, or else the one that stood when ctx ended.
func (r *run) lastingCause(ctx context.Context) (found cause.Cause, confirmed bool) {
	var steady ready.Steady
	err := kube.Await(ctx, "a cause", func(ctx context.Context) error {
		_, verdict, err := r.look(ctx)
		if err != nil {
			return err
		}
		first, broken := verdict.FirstError()
		// On a user's cluster this is only a warning, since the nodes get initialised.
		paired := slices.IndexFunc(verdict.Causes, func(c cause.Cause) bool { return slices.Contains(r.scenario.UserManifests.Paired, c.Object) })
		if !broken && paired >= 0 {
			first, broken = verdict.Causes[paired], true
			first.Severity = cause.Error
		}
		if first.ID != found.ID {
			steady.Reset()
		}
		if found, steady.For = first, confirmOthers; first.Permanent {
			steady.For = confirmPermanent
		}
		if broken && steady.Holds(time.Now(), nil) {
			return nil
		}
		return errors.New(cmp.Or(first.Summary, "no cause"))
	})
	return found, err == nil
}
