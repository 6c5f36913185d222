package run

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// install applies the pod network last, as it does in many installers, so a scenario can see its absence.
func (r *run) install(ctx context.Context) (err error) {
	if err := r.steps(ctx, r.scenario.Install); err != nil {
		return err
	}
	if r.scenario.Cluster.CNI != scenario.None {
		if err := r.cluster.Apply(ctx, cluster.DefaultCNI(r.mayHaveHostPorts())); err != nil {
			return err
		}
	}
	r.recovery, err = r.checker.NewRecovery(ctx, r.scenario)
	return err
}

func (r *run) mayHaveHostPorts() bool {
	// Whoever is handed the cluster may add pods that the scenario does not show.
	hasCallback := r.Observe != nil || r.Repair != nil
	if r.Keep || r.inSession || hasCallback {
		return true
	}
	for _, content := range r.scenario.Files {
		if bytes.Contains(content, []byte("hostPort")) {
			return true
		}
	}
	steps := r.scenario.Install
	for _, fault := range r.scenario.Faults {
		steps = slices.Concat(steps, fault.Manual, fault.Repair)
	}
	return slices.ContainsFunc(steps, func(step scenario.Step) bool {
		return strings.Contains(step.Run+string(step.Manifest), "hostPort")
	})
}

func (r *run) steps(ctx context.Context, steps []scenario.Step) error {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	for i, step := range steps {
		if err := r.step(ctx, step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func (r *run) step(ctx context.Context, step scenario.Step) error {
	switch {
	case step.Apply != "":
		return r.cluster.Apply(ctx, step.Manifest)
	case step.EndCloudFault != "":
		return r.cluster.EndCloudFault(ctx, step.EndCloudFault)
	case step.Await != nil:
		_, err := r.await(ctx, "the check", []scenario.Check{*step.Await})
		return err
	}
	nodes := step.Nodes
	if len(nodes) == 0 {
		nodes = []string{scenario.NodeName(0)}
	}
	for _, node := range nodes {
		if _, err := r.cluster.Shell(ctx, node, step.Run); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) await(ctx context.Context, what string, checks []scenario.Check) (seen []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	err = kube.Await(ctx, what, func(ctx context.Context) (err error) {
		seen, err = r.checker.All(ctx, checks)
		return err
	})
	return seen, err
}
