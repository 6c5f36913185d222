package e2e_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// outcome is how a command ended.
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
	cmd.Stdout = &stdout
	cmd.Stderr = io.MultiWriter(&stderr, GinkgoWriter)
	GinkgoWriter.Println("$", strings.Join(cmd.Args, " "))
	err := cmd.Run()
	if cmd.ProcessState == nil { // It did not start.
		return outcome{status: -1, stderr: err.Error()}
	}
	GinkgoWriter.Println(stdout.String()[:min(stdout.Len(), 6000)])
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func repro(ctx context.Context, args ...string) outcome { return execute(command(ctx, args...)) }

// runSequentially runs scenarios one after another. A nil env is that of this process.
func runSequentially(ctx context.Context, env []string, args ...string) outcome {
	flags := []string{"run", "-o", "json", "--parallel=1", "--artifacts", inCheckout("artifacts")}
	cmd := command(ctx, append(flags, args...)...)
	cmd.Env = env
	return execute(cmd)
}

// result is the JSON of one run, as a program outside the project would read it.
type result struct {
	Name, Error string
	Passed      bool
	Reused      bool
	Causes      []string
	RealImages  []string
	Origins     map[string]origin
	Rounds      []struct {
		Cause struct {
			File string
			Line int
		}
		Applied struct{ ID string }
	}
	Manifests struct{ Placeholders, Adjusted []string }
	Replay    struct{ OnlyCause map[string]string }
	Kept      keptCluster
}

type origin struct{ Source, From string }

type keptCluster struct{ Cluster, Kubeconfig string }

func (o outcome) results() []result {
	GinkgoHelper()
	var parsed struct{ Results []result }
	Expect(json.Unmarshal([]byte(o.stdout), &parsed)).To(Succeed(), o.stderr)
	return parsed.Results
}

// reused expects every scenario to have passed, and says for each whether its cluster was reused.
func (o outcome) reused() (reused []bool) {
	GinkgoHelper()
	Expect(o.status).To(BeZero(), o.stderr)
	for _, result := range o.results() {
		reused = append(reused, result.Reused)
	}
	return reused
}

// kept expects a run with --keep to have passed, and has its cluster deleted after the spec or the ordered container.
func (o outcome) kept() keptCluster {
	GinkgoHelper()
	kept := o.results()[0].Kept
	Expect(kept.Cluster).NotTo(BeEmpty(), o.stderr)
	DeferCleanup(func(ctx SpecContext) {
		Expect(repro(ctx, "clean", kept.Cluster).status).To(BeZero())
		Expect(containersOf(ctx, kept.Cluster)).To(BeEmpty())
	})
	Expect(o.status).To(BeZero(), o.stderr)
	return kept
}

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
