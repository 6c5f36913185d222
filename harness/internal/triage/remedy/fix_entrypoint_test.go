package remedy_test

import (
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

// expectFix applies and undoes a fix of a Deployment with one container. A want that is no container is part of the refusal.
func expectFix(t *testing.T, api *fakeapi.Server, id cause.FixID, detail cause.Detail, inputs remedy.Inputs, before, want string) {
	t.Helper()
	spec := func(fields string) string {
		return "containers: [{name: c, image: 'example.test/zork/ccm:v1', " + fields + "}]"
	}
	api.Add(deployment(spec(before)))
	c := api.Client()
	expect := func(fields string) {
		t.Helper()
		if got := getCCM(t, c).Spec.Template.Spec; !reflect.DeepEqual(got, podSpec(spec(fields))) {
			t.Errorf("got %q and %q, want %s", got.Containers[0].Command, got.Containers[0].Args, fields)
		}
	}
	option, err := plan(t, c, ccm, id, detail, inputs).Choose(id)
	if !strings.HasPrefix(want, "command:") && !strings.HasPrefix(want, "args:") {
		expectError(t, err, want)
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	undo := apply(t, c, option)
	expect(want)
	revert(t, c, undo)
	expect(before)
}

func imageWith(entrypoint, cmd string) v1.Image {
	return must(mutate.Config(empty.Image, v1.Config{Entrypoint: strings.Fields(entrypoint), Cmd: strings.Fields(cmd)}))
}

func tagIn(registry string) name.Tag {
	return must(name.NewTag(strings.TrimPrefix(registry, "http://") + "/zork/ccm:v1"))
}

func TestTheImagesEntrypointIsRunWithTheSameFlags(t *testing.T) {
	const moved = "command: [/old], args: [--v=2]"
	registry := startRegistry(t)
	for title, test := range map[string]struct{ entrypoint, cmd, before, want string }{
		"a moved program":           {"/ccm", "--help", moved, "args: [--v=2]"},
		"flags in the command":      {"/ccm", "", "command: [/old, --a, b], args: ['--c=$(C)']", "args: [--a, b, '--c=$(C)']"},
		"only flags as a command":   {"/ccm", "", "command: [--v=2]", "args: [--v=2]"},
		"only a CMD":                {"", "/ccm --v=4", moved, "command: [/ccm], args: [--v=2]"},
		"args in place of a CMD":    {"", "/ccm", "args: [--v=2]", "command: [/ccm], args: [--v=2]"},
		"the program in args":       {"/ccm", "", "args: [/bin/zork, --v=2]", "args: [--v=2]"},
		"a launcher and a CMD":      {"/go-runner", "/ccm", "args: [--v=2]", "command: [/go-runner, /ccm], args: [--v=2]"},
		"a launcher with a program": {"/tini -- /ccm", "", moved, "args: [--v=2]"},
		"a launcher that is gone":   {"/ccm", "", "command: [/go-runner, /ccm, --v=2]", "args: [--v=2]"},
		"a declared subcommand":     {"/zork", "run", "command: [/old, run, --v=2]", "command: [/zork, run], args: [--v=2]"},

		"nothing declared":         {"", "", moved, "declares no entrypoint"},
		"only a launcher":          {"/go-runner", "", "args: [--v=2]", "is the launcher /go-runner"},
		"a base image's shell":     {"", "/bin/sh", moved, "starts a shell"},
		"a CMD that prints":        {"/ccm", "help", moved, "only prints"},
		"another component":        {"/zork-csi-plugin", "", moved, "another program"},
		"a node manager":           {"/ccm", "", "command: [/cloud-node-manager]", "another program"},
		"the same program":         {"/ccm", "", "command: [/ccm], args: [--v=2]", "already runs"},
		"the entrypoint already":   {"/ccm", "", "args: [--v=2]", "already runs"},
		"an unknown subcommand":    {"/ccm", "", "command: [/old, serve, --v=2]", "the argument serve"},
		"a subcommand in args":     {"/ccm", "", "args: [serve, --v=2]", "the argument serve"},
		"a script":                 {"/ccm", "", "command: [sh, -c, exec /old --v=2]", "a script"},
		"a command in one word":    {"/ccm", "", "command: [/old --v=2]", "a script"},
		"a variable":               {"/ccm", "", "command: [/old, $(FLAGS)]", "a variable"},
		"the launcher's own flags": {"/ccm", "", "command: [/go-runner, --log-file=/log, /old, --v=2]", "for a launcher"},
	} {
		t.Run(title, func(t *testing.T) {
			must(0, remote.Write(tagIn(registry), imageWith(test.entrypoint, test.cmd)))
			inputs := remedy.Inputs{RegistryMirror: registry}
			expectFix(t, fakeapi.New(), cause.UseImageEntrypoint, cause.Detail{}, inputs, test.before, test.want)
		})
	}
}

func TestTheLinuxPlatformsOfAnImageHaveToAgree(t *testing.T) {
	registry := startRegistry(t)
	on := func(os, architecture, entrypoint string) mutate.IndexAddendum {
		platform := &v1.Platform{OS: os, Architecture: architecture}
		return mutate.IndexAddendum{Add: imageWith(entrypoint, ""), Descriptor: v1.Descriptor{Platform: platform}}
	}
	for want, entries := range map[string][]mutate.IndexAddendum{
		"args: [--v=2]":           {on("windows", "amd64", "ccm.exe"), on("linux", "arm64", "/ccm"), on("unknown", "unknown", "")},
		"differs between":         {on("linux", "amd64", "/ccm"), on("linux", "arm64", "/bin/ccm")},
		"not published for Linux": {on("windows", "amd64", "ccm.exe")},
	} {
		must(0, remote.WriteIndex(tagIn(registry), mutate.AppendManifests(empty.Index, entries...)))
		inputs := remedy.Inputs{RegistryMirror: registry}
		expectFix(t, fakeapi.New(), cause.UseImageEntrypoint, cause.Detail{}, inputs, "command: [/old, --v=2]", want)
	}
}

func TestWithoutARegistryTheEntrypointIsLeftToTheOperator(t *testing.T) {
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	defer refusing.Close()
	s := fixtures.Load(t, "wrong-entrypoint.1")
	found, _ := diagnose.Run(s).FirstError()
	for _, mirror := range []string{remedy.NoRegistry, refusing.URL, startRegistry(t)} {
		p := must(remedy.Make(t.Context(), clusterOf(s), found, remedy.Inputs{RegistryMirror: mirror}))
		if best := must(p.Choose("")); best.ID != cause.Manual {
			t.Errorf("with %s, the best fix is %s", mirror, best.ID)
		}
		expectError(t, p.WhyManual(), "cannot read the entrypoint")
	}
}
