// Command bench times 'repro run' against the same work done with kind and kubectl. Its arguments are the
// script that does that, the path of repro, and a suite of scenarios, of which the first is the script's.
// It also times a scenario of a provider's real program against one of the stand-in.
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
	realScenario := flag.String("real", "", "scenario that runs a provider's real program")
	standInScenario := flag.String("stand-in", "", "scenario of the stand-in to compare that with")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, flag.Args(), *realScenario, *standInScenario, *rounds)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, realScenario, standInScenario string, rounds int) (err error) {
	if len(args) < 3 || rounds < 1 {
		return errors.New("give the script, repro and a scenario, and at least one round")
	}
	if realScenario == "" || standInScenario == "" {
		return errors.New("name a scenario with -real, and one with -stand-in")
	}
	script := args[0]
	repro := args[1]
	suite := args[2:]
	folder, err := os.MkdirTemp("", "repro-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	engine, err := prepare(ctx, folder, suite[0])
	if err != nil {
		return err
	}
	byHand := &measurement{folder: folder, command: []string{script, engine}, scenarios: 1}
	single := &measurement{command: []string{repro, "run", suite[0]}, scenarios: 1}
	inSuite := &measurement{command: append([]string{repro, "run"}, suite...), scenarios: len(suite)}
	withReal := &measurement{command: []string{repro, "run", realScenario}, scenarios: 1}
	withStandIn := &measurement{command: []string{repro, "run", standInScenario}, scenarios: 1}

	// The first runs on a machine save the control plane and compile the real program. The script runs once too, so that all start warm.
	for _, m := range []*measurement{single, withReal, byHand} {
		if _, err := m.timeOnce(ctx); err != nil {
			return err
		}
	}
	for round := range rounds {
		for _, m := range []*measurement{byHand, single, inSuite, withReal, withStandIn} {
			seconds, err := m.timeOnce(ctx)
			if err != nil {
				return err
			}
			m.seconds = append(m.seconds, seconds)
		}
		fmt.Printf("round %d: by hand %.1fs, repro %.1fs, each of a suite %.1fs, real %.1fs, stand-in %.1fs\n", round+1,
			byHand.seconds[round], single.seconds[round], inSuite.seconds[round], withReal.seconds[round], withStandIn.seconds[round])
	}
	baseline := median(byHand.seconds)
	return json.NewEncoder(os.Stdout).Encode(map[string]float64{
		"baseline_seconds": baseline,
		"single_seconds":   median(single.seconds),
		"suite_seconds":    median(inSuite.seconds),
		"single_ratio":     median(single.seconds) / baseline,
		"suite_ratio":      median(inSuite.seconds) / baseline,
		"real_seconds":     median(withReal.seconds),
		"stand_in_seconds": median(withStandIn.seconds),
		"real_ratio":       median(withReal.seconds) / median(withStandIn.seconds),
	})
}

// A measurement is a command that runs some scenarios, with its time for one scenario in each round so far.
type measurement struct {
	folder    string
	command   []string
	scenarios int
	seconds   []float64
}

// timeOnce runs the command, and returns the seconds that it took for each scenario.
func (m *measurement) timeOnce(ctx context.Context) (float64, error) {
	cmd := exec.CommandContext(ctx, m.command[0], m.command[1:]...)
	cmd.Dir = m.folder
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	start := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", m.command[0], err, output)
	}
	return time.Since(start).Seconds() / float64(m.scenarios), nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
