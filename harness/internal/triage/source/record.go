package source

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

const deployed = "deployed"

var subchartSource = regexp.MustCompile(`(?m)^# Source: [^/]+/charts/([^/]+)/`)

// A record is what Helm keeps of one revision of a release.
type record struct {
	Revision int `json:"version"`
	Info     struct {
		Status string `json:"status"`
	} `json:"info"`
	Chart struct {
		Metadata  map[string]any `json:"metadata"`
		Templates []chartFile    `json:"templates"`
		Files     []chartFile    `json:"files"`
		Schema    []byte         `json:"schema"`
		// After an upgrade with --reuse-values, these have the user's values too.
		Values chartvalues.Values `json:"values"`
	} `json:"chart"`
	Config      chartvalues.Values `json:"config"`
	Manifest    string             `json:"manifest"`
	ApplyMethod string             `json:"apply_method"`

	manifest chartvalues.Manifest
	// earlier are the stored revisions before this one, the latest first.
	earlier []client.Object
	// isReused means that --reuse-values takes this revision's values.
	isReused bool
	// latestStatus is that of the release's last revision.
	latestStatus string
	inConfigMap  bool
}

type chartFile struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// readRecord returns the revision that the cluster's objects come from. That is the deployed one, unless a later one has
// failed after it changed them, as one does that waits for a broken controller.
func readRecord(ctx context.Context, c *kube.Client, owner Owner, changes []Change) (*record, error) {
	stored, err := listRevisions(ctx, c, owner)
	if err != nil {
		return nil, fmt.Errorf("the release's record cannot be read: %w", err)
	}
	if len(stored) == 0 {
		return nil, fmt.Errorf("the namespace %s has no record of the release %s", owner.namespace, owner.release)
	}
	revision := func(o client.Object) int {
		number, _ := strconv.Atoi(o.GetLabels()["version"]) // One without a number comes last.
		return number
	}
	slices.SortFunc(stored, func(a, b client.Object) int { return cmp.Compare(revision(b), revision(a)) })
	latest, err := decodeRecord(stored[0])
	if err != nil {
		return nil, err
	}
	inForce := slices.IndexFunc(stored, func(o client.Object) bool { return o.GetLabels()["status"] == deployed })
	latest.earlier = stored[1:]
	latest.latestStatus = latest.Info.Status
	latest.isReused = inForce <= 0
	if latest.isReused {
		return latest, nil
	}
	working, err := decodeRecord(stored[inForce])
	if err != nil {
		return nil, err
	}
	if latest.distanceTo(changes) < working.distanceTo(changes) {
		return latest, nil
	}
	working.earlier = stored[inForce+1:]
	working.latestStatus = latest.Info.Status
	working.isReused = true
	return working, nil
}

// listRevisions fails only if it finds nothing.
func listRevisions(ctx context.Context, c *kube.Client, owner Owner) ([]client.Object, error) {
	ofRelease := client.MatchingLabels{"owner": "helm", "name": owner.release}
	var firstErr error
	for _, namespace := range slices.Compact([]string{owner.namespace, cmp.Or(owner.fluxNamespace, owner.namespace)}) {
		var stored []client.Object
		var secrets corev1.SecretList
		firstErr = cmp.Or(firstErr, c.Objects.List(ctx, &secrets, client.InNamespace(namespace), ofRelease))
		for i := range secrets.Items {
			stored = append(stored, &secrets.Items[i])
		}
		if len(stored) > 0 {
			return stored, nil
		}
		var configMaps corev1.ConfigMapList
		firstErr = cmp.Or(firstErr, c.Objects.List(ctx, &configMaps, client.InNamespace(namespace), ofRelease))
		for i := range configMaps.Items {
			stored = append(stored, &configMaps.Items[i])
		}
		if len(stored) > 0 {
			return stored, nil
		}
	}
	return nil, firstErr
}

