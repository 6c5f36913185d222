package scenario

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"k8s.io/apimachinery/pkg/util/validation"
	cloudproviderapi "k8s.io/cloud-provider/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/podrange"
)

var (
	workloadKinds = []string{object.Deployment, object.DaemonSet, object.StatefulSet, object.Job, object.Pod}
	awaitedKinds  = append([]string{object.Service}, workloadKinds...)
	providerName  = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
)

// validator checks what the types cannot say, and reads the files that the scenario names.
type validator struct {
	*document
	scenario *Scenario
	folder   fs.FS
	// onDisk is the folder's absolute path. It is empty for a scenario that is built in or derived.
	onDisk string
	// overlay is the zero value, unless the scenario is the one that --real runs.
	overlay overlay
}

func (v validator) validate() {
	s := v.scenario
	if s.FollowsReport && s.Source == "" {
		v.addProblem("followsReport", "give the report's link as source")
	}
	for i, node := range s.Cluster.Nodes {
		v.node(fmt.Sprintf("cluster.nodes[%d]", i), node, i == 0)
	}
	if !providerName.MatchString(s.Cloud.Provider) {
		v.addProblem("cloud.provider", "%q has to be lower-case letters and digits, as it starts each providerID", s.Cloud.Provider)
	}
	if s.Cloud.Network != "" && s.Cloud.API != "hetzner" {
		v.addProblem("cloud.network", "only a cloud with 'api: hetzner' has a network")
	}
	for i, fault := range s.Cloud.Faults {
		v.cloudFault(fmt.Sprintf("cloud.faults[%d]", i), fault)
	}
	v.images()
	v.steps("install", s.Install)
	if s.Installer != nil {
		v.notBlank("installer.prints", s.Installer.Prints)
		if s.Installer.Awaits.Kind != "" {
			v.kind("installer.awaits", s.Installer.Awaits, awaitedKinds)
		}
	}
	for i, fault := range s.Faults {
		v.fault(fmt.Sprintf("faults[%d]", i), fault)
	}
	v.recovery("recovery", s.Recovery)
}

func (v validator) recovery(at string, recovery Recovery) {
	v.kind(at+".controller", recovery.Controller, workloadKinds)
	v.checks(at+".checks", recovery.Checks)
	for i, paired := range recovery.Paired {
		v.kind(fmt.Sprintf("%s.paired[%d]", at, i), paired, workloadKinds)
	}
	if recovery.ProviderID != nil && v.scenario.Cloud.API != "" {
		v.addProblem(at+".providerID", "with cloud.api, each node has to get the very providerID that the cloud holds; leave this out")
	}
}

func (v validator) node(at string, node Node, first bool) {
	if first != (node.Role == ControlPlane) {
		v.addProblem(at+".role", "the first node is the control plane, and the others are workers")
	}
	for _, key := range slices.Sorted(maps.Keys(node.Labels)) {
		v.keyAndValue(at+".labels."+key, key, node.Labels[key])
	}
	for i, taint := range node.Taints {
		at := fmt.Sprintf("%s.taints[%d]", at, i)
		v.keyAndValue(at, taint.Key, taint.Value)
		if taint.Key == cloudproviderapi.TaintExternalCloudProvider {
			v.addProblem(at, "the kubelet sets this taint itself; leave it out")
		}
	}
	for _, target := range slices.Sorted(maps.Keys(node.Files)) {
		if !path.IsAbs(target) {
			v.addProblem(at+".files."+target, "a path on the node starts with /")
		}
		v.read(at+".files."+target, node.Files[target])
	}
}

func (v validator) keyAndValue(at, key, value string) {
	for _, problem := range append(validation.IsQualifiedName(key), validation.IsValidLabelValue(value)...) {
		v.addProblem(at, "%s", problem)
	}
}

