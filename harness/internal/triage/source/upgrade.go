package source

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
)

// plainText is a value in which --set-string gives no character a meaning.
var plainText = regexp.MustCompile(`^[\w./:@+-]+$`)

func (a *adviser) instructHelm(ctx context.Context, unrendered chartvalues.Unrendered) error {
	helmVersion, err := chartvalues.HelmVersion(ctx)
	if err != nil {
		return err
	}
	if strings.HasPrefix(a.record.latestStatus, "pending") {
		a.note("The release is %s. Helm refuses an upgrade until that has ended, or has been rolled back.", a.record.latestStatus)
	}
	if a.owner.helmChartsAreHidden {
		a.note("repro may not list HelmCharts. If one has installed this release, change that instead, or it may revert an upgrade.")
	}
	if lost := unrendered.String(); lost != "" {
		a.advice.Instruction = "Make this change in your values, and upgrade the release in the way that it was installed."
		a.note("There is no command, because a plain upgrade may delete %s. "+
			"The release has that and a render of its chart does not, as when a post-renderer has added it.", lost)
		return nil
	}
	needsEditor := slices.ContainsFunc(a.advice.Settings, func(s chartvalues.Setting) bool { return s.Action == chartvalues.Edit })
	if needsEditor {
		a.advice.Instruction = "Make this change in your values, and upgrade the release with them."
		return nil
	}
	a.advice.Instruction = "Upgrade the release, and make the same change wherever you keep its values."
	if a.Chart == "" {
		a.advice.Instruction += " First set CHART to the chart's folder, archive or REPOSITORY/NAME, which Helm does not record."
	}
	// Helm 3 lacks the flag, and sees no conflicts.
	mayConflict := a.record.usesServerSideApply() && !strings.HasPrefix(helmVersion, "v3.")
	a.advice.Command = a.upgradeCommand(mayConflict)
	return nil
}

// upgradeCommand keeps the release's other values, and neither shows them nor puts them in a file or in an argument.
func (a *adviser) upgradeCommand(mayConflict bool) string {
	chart := `"${CHART:?}"`
	if a.Chart != "" {
		chart = shellescape.Quote(a.Chart)
	}
	upgrade := a.helm("upgrade", chart, "--version", shellescape.Quote(a.record.chartVersion()))
	if mayConflict {
		upgrade += " --force-conflicts"
	}
	var flags string
	var removed [][]any
	for _, setting := range a.advice.Settings {
		if setting.Action == chartvalues.Remove {
			removed = append(removed, setting.Path)
		} else {
			flags += " " + setFlag(setting)
		}
	}
	// With --reuse-values, Helm replaces a whole list, and ignores a null for a key that the user has supplied.
	needsOldValues := func(s chartvalues.Setting) bool { return !s.IsOverlay() || s.Value == nil }
	if a.record.isReused && !slices.ContainsFunc(a.advice.Settings, needsOldValues) {
		return upgrade + " --reuse-values" + flags
	}
	read := a.helm("get values", "--output", "json")
	if a.record.latestStatus != deployed {
		read += " --revision " + strconv.Itoa(a.record.Revision)
	}
	// No upgrade may follow a failure, which would leave it without values.
	steps := []string{"values=$(" + read + ")"}
	if len(removed) > 0 {
		paths, _ := json.Marshal(removed) // They are names and numbers.
		steps = append(steps, `values=$(printf %s "$values" | jq `+shellescape.Quote(fmt.Sprintf("delpaths(%s)", paths))+")")
	}
	steps = append(steps, `printf %s "$values" | `+upgrade+" --reset-values --values -"+flags)
	return "(" + strings.Join(steps, " &&\n ") + ")"
}

// helm writes a command for the release, of words that are already quoted.
func (a *adviser) helm(command string, words ...string) string {
	start := []string{"helm", command, shellescape.Quote(a.owner.release)}
	if a.record.inConfigMap {
		start = slices.Insert(start, 0, "HELM_DRIVER=configmap")
	}
	namespace := []string{"--namespace", shellescape.Quote(a.owner.namespace)}
	return strings.Join(slices.Concat(start, words, namespace, a.HelmFlags), " ")
}

func setFlag(setting chartvalues.Setting) string {
	if text, isText := setting.Value.(string); isText && plainText.MatchString(text) {
		return "--set-string " + shellescape.Quote(setting.Key()+"="+text)
	}
	return "--set-json " + shellescape.Quote(setting.Key()+"="+setting.JSON())
}
