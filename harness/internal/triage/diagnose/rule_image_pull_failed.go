package diagnose

import (
	"regexp"
	"slices"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var pullReason = regexp.MustCompile(`(?i)rpc error|denied|unauthorized|forbidden|dial tcp|timeout|x509|too ?many ?requests|no such host|NeverPull|deadline exceeded|unexpected status`)

var imagePullFailed = &Rule{
	ID:     cause.ImagePullFailed,
	What:   "The registry refuses the pull, or cannot be reached.",
	Signs:  "The pull fails for a reason other than a missing image: credentials, a certificate, a rate limit, DNS or the network.",
	Remedy: "Manual: give the pod a pull secret, or the node a way to the registry. Automatic, given an image elsewhere (--image).",
	stage:  starting,
	find: eachClue(func(v *view, c *clue) *finding {
		// A bare ImagePullBackOff does not say which of the image causes it is.
		if !c.shows(pullFailure) || !pullReason.MatchString(c.text) {
			return nil
		}
		if slices.ContainsFunc(v.findings, func(f *finding) bool { return f.on == c.of && f.detail.Word == c.image() }) {
			return nil // The registry has answered too, at another time.
		}
		return &finding{
			summary: c.nodeName() + " cannot pull " + c.image(), detail: cause.Detail{Word: c.image()}, mayEditSpec: true,
			fixes: []cause.Fix{
				setImage("Pull it from a registry that the node can use"),
				manual("Let the node pull it",
					"On "+c.nodeName()+", run: crictl pull "+shellescape.Quote(c.image()),
					"If the registry wants credentials, add an imagePullSecret. If it is out of reach, repair the node's DNS, proxy or mirror."),
			},
		}
	}),
	foresee: eachImage(func(_ *view, w *workload, c *corev1.Container, image Image) *finding {
		if image.Refusal == "" {
			return nil
		}
		return &finding{
			summary: "the registry refuses " + c.Image + ": it is private, or does not exist", unsure: true, warning: len(w.spec.ImagePullSecrets) > 0,
			facts: fact("registry", "%s", image.Refusal),
			fixes: []cause.Fix{manual("Correct the name, or sign in", "If the image is private, sign in to its registry here, and give the pod an imagePullSecret.")},
		}
	}),
}
