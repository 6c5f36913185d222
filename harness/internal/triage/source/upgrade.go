package source

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
)

// plainText is a value in which --set-string gives no character a meaning.
var plainText = regexp.MustCompile(`^[\w./:@+-]+$`)

// instructHelm gives a command only if that changes nothing but the fix.
func (a *adviser) instructHelm(differences chartvalues.Differences, drifted drift) {
	if strings.HasPrefix(a.record.latestStatus, "pending") {
		a.note("The release is %s. Helm refuses an upgrade until that has ended, or has been rolled back.", a.record.latestStatus)
	}
	if a.owner.helmChartsAreHidden {
		a.note("repro may not list HelmCharts. If one has installed this release, change that instead, or it may revert an upgrade.")
	}
	effects := differences.Effects()
	needsEditor := slices.ContainsFunc(a.advice.Settings, func(s chartvalues.Setting) bool { return s.Action == chartvalues.Edit })
	a.advice.Instruction = "Make this change in your values, and upgrade the release in the way that it was installed."
	switch {
	case len(effects) > 0:
		a.note("There is no command, because a plain upgrade may %s. %s", strings.Join(effects, ", and "), differsFromRender)
	case len(drifted.fields) > 0:
		a.note("There is no command, because it would revert what has changed in the cluster since the last upgrade.")
	case needsEditor:
	case a.mayLoseOldDefaults():
		a.note("There is no command, because the release may still have the defaults of version %s, which an upgrade would replace. "+
			"To check that, give the chart with --chart.", a.record.versionOfDefaults())
	default:
		a.instructCommand(differences.Uncompared)
	}
}

// mayLoseOldDefaults is never true with --chart, whose own defaults have been compared with the release.
func (a *adviser) mayLoseOldDefaults() bool {
	return a.Chart == "" && !a.canReuseValues() && a.record.versionOfDefaults() != a.record.chartVersion()
}

// canReuseValues allows for Helm, which with --reuse-values replaces a whole list, and ignores a null for a key of the user's.
func (a *adviser) canReuseValues() bool {
	needsOldValues := func(s chartvalues.Setting) bool { return !s.IsOverlay() || s.Value == nil }
	return a.record.isReused && !slices.ContainsFunc(a.advice.Settings, needsOldValues)
}

func (a *adviser) instructCommand(uncompared []string) {
	a.advice.Command = a.upgradeCommand()
	a.advice.Instruction = "Upgrade the release, and make the same change wherever you keep its values."
	if a.Chart == "" {
		a.advice.Instruction += " First set CHART to the chart's REPOSITORY/NAME, which Helm does not record, " +
			"or to a folder or an archive with version " + a.record.chartVersion() + "."
	}
	if len(uncompared) > 0 {
		a.note("If a post-renderer has changed a subchart's %s, the command reverts that. To check it, give the chart with --chart.",
			lists.Join(uncompared, "or"))
	}
}

// upgradeCommand keeps the release's other values, and neither shows them nor puts them in a file or in an argument.
func (a *adviser) upgradeCommand() string {
	chart := `"${CHART:?}"`
	if a.Chart != "" {
		chart = shellescape.Quote(a.Chart)
	}
	upgrade := a.helm("upgrade", chart, "--version", shellescape.Quote(a.record.chartVersion()))
	// Helm 3 lacks the flag, and sees no conflicts.
	if a.record.usesServerSideApply() && !strings.HasPrefix(a.helmVersion, "v3.") {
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
	if a.canReuseValues() {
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
