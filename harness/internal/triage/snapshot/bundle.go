package snapshot

// BundleVersion marks a bundle. Every version starts with BundleFamily.
const (
	BundleFamily  = "ccm-repro/bundle/"
	BundleVersion = BundleFamily + "v1"
)

// A bundle is one folder of three files. Only the first is evidence: the others hold the verdict on it.
const (
	BundleFolder   = "repro-bundle"
	BundleEvidence = "bundle.json"
	BundleVerdict  = "verdict.json"
	BundleReport   = "report.md"
)

// Bundle is the content of BundleEvidence.
type Bundle struct {
	APIVersion string    `json:"apiVersion"`
	Anonymized bool      `json:"anonymized,omitempty"`
	Snapshot   *Snapshot `json:"snapshot"`
}
