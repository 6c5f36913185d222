// Package cli is the repro command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// An exitStatus ends a command that has already said what there is to say.
type exitStatus int

const (
	failed    exitStatus = 1
	cannot    exitStatus = 2
	noVerdict exitStatus = 3
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

var errInterrupted = errors.New("interrupted")

// Main runs the command line in os.Args, and returns the exit status.
func Main() int {
	// The libraries' own logs would only repeat, less clearly, the errors that they return.
	klog.SetLogger(logr.Discard())
	ctrllog.SetLogger(logr.Discard())

	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // As it is under nohup.
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Caught and dropped, a closed pipe cannot end a run before it has deleted its cluster.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		cancel(errInterrupted)
	}()

	err := newRoot().ExecuteContext(ctx)
	if status, isStatus := errors.AsType[exitStatus](err); isStatus || err == nil {
		return int(status)
	}
	report.New(os.Stderr).Block("", "repro: "+cmp.Or(context.Cause(ctx), err).Error())
	return int(cannot)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "repro",
		Short: "Reproduce, diagnose and fix clusters that hang on the cloud provider's taint",
		Long: `Reproduce, diagnose and fix clusters that hang on the cloud provider's taint.

Exit status: 0 passed or healthy, 1 failed or broken, 2 could not do the job, 3 no verdict.`,
		Example:       "  repro diagnose\n  repro fix\n  repro check deploy/\n  repro run harvester-cloud-config",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%s; see '%s --help'", withoutCredentials(err), cmd.CommandPath())
	})
	out := new(format("text"))
	root.PersistentFlags().VarP(out, "output", "o", "output format: text, json, or another that the command's help names")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.HasSubCommands() { // It prints help, in any format.
			return nil
		}
		return out.check(cmd)
	}
	version := newVersion(out)
	addVersionFlag(root, version, out)
	root.AddCommand(newDiagnose(out), newWait(out), newFix(out), newCheck(out), newCapture(out), newExplain(out), newList(out), newRun(out), newReplay(out), newNew(out), newDoctor(out), newClean(out), version)
	addBuiltIns(root)
	foldConnectionFlags(root)
	suitShell(root)
	return root
}

// withoutCredentials is for a library's error that quotes the command line or a kubeconfig.
func withoutCredentials(err error) string { return new(redact.Redactor).Text(err.Error()) }