func (v validator) cloudFault(at string, fault CloudFault) {
	if fault.Node != "" {
		v.nodeName(at+".node", fault.Node)
	}
	refusesCall := slices.Contains([]CloudFaultKind{PermissionDenied, Throttled, OtherError}, fault.Kind)
	switch {
	case fault.Kind == OtherError && strings.TrimSpace(fault.Message) == "":
		v.addProblem(at, "give the error's message")
	case fault.Node != "" && (fault.Kind == Unreachable || fault.Kind == RefusedCredentials):
		v.addProblem(at+".node", "%s strikes the whole cloud, so it has no node", fault.Kind)
	case fault.Kind == NoClusterTag && v.scenario.Cloud.API != "aws":
		v.addProblem(at+".kind", "%s needs cloud.api: aws, since no other controller reads the tag", fault.Kind)
	case fault.Kind == TwoInstances && v.scenario.Cloud.API == "harvester":
		v.addProblem(at+".kind", "%s cannot happen with cloud.api: harvester, where a name is unique in its namespace", fault.Kind)
	case !refusesCall && fault.Message != "":
		v.addProblem(at+".message", "%s refuses no call, so it has no message", fault.Kind)
	}
}

func (v validator) nodeName(at, name string) {
	names := v.scenario.Cluster.NodeNames()
	if !slices.Contains(names, name) {
		v.addProblem(at, "there is no %s; the cluster has %s", name, strings.Join(names, ", "))
	}
}

// The registry ignores hosts, so two names that differ only there would be one image.
func (v validator) images() {
	served := map[string]string{}
	for i, image := range v.scenario.Images {
		at := fmt.Sprintf("images[%d]", i)
		v.imageSource(at, &v.scenario.Images[i])
		if _, err := name.NewTag(image.Name); err != nil {
			v.addProblem(at+".name", "%q is not an image with a tag: %v", image.Name, err)
			continue
		}
		key := image.Path()
		if earlier, taken := served[key]; taken {
			v.addProblem(at+".name", "%s is served already, as %s", key, earlier)
		}
		served[key] = image.Name
		if len(image.FeatureGates) > 0 && image.Program != "ccm" {
			v.addProblem(at+".featureGates", "only the ccm program has feature gates")
		}
		if len(image.Rejects) > 0 && !image.Lenient {
			v.addProblem(at+".rejects", "only a lenient image needs to be told what to reject")
		}
	}
}

func (v validator) fault(at string, fault Fault) {
	if !slices.Contains(diagnose.IDs(), fault.Cause) {
		v.addProblem(at+".cause", "unknown cause %q; %s", fault.Cause, suggest.Hint(fault.Cause, diagnose.IDs()))
	}
	if err := remedy.CheckFixID(fault.Fix); err != nil {
		v.addProblem(at+".fix", "%v", err)
	}
	if len(fault.Symptom) == 0 {
		v.addProblem(at+".symptom", "give at least one check that shows the failure")
	}
	if fault.Wait.For.Kind != "" {
		v.kind(at+".wait.for", fault.Wait.For, awaitedKinds)
	}
	v.checks(at+".symptom", fault.Symptom)
	v.steps(at+".manual", fault.Manual)
	v.steps(at+".repair", fault.Repair)
	servesPlan := len(fault.Manual) > 0 || fault.Fix != "" || fault.Inputs != Inputs{}
	if len(fault.Repair) > 0 && servesPlan {
		v.addProblem(at+".repair", "it runs in place of repro's plan, so manual, fix and inputs would be ignored; leave those out")
	}
	if fault.Inputs.CloudConfig != "" {
		v.read(at+".inputs.cloudConfig", fault.Inputs.CloudConfig)
	}
	if _, err := podrange.Parse(fault.Inputs.ClusterCIDR); err != nil && fault.Inputs.ClusterCIDR != "" {
		v.addProblem(at+".inputs.clusterCIDR", "%s", err)
	}
	if fault.Inputs.Manifests != "" {
		v.readManifest(at+".inputs.manifests", fault.Inputs.Manifests)
	}
}

