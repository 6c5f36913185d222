package cause

// FixID names a way to repair a cause.
type FixID string

// Every fix but Manual is carried out by the remedy package.
const (
	Manual               FixID = "manual"
	AllowUnavailable     FixID = "allow-unavailable"
	CorrectBinding       FixID = "correct-binding"
	DisableCloudRoutes   FixID = "disable-cloud-routes"
	DropFlag             FixID = "drop-flag"
	DropGate             FixID = "drop-gate"
	EnableNodeController FixID = "enable-node-controller"
	GrantPermissions     FixID = "grant-permissions"
	IncludeNodes         FixID = "include-nodes"
	InstallManifests     FixID = "install-manifests"
	LowerRequests        FixID = "lower-requests"
	MatchNodeLabels      FixID = "match-node-labels"
	PinOlderVersion      FixID = "pin-older-version"
	ProbeOverHTTPS       FixID = "probe-over-https"
	ReplaceConfig        FixID = "replace-config"
	RepointMount         FixID = "repoint-mount"
	RollBack             FixID = "roll-back"
	ScaleUp              FixID = "scale-up"
	SetImage             FixID = "set-image"
	SetPodRange          FixID = "set-pod-range"
	SetPodSecurity       FixID = "set-pod-security"
	SetProvider          FixID = "set-provider"
	ShowLogInStatus      FixID = "show-log-in-status"
	SupplyConfig         FixID = "supply-config"
	SupplyFile           FixID = "supply-file"
	Tolerate             FixID = "tolerate"
	UseHostNetwork       FixID = "use-host-network"
	UseImageEntrypoint   FixID = "use-image-entrypoint"
	UseListedTag         FixID = "use-listed-tag"
	UseNodeDNS           FixID = "use-node-dns"
)

// Fix is one way to repair a cause. A cause lists the best first.
type Fix struct {
	ID      FixID  `json:"id"`
	Summary string `json:"summary"`
	// Needs is the option of 'repro fix' that supplies what only an operator knows.
	Needs string `json:"needs,omitempty"`
	// Risk completes the sentence "It …" for a fix that widens rights, lowers a safeguard or changes capacity.
	// Such a fix is made only if the operator names it.
	Risk string `json:"risk,omitempty"`
	// RepeatedFlags are the user's flags as shell words, with which 'repro fix' reaches the same cluster and makes the same plan.
	RepeatedFlags []string `json:"-"`
	// PlanFirst means that only a registry or the live cluster can tell whether the fix is possible.
	// Its command then shows the plan, and does not apply it.
	PlanFirst bool `json:"planFirst,omitempty"`
	// OnlyReveals marks a fix that repairs nothing, and lets the next diagnosis see the real cause.
	OnlyReveals bool `json:"onlyReveals,omitempty"`
	// Steps are what a person does for a manual fix.
	Steps []string `json:"steps,omitempty"`
	// Diff is what an automatic fix would do to the workload. Only the reports that show it fill it in.
	Diff string `json:"diff,omitempty"`
}