// decodeRecord does not pass a decoder's error on, which may quote the record.
func decodeRecord(stored client.Object) (*record, error) {
	unreadable := fmt.Errorf("the release's record %s is in no format that repro knows", stored.GetName())
	content, err := base64.StdEncoding.DecodeString(string(kube.Data(stored)["release"]))
	if err != nil {
		return nil, unreadable
	}
	var reader io.Reader = bytes.NewReader(content)
	if unzipped, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		reader = io.LimitReader(unzipped, limits.Check.Max(limits.FileSize))
	}
	var decoded record
	if json.NewDecoder(reader).Decode(&decoded) != nil || decoded.chartName() == "" {
		return nil, unreadable
	}
	if decoded.manifest, err = chartvalues.ParseManifest(decoded.Manifest); err != nil {
		return nil, unreadable
	}
	_, decoded.inConfigMap = stored.(*corev1.ConfigMap)
	return &decoded, nil
}

func textOf(fields map[string]any, name string) string {
	text, _ := fields[name].(string)
	return text
}

func (r *record) chartName() string    { return textOf(r.Chart.Metadata, "name") }
func (r *record) chartVersion() string { return textOf(r.Chart.Metadata, "version") }

// usesServerSideApply is true of a release that Helm 4 has installed.
func (r *record) usesServerSideApply() bool { return r.ApplyMethod == "ssa" }

// subcharts names those that the chart had. Helm records none of their files.
func (r *record) subcharts() []string {
	var names []string
	dependencies, _ := r.Chart.Metadata["dependencies"].([]any)
	for _, dependency := range dependencies {
		fields, _ := dependency.(map[string]any)
		names = append(names, cmp.Or(textOf(fields, "alias"), textOf(fields, "name")))
	}
	for _, match := range subchartSource.FindAllStringSubmatch(r.Manifest, -1) {
		names = append(names, match[1])
	}
	return names
}

// chartFiles returns a chart without subcharts and without values. Helm packs whatever lies in a chart's folder, which may be
// a file of the user's values, so other files than templates are left out unless a template reads files.
func (r *record) chartFiles() map[string][]byte {
	metadata := maps.Clone(r.Chart.Metadata)
	delete(metadata, "dependencies")
	files := map[string][]byte{}
	files["Chart.yaml"], _ = json.Marshal(metadata) // It came from JSON.
	if len(r.Chart.Schema) > 0 {
		files["values.schema.json"] = r.Chart.Schema
	}
	readsFiles := false
	for _, template := range r.Chart.Templates {
		files[template.Name] = template.Data
		readsFiles = readsFiles || bytes.Contains(template.Data, []byte(".Files"))
	}
	mayBeRead := func(file chartFile) bool {
		isOfSubcharts := strings.HasPrefix(file.Name, "requirements.") || strings.HasPrefix(file.Name, "charts/")
		return readsFiles && !isOfSubcharts
	}
	for _, file := range lists.Filter(r.Chart.Files, mayBeRead) {
		files[file.Name] = file.Data
	}
	return files
}

// distanceTo counts the fields in which the objects have left this revision.
func (r *record) distanceTo(changes []Change) int {
	distance := 0
	for _, change := range changes {
		drifted, err := r.manifest.Drift(change.unfixed())
		if err != nil { // It lacks the object.
			return math.MaxInt
		}
		distance += len(drifted)
	}
	return distance
}

// versionOfDefaults returns the version of the chart whose defaults the release may have.
// That is an older one if --reuse-values has carried them through a change of version.
func (r *record) versionOfDefaults() string {
	values := func(r *record) chartvalues.Chart {
		return chartvalues.Chart{Defaults: r.Chart.Values, Values: r.Config}
	}
	oldest := r
	for _, stored := range r.earlier {
		if stored.GetLabels()["status"] == "failed" {
			continue
		}
		previous, err := decodeRecord(stored)
		if err != nil || !values(oldest).HasValuesOf(values(previous)) {
			break
		}
		oldest = previous
	}
	return oldest.chartVersion()
}