func (v validator) steps(at string, steps []Step) {
	for i, step := range steps {
		at := fmt.Sprintf("%s[%d]", at, i)
		v.exactlyOne(at, "apply, run, await and endCloudFault",
			step.Apply != "", step.Run != "", step.Await != nil, step.EndCloudFault != "")
		if step.Apply != "" {
			steps[i].Manifest = v.readManifest(at+".apply", step.Apply)
		}
		if step.Await != nil {
			v.oneCheck(at+".await", *step.Await)
		}
		isEnded := func(fault CloudFault) bool { return fault.Kind == step.EndCloudFault }
		if step.EndCloudFault != "" && !slices.ContainsFunc(v.scenario.Cloud.Faults, isEnded) {
			v.addProblem(at+".endCloudFault", "%s has none of the kind %q", v.asWritten("cloud.faults"), step.EndCloudFault)
		}
		if len(step.Nodes) > 0 && step.Run == "" {
			v.addProblem(at+".nodes", "only a run step has nodes")
		}
		for _, node := range step.Nodes {
			v.nodeName(at+".nodes", node)
		}
	}
}

func (v validator) checks(at string, checks []Check) {
	for i, check := range checks {
		v.oneCheck(fmt.Sprintf("%s[%d]", at, i), check)
	}
}

func (v validator) oneCheck(at string, c Check) {
	v.exactlyOne(at, "taintedNodes, pendingPods, event, log, field, pod and cloud",
		c.TaintedNodes != nil, c.PendingPods != nil, c.Event != nil, c.Log != nil, c.Field != nil, c.Pod != nil, c.Cloud != nil)
	if c.PendingPods != nil && *c.PendingPods == 0 {
		v.addProblem(at+".pendingPods", "this is a least number, so 0 could never fail")
	}
	if c.Log != nil {
		v.kind(at+".log.of", c.Log.Of, workloadKinds)
		v.notBlank(at+".log.contains", c.Log.Contains)
	}
	if c.Pod != nil {
		v.kind(at+".pod.of", c.Pod.Of, workloadKinds)
	}
}

func (v validator) notBlank(at, text string) {
	if strings.TrimSpace(text) == "" {
		v.addProblem(at, "blank text is found anywhere, so this could never fail")
	}
}

func (v validator) kind(at string, ref Ref, kinds []string) {
	if !slices.Contains(kinds, ref.Kind) {
		v.addProblem(at, "cannot be a %s; %s", ref.Kind, suggest.Hint(ref.Kind, kinds))
	} else if ref.Namespace == "" {
		v.addProblem(at, "give the namespace too, as in '%s kube-system/%s'", ref.Kind, ref.Name)
	}
}

func (v validator) exactlyOne(at, fields string, set ...bool) {
	given := 0
	for _, isSet := range set {
		if isSet {
			given++
		}
	}
	if given != 1 {
		v.addProblem(at, "give exactly one of %s", fields)
	}
}

func (v validator) readManifest(at, file string) []byte {
	found := v.read(at, file)
	if !found {
		return nil
	}
	shownPath := filepath.Join(filepath.Dir(v.file), cmp.Or(v.overlay.files[path.Clean(file)], file))
	manifest, err := normaliseManifest(shownPath, v.scenario.Files[file], v.overlay.patches)
	if err != nil {
		v.problems = append(v.problems, err)
	}
	return manifest
}

// isInside reports whether a path stays in the scenario's folder, and adds a problem if it does not.
func (v validator) isInside(at, file string) bool {
	isValid := fs.ValidPath(path.Clean(file))
	if !isValid {
		v.addProblem(at, "%s is outside the scenario's folder; copy it in", file)
	}
	return isValid
}

// read adds a file to the scenario's Files, and reports whether it could.
func (v validator) read(at, file string) bool {
	source := file
	if replacement, isReplaced := v.overlay.files[path.Clean(file)]; isReplaced {
		at = "real.files." + file
		source = replacement
	}
	content, found := v.readFile(at, source)
	if found {
		v.scenario.Files[file] = content
	}
	return found
}

func (v validator) readFile(at, file string) (content []byte, found bool) {
	if !v.isInside(at, file) {
		return nil, false
	}
	content, err := fs.ReadFile(v.folder, path.Clean(file))
	if err != nil {
		v.addProblem(at, "cannot read %s in the scenario's folder: %v", file, err)
	}
	return content, err == nil
}
