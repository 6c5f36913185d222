package check_test

import (
	"io"
	"log"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/rewrite"
)

// draftFixed fixes a path in the working folder, and saves nothing.
func draftFixed(t *testing.T, path string, options check.Options) (*rewrite.Draft, check.Fixed) {
	t.Helper()
	draft, err := rewrite.Open(t.Context(), manifest.Source{Paths: []string{path}})
	must(t, err)
	result, err := check.Fix(t.Context(), draft, options)
	must(t, err)
	return draft, result
}

func fix(t *testing.T, path string, options check.Options) check.Fixed {
	t.Helper()
	draft, result := draftFixed(t, path, options)
	must(t, draft.Save())
	return result
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func enterFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

func wantFile(t *testing.T, name, want string) {
	t.Helper()
	got, err := os.ReadFile(name)
	must(t, err)
	if string(got) != want {
		t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
	}
}

// versions splits a file in which a line that starts with > is added, and one that starts with < is removed.
// Those marks stand before the line's own indentation.
func versions(marked string) (before, after string) {
	for line := range strings.Lines(marked) {
		switch line[0] {
		case '>':
			after += line[1:]
		case '<':
			before += line[1:]
		default:
			before += line
			after += line
		}
	}
	return before, after
}

// Each case is a folder, in which the test fixes the subfolder "app". Its file "result" has the status and what was left.
func TestFixChangesOnlyTheMarkedLines(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/fix.txtar")
	must(t, err)
	cases := map[string]map[string]string{}
	for _, file := range archive.Files {
		name, path, _ := strings.Cut(file.Name, "/")
		if cases[name] == nil {
			cases[name] = map[string]string{}
		}
		cases[name][path] = string(file.Data)
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			before, after := map[string]string{}, map[string]string{}
			for path, marked := range cases[name] {
				before[path], after[path] = versions(marked)
			}
			enterFiles(t, before)
			options := named("kubeadm")
			options.Strict = strings.HasPrefix(name, "strict")
			must(t, options.Library.Set("v0.34"))

			result := fix(t, "app", options)
			got := string(result.Status) + "\n"
			for _, left := range result.Unfixed {
				got += string(left.ID) + ": " + left.Reason + "\n"
			}
			wantFile(t, "result", got)
			if again := fix(t, "app", options); len(again.Files) > 0 || again.Status != result.Status {
				t.Errorf("a second run is %s, and changes %v", again.Status, again.Files)
			}
			for path, want := range after {
				wantFile(t, path, want)
			}
		})
	}
}

func TestFixPutsATagWhereTheKustomizationTakesItFrom(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	repository := strings.TrimPrefix(server.URL, "http://") + "/acme/controller"
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: "amd64"})
	must(t, err)
	must(t, crane.Push(image, repository+":v1.2.3", crane.WithContext(t.Context())))
	options := named("kubeadm")
	options.CheckImages = true

	kustomization := "resources: [ccm.yaml]\nimages:\n- name: example/controller\n  newName: " + repository + "\n"
	base := ccm(anywhere, "image: 'example/controller:release-v1.2'")
	withListedTag := strings.NewReplacer("release-v1.2", "v1.2.3").Replace

	enterFiles(t, map[string]string{"kustomization.yaml": kustomization, "ccm.yaml": base})
	fix(t, ".", options)
	wantFile(t, "kustomization.yaml", kustomization)
	wantFile(t, "ccm.yaml", withListedTag(base))

	kustomization += "  newTag: release-v1.2\n"
	enterFiles(t, map[string]string{"kustomization.yaml": kustomization, "ccm.yaml": base})
	fix(t, ".", options)
	wantFile(t, "kustomization.yaml", withListedTag(kustomization))
	wantFile(t, "ccm.yaml", base)
}

const needsNodeController = `apiVersion: apps/v1
kind: DaemonSet
metadata: {name: acme-ccm} # é
spec:
  template:
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      containers:
      - name: main
        image: example/controller:v1
        args:
        - --cloud-provider=acme
        - --api-token=hunter2-is-secret
<        - --controllers=service
>        - --controllers=service,cloud-node
`

