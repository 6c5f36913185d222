// Command workload is a victim: it needs nothing but to be scheduled. It ignores its arguments and
// runs until it is stopped, or finishes at once where the image sets STAND_IN_JOB.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	fmt.Println("This is a stand-in workload.")
	if os.Getenv("STAND_IN_JOB") != "" {
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	<-ctx.Done()
}
