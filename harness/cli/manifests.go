package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profilefile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
)

// manifestFlags say how to read a user's manifests, and where they will go.
type manifestFlags struct {
	source     manifest.Source
	profile    string
	library    upstream.Version
	kubernetes build.Kubernetes
}

func (m *manifestFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&m.profile, "profile", profile.Default,
		"whose fresh nodes to place the manifests on: "+strings.Join(profile.Names(), ", ")+
			", or a file with a profile or with what 'kubectl get nodes -o yaml' prints")
	flags.StringArrayVar(&m.source.Values, "values", nil, "values file for a Helm chart")
	flags.StringArrayVar(&m.source.Set, "set", nil, "KEY=VALUE for a Helm chart")
	flags.StringVarP(&m.source.Namespace, "namespace", "n", "kube-system", "namespace of objects that name none")
	flags.Var(&m.library, "cloud-provider-version", "version of k8s.io/cloud-provider that the CCM is built on, such as v0.34")
}

func (m *manifestFlags) read(cmd *cobra.Command) ([]manifest.Object, profile.Profile, error) {
	chosen, err := m.prepare(cmd)
	if err != nil {
		return nil, chosen, err
	}
	objects, err := manifest.Read(cmd.Context(), m.source)
	return objects, chosen, err
}

// prepare completes the source, and loads the profile.
func (m *manifestFlags) prepare(cmd *cobra.Command) (profile.Profile, error) {
	m.source.Stdin = cmd.InOrStdin()
	m.source.KubeVersion = m.kubernetes.String()
	if m.profile == "-" && slices.Contains(m.source.Paths, "-") {
		return profile.Profile{}, errors.New("standard input cannot hold both the profile and the manifests: put one of them in a file")
	}
	chosen, err := profilefile.Load(cmd.Context(), m.profile, cmd.InOrStdin())
	if err != nil {
		return profile.Profile{}, fmt.Errorf("--profile: %w", err)
	}
	return chosen, nil
}