func TestFixKeepsTheEncoding(t *testing.T) {
	asUTF16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			must(t, err)
			return encoded
		}
	}
	before, after := versions(needsNodeController)
	withMark := func(text string) string { return "\ufeff" + text }
	for _, encode := range []func(string) string{withMark, asUTF16(unicode.LittleEndian), asUTF16(unicode.BigEndian)} {
		enterFiles(t, map[string]string{"ccm.yaml": encode(before)})
		fix(t, "ccm.yaml", named("kubeadm"))
		wantFile(t, "ccm.yaml", encode(after))
	}
}

func TestFixKeepsACredentialInTheFileAndOutOfTheDiff(t *testing.T) {
	const secret = "---\nstringData: {zone: orchard-4711}\napiVersion: v1\nkind: Secret\nmetadata: {name: cloud}\n"
	before, after := versions(needsNodeController + secret)
	enterFiles(t, map[string]string{"ccm.yaml": before})
	diff := fix(t, "ccm.yaml", named("kubeadm")).Files[0].Diff
	wantFile(t, "ccm.yaml", after)
	showsChange := strings.Contains(diff, "+        - --controllers=service,cloud-node\n")
	if strings.Contains(diff, "hunter2") || strings.Contains(diff, "orchard") || !showsChange {
		t.Errorf("the diff is\n%s", diff)
	}
}

func TestFixKeepsALinkAndAMode(t *testing.T) {
	before, after := versions(needsNodeController)
	enterFiles(t, map[string]string{"real/ccm.yaml": before})
	must(t, os.Chmod("real/ccm.yaml", 0o751))
	must(t, os.Symlink("real/ccm.yaml", "link.yaml"))
	fix(t, "link.yaml", named("kubeadm"))
	wantFile(t, "real/ccm.yaml", after)
	_, err := os.Readlink("link.yaml")
	must(t, err)
	info, err := os.Stat("real/ccm.yaml")
	must(t, err)
	if info.Mode() != 0o751 {
		t.Errorf("the mode is %s", info.Mode())
	}
}

func TestFixWritesAReadOnlyFileOnlyForRoot(t *testing.T) {
	before, after := versions(needsNodeController)
	enterFiles(t, map[string]string{"ccm.yaml": before})
	must(t, os.Chmod("ccm.yaml", 0o444))
	result := fix(t, "ccm.yaml", named("kubeadm"))
	info, err := os.Stat("ccm.yaml")
	must(t, err)
	if info.Mode() != 0o444 {
		t.Errorf("the mode is %s", info.Mode())
	}
	if os.Geteuid() == 0 {
		wantFile(t, "ccm.yaml", after)
		return
	}
	wantFile(t, "ccm.yaml", before)
	if len(result.Unfixed) != 1 || !strings.Contains(result.Unfixed[0].Reason, "read-only") {
		t.Errorf("it left %v", result.Unfixed)
	}
}

func TestFixWritesNoFileIfOneHasChanged(t *testing.T) {
	first, _ := versions(needsNodeController)
	second := strings.ReplaceAll(first, "acme", "other")
	enterFiles(t, map[string]string{"a.yaml": first, "b.yaml": second})
	draft, result := draftFixed(t, ".", named("kubeadm"))
	if len(result.Files) == 0 {
		t.Fatal("nothing was to be written")
	}
	changed := result.Files[len(result.Files)-1].File
	must(t, os.WriteFile(changed, []byte("# mine\n"), 0o600))

	if err := draft.Save(); err == nil || !strings.Contains(err.Error(), changed+" has changed") {
		t.Errorf("got the error %v", err)
	}
	want := map[string]string{"a.yaml": first, "b.yaml": second}
	want[changed] = "# mine\n"
	entries, err := os.ReadDir(".")
	must(t, err)
	for _, entry := range entries {
		wantFile(t, entry.Name(), want[entry.Name()])
	}
}

func wantLeft(t *testing.T, result check.Fixed, reason string) {
	t.Helper()
	if len(result.Files) > 0 || len(result.Unfixed) != 1 || !strings.Contains(result.Unfixed[0].Reason, reason) {
		t.Errorf("it changed %v, and left %v", result.Files, result.Unfixed)
	}
}

func TestFixLeavesANodeControllerThatIsTurnedOffByName(t *testing.T) {
	before, _ := versions(needsNodeController)
	for _, controllers := range []string{"=*,-cloud-node", "=-cloud-node-controller,*"} {
		enterFiles(t, map[string]string{"ccm.yaml": strings.Replace(before, "=service", controllers, 1)})
		wantLeft(t, fix(t, "ccm.yaml", named("kubeadm")), "node manager")
	}
}

