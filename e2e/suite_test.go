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
