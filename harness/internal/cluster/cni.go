package cluster

import (
	"context"
	_ "embed"

	"github.com/ccm-repro/ccm-repro/harness/internal/scenario"
)

//go:embed cni.yaml
var defaultCNI []byte

var defaultCNIImage = scenario.Image{Name: "ccm-repro.test/stand-in/cni:v1", Program: "cni"}

// DefaultCNI is the manifest that InstallCNI applies.
func DefaultCNI() []byte { return defaultCNI }

// InstallCNI installs the pod network of scenarios that bring none of their own.
func (c *Cluster) InstallCNI(ctx context.Context) error { return c.Apply(ctx, defaultCNI) }