func TestFixLeavesASelectorThatItCanOnlyHalfMend(t *testing.T) {
	enterFiles(t, map[string]string{"ccm.yaml": ccm(anywhere+", nodeSelector: {node-role.kubernetes.io/master: '', pool: infra}", "")})
	result := fix(t, "ccm.yaml", named("kubeadm"))
	wantLeft(t, result, "would not remove the error")
	if len(result.Repairs) > 0 {
		t.Errorf("it claims %v", result.Repairs)
	}
}

func TestFixSaysWhyItLeavesAFixWithARisk(t *testing.T) {
	for reason, text := range map[string]string{
		"starts replicas": strings.Replace(ccm(anywhere, ""), "spec: {template", "spec: {replicas: 0, template", 1),
		"widens":          ccm(anywhere+", serviceAccountName: acme", "args: [--secure-port=0]") + allowed(nodeRules, lesserRules),
	} {
		enterFiles(t, map[string]string{"ccm.yaml": text})
		wantLeft(t, fix(t, "ccm.yaml", named("kubeadm")), reason)
	}
}

func TestFixFollowsNoLinkOutOfAFolder(t *testing.T) {
	before, _ := versions(needsNodeController)
	for _, target := range []string{"../shared/ccm.yaml", "../shared"} {
		enterFiles(t, map[string]string{"app/README": "", "shared/ccm.yaml": before, "shared/kustomization.yaml": "resources: [ccm.yaml]"})
		must(t, os.Symlink(target, filepath.Join("app", filepath.Base(target))))
		wantLeft(t, fix(t, "app", named("kubeadm")), "a link leads to it")
		wantFile(t, "shared/ccm.yaml", before)
	}
}

func TestFixLeavesAFileThatSOPSHasSealed(t *testing.T) {
	before, _ := versions(needsNodeController + "sops:\n  mac: ENC[AES256_GCM,data:AAAA,type:str]\n")
	enterFiles(t, map[string]string{"ccm.yaml": before})
	wantLeft(t, fix(t, "ccm.yaml", named("kubeadm")), "SOPS")
}

func TestFixShowsNoCredentialThatYAMLSpellsInItsOwnWay(t *testing.T) {
	for _, neighbour := range []string{
		"        env:\n        - name: API_TOKEN\n          value: |\n            orchard one\n            two\n",
		"        env:\n        - name: PASSWORD\n          value: 'orchard''s'\n",
		"---\nstringData: {phrase: orchard}\napiVersion: v1\nkind: Secret\nmetadata: {name: cloud}\n",
	} {
		before, _ := versions(needsNodeController + neighbour)
		enterFiles(t, map[string]string{"ccm.yaml": strings.Replace(before, "        - --api-token=hunter2-is-secret\n", "", 1)})
		diff := fix(t, "ccm.yaml", named("kubeadm")).Files[0].Diff
		_, afterChange, _ := strings.Cut(diff, "cloud-node\n")
		if afterChange != "" || !strings.Contains(diff, "@@ -14 +14 @@") {
			t.Errorf("the diff is\n%s", diff)
		}
	}
}

func TestFixGivesAnEmptySideOfAHunkItsStandardRange(t *testing.T) {
	const tolerations = "tolerations:\n      - {key: node-role.kubernetes.io/control-plane, operator: Exists}\n      - " + notReady
	_, sound := versions(needsNodeController)
	text := strings.Replace(sound, "tolerations: [{operator: Exists}]", tolerations, 1)
	enterFiles(t, map[string]string{"ccm.yaml": text + "        - --leader-elect-resource-lock=endpoints\n"})
	options := named("kubeadm")
	must(t, options.Library.Set("v0.34"))
	diff := fix(t, "ccm.yaml", options).Files[0].Diff
	if !strings.Contains(diff, "\n@@ -10,0 +11 @@\n+") || !strings.Contains(diff, "\n@@ -18 +18,0 @@\n-") {
		t.Errorf("the diff is\n%s", diff)
	}
}

func TestFixDoesNotSayThatItWroteARedactedPatch(t *testing.T) {
	before, _ := versions(needsNodeController)
	enterFiles(t, map[string]string{"ccm.yaml": before})
	if summary := fix(t, "ccm.yaml", named("kubeadm")).Repairs[0].Summary; strings.Contains(summary, "REDACTED") {
		t.Errorf("the summary is %q", summary)
	}
}
