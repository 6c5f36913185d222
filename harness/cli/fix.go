package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// maxCloudConfig is what a Secret can hold.
const maxCloudConfig = 1 << 20

type fixCommand struct {
	*cobra.Command
	cluster connection
	source  sourceFlags

	apply, yes                  bool
	fix                         string
	inputs                      remedy.Inputs
	cloudConfig, undo, undoFile string
	manifests                   []string
	timeout                     time.Duration
}

// fixResult is the cluster's verdict, after the fix if one was applied.
type fixResult struct {
	cause.Verdict
	Plan     *remedy.Plan `json:"plan,omitempty"`
	Chosen   cause.FixID  `json:"chosen,omitempty"`
	Applied  bool         `json:"applied"`
	UndoFile string       `json:"undoFile,omitempty"`
	// Unfinished is set instead of Plan if an earlier fix was cut short.
	Unfinished []unfinishedResult `json:"unfinished,omitempty"`
}

func newFix() *cobra.Command {
	f := &fixCommand{}
	f.Command = &cobra.Command{
		Use:   "fix",
		Short: "Show the plan for the first cause, apply it, or undo it",
		Long: `Show the plan for the cluster's first cause as a diff. Nothing changes without --apply, which saves
an undo file, makes the change, waits for recovery and diagnoses again. On a terminal, --apply and --undo
ask first. Without one, --apply needs --yes. If an earlier fix was killed halfway, this offers to finish it.
Where there is no error, it shows the plan for a warning, whose fix is applied only if --fix names it.

The exit status is that of the last diagnosis.`,
		Example: `  repro fix
  repro fix --apply --cloud-config ./cloud-config
  repro fix --undo repro-undo-20260102-150405.json`,
		Args:              noArgs("it works on a live cluster and reads no saved input, so for a file use 'repro diagnose FILE'"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("undo") {
				return f.revert(cmd.Context())
			}
			return f.plan(cmd.Context())
		},
	}
	flags := f.Flags()
	f.cluster.addFlags(flags)
	f.source.addFlags(flags)
	flags.BoolVar(&f.apply, "apply", false, "carry the plan out")
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask before changing the cluster; --apply needs this without a terminal")
	flags.StringVar(&f.fix, "fix", "",
		"id of the fix to use; one that widens rights, lowers a safeguard or changes capacity is used only this way")
	flags.StringVar(&f.cloudConfig, "cloud-config", "", "file with the right content of a file, key or variable that is missing or wrong")
	flags.StringVar(&f.inputs.Setting, "setting", "", "variable, or path in the container, that --cloud-config replaces")
	flags.StringArrayVar(&f.manifests, "manifests", nil, "file, folder or kustomization with the CCM to install")
	flags.StringVar(&f.inputs.ClusterCIDR, "cluster-cidr", "", "range of the pods' addresses, where the cluster does not record it")
	flags.StringVar(&f.inputs.HostPath, "host-path", "", "path on the node where the missing file really is")
	flags.StringVar(&f.inputs.Image, "image", "", "image to run instead")
	flags.StringVar(&f.inputs.Provider, "provider", "", "name of the cloud provider that the controller knows")
	flags.StringVar(&f.inputs.RegistryMirror, "registry-mirror", "",
		"registry to ask for tags and entrypoints in place of the image's own, or '"+remedy.NoRegistry+"' to ask no registry")
	flags.StringVar(&f.undoFile, "undo-file", "", "where --apply saves the way back (default: repro-undo-TIME.json)")
	flags.StringVar(&f.undo, "undo", "", "revert the fix that this undo file records")
	flags.DurationVar(&f.timeout, "timeout", 3*time.Minute, "how long --apply waits for recovery, once the change is made")
	f.MarkFlagsMutuallyExclusive("apply", "undo")
	return f.Command
}

func (f *fixCommand) note(text string) { notePrinter(f.Command)(text) }

