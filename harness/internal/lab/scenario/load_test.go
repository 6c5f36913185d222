package scenario_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

const sound = `apiVersion: ccm-repro/v1
summary: It hangs.
cloud: {provider: zork, token: t}
install:
  - apply: ccm.yaml
faults:
  - cause: unknown-flag
    symptom:
      - taintedNodes: 1
recovery:
  summary: It works.
  controller: Deployment kube-system/ccm
`

const manifest = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: ccm}\n"

func open(t *testing.T, scenarioFile, manifestFile string) (*scenario.Scenario, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	err := errors.Join(
		os.Mkdir("mine", 0o700),
		os.WriteFile("outside.yaml", []byte(manifest), 0o600),
		os.Symlink("../outside.yaml", "mine/link.yaml"),
		os.WriteFile("mine/scenario.yaml", []byte(scenarioFile), 0o600),
		os.WriteFile("mine/ccm.yaml", []byte(manifestFile), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	return scenario.Open("./mine")
}

func TestAFolderLoadsHoweverItWasSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"plain": strings.Clone,
		"CRLF":  func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"marks": func(text string) string { return "---\n# Nothing.\n---\n" + text + "---\n" },
		"UTF-16": func(text string) string {
			encoded, _ := textunicode.UTF16(textunicode.LittleEndian, textunicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	} {
		s, err := open(t, save(sound), save(manifest))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := fmt.Sprintln(s.Name, s.Causes(), s.Cluster.NodeNames(), s.Recovery.Controller, string(s.Install[0].Manifest))
		if want := "mine [unknown-flag] [node-1] Deployment kube-system/ccm ---\n" + manifest + "\n"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNoBuiltInScenarioBringsItsOwnRepair(t *testing.T) {
	all, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range all {
		for _, fault := range s.Faults {
			if len(fault.Repair) > 0 {
				t.Errorf("%s has to test the fix that follows from %s", s.Name, fault.Cause)
			}
		}
	}
}

func TestAMistakeIsNamedWithFileAndLine(t *testing.T) {
	const cloudTaint = "{key: node.cloudprovider.kubernetes.io/uninitialized, effect: NoSchedule}"
	for _, test := range []struct{ from, to, want string }{
		{"summary: It hangs", "summmary: It hangs", ":2: summmary: unknown field; did you mean summary?"},
		{"taintedNodes: 1", "taintedNodes: one", `:9: faults[0].symptom[0].taintedNodes: want a whole number, 0 or more, found "one"`},
		{"taintedNodes: 1", "taintedNodes: -1", ":9: faults[0].symptom[0].taintedNodes: want a whole number"},
		{"taintedNodes: 1", "{taintedNodes: 1, pendingPods: 2}", ":9: faults[0].symptom[0]: give exactly one of"},
		{"    symptom:", "    repair: [{run: a}]\n    manual: [{run: b}]\n    symptom:", ":8: faults[0].repair: it runs in place of"},
		{"    symptom:", "    repair: [{apply: absent.yaml}]\n    symptom:", ":8: faults[0].repair[0].apply: cannot read"},
		{"It works.", "It works.\n  paired: [Node node-1]", ":12: recovery.paired[0]: cannot be a Node"},
		{"It works.", "It works.\n  providerID: '('", ":12: recovery.providerID: "},
		{"taintedNodes: 1", "pendingPods: 0", ":9: faults[0].symptom[0].pendingPods: this is a least number"},
		{"taintedNodes: 1", `cloud: {path: "{.a}", matches: "("}`, ":9: faults[0].symptom[0].cloud.matches: error parsing regexp"},
		{"unknown-flag", "unknown-flags", `:7: faults[0].cause: unknown cause "unknown-flags"; did you mean unknown-flag?`},
		{"ccm-repro/v1", "ccm-repro/v2", `:1: apiVersion is "ccm-repro/v2", and this repro reads ccm-repro/v1`},
		{"apiVersion: ccm-repro/v1\n", "", ":1: apiVersion is missing"},
		{"token: t", "token: t, signInDelay: 30", `:3: cloud.signInDelay: "30" is not a duration`},
		{"token: t", "token: t, faults: [{kind: throtled}]", `:3: cloud.faults[0].kind: unknown value "throtled"; did you mean throttled?`},
		{"token: t", "token: t, faults: [{kind: error}]", ":3: cloud.faults[0]: give the error's message"},
		{"token: t", "token: t, faults: [{kind: no-address, message: m}]", ":3: cloud.faults[0].message: no-address refuses no call"},
		{"token: t", "token: t, faults: [{kind: no-cluster-tag}]", ":3: cloud.faults[0].kind: no-cluster-tag needs cloud.api: aws"},
		{"token: t", "token: t, api: harvester, faults: [{kind: two-instances}]", ":3: cloud.faults[0].kind: two-instances cannot happen"},
		{"token: t", "token: t, faults: [{kind: throttled, node: node-2}]", ":3: cloud.faults[0].node: there is no node-2"},
		{"apply: ccm.yaml", "endCloudFault: throttled", `:5: install[0].endCloudFault: cloud.faults has none of the kind "throttled"`},
		{"cloud: {", "cluster: {cni: cilium}\ncloud: {", `:3: cluster.cni: unknown value "cilium"; choose from default, none`},
		{"cloud: {", "summary: Again.\ncloud: {", `:3: not valid YAML: mapping key "summary" already defined`},
		{"Deployment kube-system/ccm", "deployment/ccm", `:12: recovery.controller: "deployment/ccm" does not name an object`},
		{"apply: ccm.yaml", "apply: absent.yaml", ":5: install[0].apply: cannot read absent.yaml"},
		{"apply: ccm.yaml", "apply: ../outside.yaml", ":5: install[0].apply: ../outside.yaml is outside the scenario's folder"},
		{"apply: ccm.yaml", "apply: link.yaml", ":5: install[0].apply: cannot read link.yaml"},
		{"apply: ccm.yaml", "{run: ls, nodes: [node-2]}", ":5: install[0].nodes: there is no node-2"},
		{"install:", "cluster: {nodes: [{role: control-plane, taints: [" + cloudTaint + "]}]}\ninstall:",
			":4: cluster.nodes[0].taints[0]: the kubelet sets this taint itself"},
		{"symptom:", "wait: {expect: fails-erly}\n    symptom:",
			`:8: faults[0].wait.expect: unknown value "fails-erly"; did you mean fails-early?`},
		{"symptom:", "wait: {for: Secret a/b}\n    symptom:", ":8: faults[0].wait.for: cannot be a Secret"},
		{"symptom:", "wait: {for: Deployment ccm}\n    symptom:", ":8: faults[0].wait.for: give the namespace too"},
		{"cloud: {", "followsReport: true\ncloud: {", ":3: followsReport: give the report's link as source"},
		{sound, "", ":1: the file is empty"},
	} {
		_, err := open(t, strings.Replace(sound, test.from, test.to, 1), manifest)
		if want := "mine/scenario.yaml" + test.want; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestAManifestsMistakeIsNamedBeforeBooting(t *testing.T) {
	for _, test := range []struct{ content, want string }{
		{
			manifest + "---\n" + manifest + "secret: x\n",
			`mine/ccm.yaml:5: in the object that starts here: strict decoding error: unknown field "secret"`,
		},
		{"metadata: {name: ccm}\n", "mine/ccm.yaml:1: in the object that starts here: give it an apiVersion, a kind and a metadata.name"},
		{"# Nothing.\n", "mine/ccm.yaml:1: there is no object in this manifest"},
	} {
		_, err := open(t, sound, test.content)
		if err == nil || err.Error() != test.want {
			t.Errorf("got %v\nwant %s", err, test.want)
		}
	}
}

func TestWhatIsExpectedOfWaitHasDefaults(t *testing.T) {
	const (
		installer = "installer: {run: ls, prints: a, awaits: Job a/install}\n"
		ownWait   = "wait: {for: Service a/b, expect: passes}\n    symptom:"
		faults    = "faults:\n  - cause: unknown-flag\n    symptom:\n      - taintedNodes: 1\n"
	)
	for name, test := range map[string]struct {
		text     string
		wantName string
		want     scenario.WaitOutcome
	}{
		"no field":     {sound, "", scenario.TimesOut},
		"an outcome":   {strings.Replace(sound, "symptom:", "wait: {expect: fails-early}\n    symptom:", 1), "", scenario.FailsEarly},
		"an installer": {sound + installer, "install", scenario.TimesOut},
		"both":         {strings.Replace(sound, "symptom:", ownWait, 1) + installer, "b", scenario.Passes},
		"no fault":     {strings.Replace(sound, faults, "", 1), "", scenario.Passes},
	} {
		s, err := open(t, test.text, manifest)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		waits := s.Waits()
		if len(waits) != 1 || waits[0].For.Name != test.wantName || waits[0].Expect != test.want {
			t.Errorf("%s: got %v", name, waits)
		}
	}
}

func TestAWrittenScenarioHasAWaitOnlyIfItWasGivenOne(t *testing.T) {
	withWait := strings.Replace(sound, "symptom:", "wait: {for: Service a/b, expect: passes}\n    symptom:", 1)
	for _, text := range []string{sound, withWait} {
		s, err := open(t, text, manifest)
		if err != nil {
			t.Fatal(err)
		}
		files, err := scenario.Write(s)
		if err != nil {
			t.Fatal(err)
		}
		written := string(files["scenario.yaml"])
		if strings.Contains(written, "wait:") != (text == withWait) {
			t.Errorf("from\n%s\nit wrote\n%s", text, written)
		}
		read, err := scenario.Read("mine", files)
		if err != nil || read.Faults[0].Wait != s.Faults[0].Wait {
			t.Errorf("got %v from\n%s", err, written)
		}
	}
}
