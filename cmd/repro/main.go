// Command repro reproduces, diagnoses and fixes clusters that hang on the cloud provider's taint.
package main

import (
	"os"

	"github.com/ccm-repro/ccm-repro/harness/cli"
)

func main() { os.Exit(cli.Main()) }
