// Command bench times 'repro run' against the same work done with kind and kubectl. Its arguments are the
// script that does that, the path of repro, and a suite of scenarios, of which the first is the script's.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"time"
)

func main() {
	rounds := flag.Int("rounds", 5, "how many times to time each")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, flag.Args(), *rounds)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, rounds int) (err error) {
	if len(args) < 3 || rounds < 1 {
		return errors.New("give the script, repro and a scenario, and at least one round")
	}
	byHand, repro, suite := args[0], args[1], args[2:]
	folder, err := os.MkdirTemp("", "repro-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	engine, err := prepare(ctx, folder, suite[0])
	if err != nil {
		return err
	}
	// The first run on a machine saves the control plane. The script gets a turn too, so that both start warm.
	if _, err := timeCommand(ctx, "", []string{repro, "run", suite[0]}); err != nil {
		return err
	}
	if _, err := timeCommand(ctx, folder, []string{byHand, engine}); err != nil {
		return err
	}
	var baseline, single, perScenario []float64
	for round := range rounds {
		for _, timed := range []struct {
			into      *[]float64
			folder    string
			args      []string
			scenarios int
		}{
			{&baseline, folder, []string{byHand, engine}, 1},
			{&single, "", []string{repro, "run", suite[0]}, 1},
			{&perScenario, "", append([]string{repro, "run"}, suite...), len(suite)},
		} {
			seconds, err := timeCommand(ctx, timed.folder, timed.args)
			if err != nil {
				return err
			}
			*timed.into = append(*timed.into, seconds/float64(timed.scenarios))
		}
		fmt.Printf("round %d: by hand %.1fs, repro %.1fs, each of a suite %.1fs\n", round+1, baseline[round], single[round], perScenario[round])
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]float64{
		"baseline_seconds": median(baseline), "single_seconds": median(single), "suite_seconds": median(perScenario),
		"single_ratio": median(single) / median(baseline), "suite_ratio": median(perScenario) / median(baseline),
	})
}

func timeCommand(ctx context.Context, folder string, args []string) (float64, error) {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Cancel = folder, func() error { return cmd.Process.Signal(os.Interrupt) }
	start := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", args[0], err, output)
	}
	return time.Since(start).Seconds(), nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