func (f *fixCommand) plan(ctx context.Context) error {
	if err := errors.Join(f.readCloudConfig(), f.readManifests(ctx), f.source.check(), remedy.CheckFixID(cause.FixID(f.fix))); err != nil {
		return err
	}
	if f.apply {
		if err := f.checkCanApply(); err != nil {
			return err
		}
	}
	t, err := f.cluster.open()
	if err != nil {
		return err
	}
	unfinished, err := f.lockUnfinished(ctx, t)
	if err != nil {
		return err
	}
	if len(unfinished) > 0 {
		return f.offerToFinish(ctx, t, unfinished)
	}
	verdict, first, err := t.diagnoseForFix(ctx, cause.FixID(f.fix))
	if err != nil {
		return err
	}
	result := fixResult{Verdict: verdict}
	if first.ID == "" {
		f.note(f.whyNoPlan(verdict) + ", so nothing is changed")
		return writeWithVerdict(f.Command, result, result.Verdict)
	}
	plan, err := remedy.Make(ctx, t.Client, first, f.inputs)
	if err != nil {
		return err
	}
	repeatInputs(f.Flags(), &plan)
	t.flags.addToPlan(&plan)
	option, unavailable := plan.Choose(cause.FixID(f.fix))
	f.source.addTo(ctx, t, &plan, option, f.note)
	result.Plan = &plan
	result.Chosen = option.ID
	// Under -o json, a person who is asked to confirm still has to see the plan.
	if isText(f.Command) {
		report.New(f.OutOrStdout()).Plan(plan, option)
	} else if f.apply && !f.yes {
		report.New(f.ErrOrStderr()).Plan(plan, option)
	}
	if f.apply && len(option.Changes) > 0 {
		return f.applyOption(ctx, t, option, result)
	}
	alreadyPrinted := func(*report.Printer) {}
	if err := writeBasic(f.Command, result, alreadyPrinted); err != nil {
		return err
	}
	isRefused := f.apply || (f.fix != "" && unavailable != nil)
	refusal := fmt.Errorf("nothing was changed: %w", cmp.Or(unavailable, plan.WhyManual()))
	switch {
	case isRefused && first.Severity == cause.Error:
		return refusal
	case isRefused: // A warning changes no exit status.
		f.note(refusal.Error())
	case len(option.Changes) > 0:
		f.note("nothing was changed; add " + applyFlags() + " to carry this out")
	default:
		f.noteRiskyOption(plan)
	}
	return statusOf(verdict)
}

func (f *fixCommand) whyNoPlan(verdict cause.Verdict) string {
	switch {
	case len(verdict.Causes) == 0:
		return "no cause is found"
	case f.fix == "":
		return "no error is found, and no warning has an automatic fix"
	}
	return "no error is found, and no warning has the fix " + f.fix
}

// noteRiskyOption says how to see the diff of the best fix that is not chosen without its id.
func (f *fixCommand) noteRiskyOption(plan remedy.Plan) {
	for _, option := range plan.Options {
		if option.WaitsForID() {
			f.note("nothing was changed; add --fix " + string(option.ID) + " to see the diff of that fix")
			return
		}
	}
}

// diagnoseForFix also looks at the Secrets that the first cause refers to, which a diagnosis does not read.
// It returns the cause to fix, if there is one, with all its fixes, so that a plan can say why it refuses one.
func (t target) diagnoseForFix(ctx context.Context, id cause.FixID) (cause.Verdict, cause.Cause, error) {
	s, err := t.read(ctx)
	if err != nil {
		return cause.Verdict{}, cause.Cause{}, err
	}
	verdict := diagnose.Run(s)
	first, _ := remedy.CauseToFix(verdict, id)
	if first.Severity == cause.Error {
		first = remedy.RefineCause(ctx, t.Client, first)
		verdict.Causes[0] = first
		verdict.Summary = first.Summary
	}
	remedy.Vet(ctx, s, verdict.Causes)
	t.flags.addTo(&verdict)
	return verdict, first, nil
}

func (f *fixCommand) readCloudConfig() (err error) {
	if f.cloudConfig == "" {
		return nil
	}
	f.inputs.CloudConfig, err = readFile(f.cloudConfig, maxCloudConfig)
	if err != nil {
		return fmt.Errorf("--cloud-config: %w", err)
	}
	return nil
}

func (f *fixCommand) readManifests(ctx context.Context) error {
	if len(f.manifests) == 0 {
		return nil
	}
	if slices.Contains(f.manifests, "-") && f.apply && !f.yes {
		return errors.New("--manifests - takes standard input, where --apply would ask; add --yes, or name a file")
	}
	objects, err := manifest.Read(ctx, manifest.Source{Paths: f.manifests, Stdin: f.InOrStdin(), RefusesCharts: true})
	if err != nil {
		return fmt.Errorf("--manifests: %w", err)
	}
	f.inputs.Manifests = check.ForInstall(objects)
	return nil
}

func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	switch {
	case err != nil:
		return nil, err
	case len(content) == 0:
		return nil, fmt.Errorf("%s is empty", path)
	case int64(len(content)) > limit:
		return nil, fmt.Errorf("%s is larger than %d MiB, so it cannot be the right file", path, limit>>20)
	}
	return content, nil
}
