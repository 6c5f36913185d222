package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
)

// loadChart returns the chart as it is installed. It may put the chart's files into folder, but never values.
func (a *adviser) loadChart(ctx context.Context, folder string) (chartvalues.Chart, error) {
	if !a.owner.keepsRecord() || len(a.ValuesFiles) > 0 {
		return a.loadGivenChart(ctx, folder)
	}
	found, err := readRecord(ctx, a.client, a.owner, a.changes)
	if err != nil {
		return chartvalues.Chart{}, fmt.Errorf("%w; without it, give --chart and --values", err)
	}
	a.record = found
	a.advice.Chart = found.chartName() + " " + found.chartVersion()
	chart := chartvalues.Chart{
		Path:        folder,
		Release:     a.owner.release,
		Namespace:   a.owner.namespace,
		KubeVersion: a.KubeVersion,
		Values:      found.Config,
		Installed:   found.manifest,
	}
	if a.Chart == "" {
		chart.Defaults = found.Chart.Values
		chart.MissingSubcharts = found.subcharts()
		return chart, chartvalues.WriteChart(folder, found.chartFiles())
	}
	chart.Path, err = a.locateChart(ctx, found.chartVersion(), folder)
	if err != nil {
		return chart, err
	}
	return chart, a.checkIsReleasesChart(chart.Path)
}

func (a *adviser) locateChart(ctx context.Context, version, folder string) (string, error) {
	if a.isLocalChart() {
		return a.Chart, nil
	}
	path, err := chartvalues.Pull(ctx, a.Chart, version, folder)
	if err != nil {
		return "", fmt.Errorf("--chart %s is no file or folder, and %w", a.Chart, err)
	}
	return path, nil
}

func (a *adviser) isLocalChart() bool {
	_, err := os.Stat(a.Chart)
	return !errors.Is(err, fs.ErrNotExist)
}

func (a *adviser) checkIsReleasesChart(path string) error {
	given, err := chartvalues.ReadMetadata(path)
	if err != nil {
		return err
	}
	// Flux adds a commit or a digest to the version.
	givenVersion, _, _ := strings.Cut(given.Version, "+")
	installedVersion, _, _ := strings.Cut(a.record.chartVersion(), "+")
	if given.Name != a.record.chartName() || givenVersion != installedVersion {
		return fmt.Errorf("--chart is %s %s, and the release has %s", given.Name, given.Version, a.advice.Chart)
	}
	return nil
}

// loadGivenChart takes the user's word for the chart and its values, provided that they render what the cluster has.
func (a *adviser) loadGivenChart(ctx context.Context, folder string) (chartvalues.Chart, error) {
	labels := a.changes[0].Before.GetLabels()
	chart := chartvalues.Chart{
		Release:     cmp.Or(a.owner.release, labels["app.kubernetes.io/instance"], labels["release"], a.owner.Name),
		Namespace:   a.owner.namespace,
		KubeVersion: a.KubeVersion,
	}
	var err error
	if chart.Path, err = a.locateChart(ctx, "", folder); err != nil {
		return chart, err
	}
	given, err := chartvalues.ReadMetadata(chart.Path)
	if err != nil {
		return chart, err
	}
	a.advice.Chart = given.Name + " " + given.Version
	if chart.Values, err = chartvalues.ReadValues(ctx, a.ValuesFiles, nil, nil); err != nil {
		return chart, fmt.Errorf("--values: %w", err)
	}
	for _, change := range a.changes {
		drifted, err := chart.Drift(ctx, change.unfixed())
		if err != nil {
			return chart, err
		}
		if len(drifted) > 0 {
			return chart, fmt.Errorf("--chart and --values render %s otherwise than the cluster has it, so they prove nothing",
				chartvalues.Summarize(drifted))
		}
	}
	return chart, nil
}
