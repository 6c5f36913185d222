package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/version"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

// helmFlagNames are helm's names for kubectl's connection flags. It has none for the others.
var helmFlagNames = map[string]string{
	"--kubeconfig":               "--kubeconfig",
	"--context":                  "--kube-context",
	"--server":                   "--kube-apiserver",
	"--token":                    "--kube-token",
	"--as":                       "--kube-as-user",
	"--as-group":                 "--kube-as-group",
	"--certificate-authority":    "--kube-ca-file",
	"--tls-server-name":          "--kube-tls-server-name",
	"--insecure-skip-tls-verify": "--kube-insecure-skip-tls-verify",
}

// sourceFlags name what an object comes from, where the cluster does not record it.
type sourceFlags struct {
	chart  string
	values []string
}

func (s *sourceFlags) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.chart, "chart", "", "the Helm chart that installed the workload, as a folder, an archive or a reference")
	flags.StringArrayVar(&s.values, "values", nil, "file with the values of --chart, where no Helm release records them")
}

func (s *sourceFlags) check() error {
	if len(s.values) > 0 && s.chart == "" {
		return errors.New("--values needs --chart")
	}
	for _, file := range s.values {
		if _, err := os.Stat(file); err != nil {
			return fmt.Errorf("--values: %w", err)
		}
	}
	return nil
}

// addTo adds to a plan how the chosen fix is made at the source.
func (s *sourceFlags) addTo(ctx context.Context, t target, plan *remedy.Plan, chosen remedy.Option, progress func(string)) {
	isOwned := func(change remedy.Change) bool { return plan.Owner != "" || change.Owner != "" }
	if !slices.ContainsFunc(chosen.Changes, isOwned) {
		return
	}
	helmFlags, lacking := t.flags.forHelm()
	inputs := source.Inputs{Chart: s.chart, ValuesFiles: s.values, HelmFlags: helmFlags, KubectlFlags: t.flags.kubectl}
	inputs.KubeVersion = t.kubeVersion(ctx)
	inputs.Progress = progress
	plan.AddSource(ctx, t.Client, chosen, inputs)
	if plan.Source != nil && plan.Source.Command != "" && len(lacking) > 0 {
		note := "helm has no flag like " + lists.Join(lacking, "or") + ", so see to it that the command reaches the same cluster."
		plan.Source.Notes = append(plan.Source.Notes, note)
	}
}

// forHelm returns the connection flags as helm spells them, and the names of those that it lacks.
func (r repeatedFlags) forHelm() (words, lacking []string) {
	for _, word := range r.kubectl {
		name, value, _ := strings.Cut(word, "=")
		if helmName, has := helmFlagNames[name]; has {
			words = append(words, helmName+"="+value)
		} else {
			lacking = append(lacking, name)
		}
	}
	return words, slices.Compact(lacking)
}

// kubeVersion is empty if the API server does not tell, which leaves it to helm.
func (t target) kubeVersion(ctx context.Context) string {
	answer, err := t.Typed.Discovery().RESTClient().Get().AbsPath("/version").DoRaw(ctx)
	var info version.Info
	if err != nil || json.Unmarshal(answer, &info) != nil {
		return ""
	}
	return info.GitVersion
}
