package e2e_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ccm-repro/ccm-repro/harness"
)

var checkout = flag.String("checkout", "..", "the checkout that holds bin/repro")

func TestOnKind(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "repro on kind")
}

func inCheckout(path ...string) string {
	absolute, err := filepath.Abs(filepath.Join(*checkout, filepath.Join(path...)))
	Expect(err).NotTo(HaveOccurred())
	return absolute
}

// runScenario fails the spec unless the scenario could be run. Whether it passed is the caller's to judge.
func runScenario(ctx context.Context, name string, options harness.Options) harness.Result {
	GinkgoHelper()
	options.Output, options.Artifacts = GinkgoWriter, cmp.Or(options.Artifacts, inCheckout("artifacts"))
	result, err := harness.Run(ctx, name, options)
	Expect(err).NotTo(HaveOccurred())
	return result
}

type outcome struct {
	status         int
	stdout, stderr string
}

func command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, inCheckout("bin", "repro"), args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

func execute(cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, io.MultiWriter(&stderr, GinkgoWriter)
	GinkgoWriter.Println("$", strings.Join(cmd.Args, " "))
	if err := cmd.Run(); cmd.ProcessState == nil {
		return outcome{status: -1, stderr: err.Error()}
	}
	GinkgoWriter.Println(stdout.String()[:min(stdout.Len(), 6000)])
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func repro(ctx context.Context, args ...string) outcome { return execute(command(ctx, args...)) }

// verdict is the JSON of diagnose, wait and fix, as a program outside the project would read it.
type verdict struct {
	Status string
	Causes []struct {
		ID, Severity string
		Object       struct{ Kind, Namespace, Name string }
	}
	Unseen   []string
	TimedOut bool
	Applied  bool
}

func (o outcome) verdict() (v verdict) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(o.stdout), &v)).To(Succeed(), o.stderr)
	return v
}

func (o outcome) expectCause(id string) verdict {
	GinkgoHelper()
	v := o.verdict()
	Expect(v.Status).To(Equal("broken"))
	Expect(v.Causes[0].ID).To(Equal(id))
	Expect(v.Causes[0].Severity).To(Equal("error"))
	Expect(o.status).To(Equal(1))
	return v
}

func clientFor(kubeconfig string) kubernetes.Interface {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	Expect(err).NotTo(HaveOccurred())
	return kubernetes.NewForConfigOrDie(config)
}

func containerEngine() string {
	if chosen := os.Getenv("REPRO_ENGINE"); chosen != "" {
		return chosen
	}
	if exec.CommandContext(context.Background(), "docker", "info").Run() == nil {
		return "docker"
	}
	return "podman"
}

func engineSays(ctx context.Context, args ...string) string {
	GinkgoHelper()
	o := execute(exec.CommandContext(ctx, containerEngine(), args...))
	Expect(o.status).To(BeZero(), o.stderr)
	return o.stdout
}

func containersOf(ctx context.Context, cluster string) []string {
	return strings.Fields(engineSays(ctx, "ps", "--all", "--quiet", "--filter", "label=io.x-k8s.kind.cluster="+cluster))
}

// ownCache returns the environment of a run with a cache of its own, and that cache. It shares the named folders.
func ownCache(ctx context.Context, sharedFolders ...string) (env []string, cache string) {
	GinkgoHelper()
	user, err := os.UserCacheDir()
	Expect(err).NotTo(HaveOccurred())
	goCache := strings.TrimSpace(execute(exec.CommandContext(ctx, "go", "env", "GOCACHE")).stdout)
	shared, cache := filepath.Join(user, "ccm-repro"), filepath.Join(GinkgoT().TempDir(), "ccm-repro")
	Expect(os.MkdirAll(filepath.Join(cache, "clusters"), 0o700)).To(Succeed())
	for _, folder := range sharedFolders {
		Expect(os.MkdirAll(filepath.Join(shared, folder), 0o700)).To(Succeed())
		Expect(os.Symlink(filepath.Join(shared, folder), filepath.Join(cache, folder))).To(Succeed())
	}
	return append(os.Environ(), "XDG_CACHE_HOME="+filepath.Dir(cache), "GOCACHE="+goCache), cache
}

// variantOf returns a copy of a built-in scenario's folder, with one text of its scenario.yaml replaced.
func variantOf(name, text, replacement string) string {
	GinkgoHelper()
	folder := filepath.Join(GinkgoT().TempDir(), "variant")
	Expect(os.CopyFS(folder, os.DirFS(inCheckout("scenarios", name)))).To(Succeed())
	file := filepath.Join(folder, "scenario.yaml")
	content, err := os.ReadFile(file)
	Expect(string(content), err).To(ContainSubstring(text))
	Expect(os.WriteFile(file, []byte(strings.Replace(string(content), text, replacement, 1)), 0o600)).To(Succeed())
	return folder
}

// listHoldings is a script that lists an engine's containers, volumes and networks.
func listHoldings(engine string) string {
	return strings.ReplaceAll("ENGINE ps --all --quiet; ENGINE volume ls --quiet; ENGINE network ls --format '{{.Name}}'", "ENGINE", engine)
}

// wrapClient returns a folder for the front of the PATH, in which an engine's client first runs a line of shell.
func wrapClient(engine, first string) string {
	GinkgoHelper()
	folder := GinkgoT().TempDir()
	script := "#!/bin/sh\n" + first + "\nPATH=${PATH#*:} exec " + engine + " \"$@\"\n"
	Expect(os.WriteFile(filepath.Join(folder, engine), []byte(script), 0o700)).To(Succeed())
	return folder
}
