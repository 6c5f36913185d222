package diagnose

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var wrongPlatform = []sign{
	kubernetesSign(`no match for platform in manifest|no matching manifest for|no image found in (manifest list|image index) for architecture|exec format error`).ofKnownSuspect(),
	logSign(`exec format error`).ofKnownSuspect(),
}

var imageWrongArchitecture = &Rule{
	ID:      cause.ImageWrongArchitecture,
	What:    "The image is not built for the node's architecture.",
	Signs:   `The pull finds no manifest for the platform, or the container ends with "exec format error".`,
	Remedy:  "Automatic, given an image for that architecture (--image).",
	Example: "https://github.com/apache/cloudstack-kubernetes-provider/issues/80",
	stage:   starting,
	find: eachClue(func(v *view, c *clue) *finding {
		if !c.shows(wrongPlatform...) {
			return nil
		}
		platform := c.nodeName()
		if node := v.node(platform); node != nil && node.Status.NodeInfo.Architecture != "" {
			platform = node.Status.NodeInfo.Architecture
		}
		return &finding{
			summary: c.image() + " is not built for " + platform, permanent: true, detail: cause.Detail{Word: c.image()},
			fixes: []cause.Fix{setImage("Use an image that is built for " + platform)},
		}
	}),
	foresee: eachImage(func(v *view, w *workload, c *corev1.Container, image Image) *finding {
		wanted, asked := v.plan.Architectures, askedLabels(w.spec)[corev1.LabelArchStable]
		if len(wanted) == 0 {
			wanted = usualArchitectures
		}
		lacking := filter(wanted, func(architecture string) bool {
			selected := asked == "" || asked == "*" || slices.Contains(strings.Split(asked, "|"), architecture)
			return selected && !slices.Contains(image.Platforms, "linux/"+architecture)
		})
		if len(image.Platforms) == 0 || len(lacking) == 0 || !runsOnLinux(w.spec) {
			return nil
		}
		return &finding{
			summary: c.Image + " is not built for " + joinWords(lacking), permanent: true,
			warning: len(v.plan.Architectures) == 0 && !slices.Contains(lacking, v.plan.architecture),
			facts:   fact("registry", "it has %s", joinWords(image.Platforms)), fixes: []cause.Fix{setImage("Use an image that is built for " + joinWords(lacking))},
		}
	}),
}
