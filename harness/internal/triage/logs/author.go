package logs

import (
	"cmp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// Author is who wrote a line.
type Author int

// The authors.
const (
	UnknownAuthor Author = iota
	// CCM also stands for a node manager and a machine controller.
	CCM
	OtherProgram
	// UnfamiliarProgram has a lease or an account whose name is neither a CCM's nor a well-known program's.
	UnfamiliarProgram
)

// Strength says how well a line shows its author.
type Strength int

// The strengths, from the least.
const (
	// Hint is a word that several programs use, or a program's name that a person only mentions.
	Hint Strength = iota + 1
	// Name is a program's name, in a pod's name, a prefix, a path, or a person's sentence about its log.
	Name
	// Proof is a wording that only one program has, or its own account or lease.
	Proof
)

// A Sign is what one line shows of its author. The zero value shows nothing.
type Sign struct {
	Author   Author
	Strength Strength
}

var (
	// These programs once had the providers built in, or share code with them, so their words come before the CCM's.
	otherProgramWording = phrase.AnyOf(
		`kubelet\[\d+\]|run Kubelet|kubelet flag| kubelet(_\w+)?\.go:`,
		`error building controller context: (cloud provider could not|no ClusterID)`,
		`cloud_provider_builder|_cloud_provider\.go|static_autoscaler\.go`,
		`/csi/|/csi\.v1\.|GRPC (call|request|error)| (controller|node)server\.go:`,
		`': handler [\w-]+: `,
		// Helm, and the command lines of k3s and RKE2.
		`not a valid chart repository|(INSTALLATION|UPGRADE) FAILED|^Incorrect Usage`,
	)
	// Operators are built on controller-runtime, and so is the node controller of Alibaba's CCM.
	controllerRuntimeWording = phrase.New(`Reconciler error|controller-runtime|problem running manager`)
	controllerOfCCM          = phrase.New(`[/"](node|route|service)-controller\b`)
	// Many controllers have copied "error syncing" from the same example as the library has.
	wordOfNodeController = phrase.New(`(?i)node_controller\.go|cloud|instance|\b(node|server|vm)\b`)

	ccmWording = phrase.AnyOf(
		`(?i)could not init cloud provider|cloud provider (\S+ )?could not be initialized`,
		` node_controller\.go:\d+\] `,
		`[Ii]nitializ(ing|ed) node \S+ with cloud provider`,
	)
	// The group is the name of a lease, or of an account without its namespace.
	leaseName   = phrase.New(`(?:(?:resource|lease) lock|(?:leader|acquired|renewed?) lease)\s+[\w.-]+/([\w.-]*\w)|lock="[\w.-]+/([\w.-]+)`)
	accountName = phrase.New(`(?:User \\*"|serviceaccount:)(?:[\w.-]+:)*([\w.-]+)\\*" cannot`)
	// With --use-service-account-credentials, each controller has an account of its own. kube-controller-manager has some of these too.
	controllerAccount = phrase.Lazy(`^(node|route|service|pvl)-controller$|^shared-informers$`)
	// These accounts say nothing of the program that uses them.
	sharedAccount = phrase.Lazy(`^(default|anonymous|admin|kubernetes-admin|kubernetes)$`)

	ccmName = phrase.AnyOf(
		`(?i)(^|[^a-z-]|[^e]-|[^l]e-)(ali)?cloud[- _]?(controller|node[- ](manager|controller))`, // Not --disable-cloud-controller.
		`(?i)\w-cloud-provider\b|(^|[^-])\bcloud-provider-[a-z]|^cloud-provider$`,
		`(?i)\b[ho]?c?ccm\b|\bcpi\b`,
		`(?i)machine actuator\b`,
	)
	otherProgramName = phrase.AnyOf(
		`(?i)\bcsi\b`,
		// Nodes and clusters are often named after these, as in capz-md-0.
		`(?i)\bcap(i|a|z|g|o|v|h|mox)($|[^\w-]|-system|-controller)`,
		`(?i)cluster[- ](autoscaler|api)`,
		`(?i)karpenter|load-balancer-controller|\w-controller-manager|kube-(scheduler|apiserver)|metrics-server`,
		`(?i)cert-manager|external-(dns|secrets)|cloudflared?\b|metallb|velero|crossplane|ingress-nginx|longhorn`,
	)
	ccmHint = phrase.AnyOf(`(?i)(^|[^a-z])cloud[- _]?(provider|config|node|controller)`, `\b10258\b`)
	// Controllers and files that a CCM has, and kube-controller-manager had too.
	ccmLogHint = phrase.AnyOf(
		`(node_lifecycle_controller|route_controller|controllermanager|nodemanager)\.go`,
		`error running controllers`,
		`govmomi`,
	)
)

// SignOf returns what a line shows of who wrote it.
func SignOf(line string) Sign {
	text := phrase.NewText(line)
	if hasWordingOfOtherProgram(text) {
		return Sign{OtherProgram, Proof}
	}
	entry := Parse(line)
	if hasWordingOfCCM(entry, text) {
		return Sign{CCM, Proof}
	}
	holder := cmp.Or(holderOfLease(text), holderOfAccount(text))
	if holder != (Sign{}) {
		return holder
	}
	named := signOfName(text)
	if named != (Sign{}) {
		return named
	}

	isWorkOfCCM := entry.Operation == SyncLoadBalancer || entry.Operation == ConfigureRoutes
	// CSI drivers and autoscalers log of their "cloud provider" too.
	if isWorkOfCCM || ccmLogHint.In(text) || (ccmHint.In(text) && !HasKlogHeader(line)) {
		return Sign{CCM, Hint}
	}
	return Sign{}
}

func hasWordingOfOtherProgram(line phrase.Text) bool {
	return otherProgramWording.In(line) || (controllerRuntimeWording.In(line) && !controllerOfCCM.In(line))
}

func hasWordingOfCCM(entry Entry, line phrase.Text) bool {
	switch {
	case ccmWording.In(line) || entry.IsOfLookup || entry.Operation == UpdateNode:
		return true
	case entry.Operation != InitializeNode:
		return false
	}
	// Without a header, nothing speaks against the library's own file.
	return entry.Level == NoLevel || (wordOfNodeController.In(line) && !otherProgramName.In(line))
}

// signOfName returns the program that a line names. A name that a person only mentions, as in a list of versions, is a hint.
func signOfName(line phrase.Text) Sign {
	if programNamedIn(line) == UnknownAuthor {
		return Sign{}
	}
	strength := Name
	if mayBeProse(line.String()) {
		subject := subjectOf(line.String())
		if subject != UnknownAuthor {
			return Sign{subject, Name}
		}
		if wordOfProse().MatchString(line.String()) {
			strength = Hint
		}
	}
	switch {
	case ccmName.In(line):
		return Sign{CCM, strength}
	case otherProgramName.In(line):
		return Sign{OtherProgram, strength}
	}
	return Sign{}
}

func holderOfLease(line phrase.Text) Sign {
	groups := leaseName.Submatches(line)
	if groups == nil {
		return Sign{}
	}
	holder := holderOfName(cmp.Or(groups[1:]...))
	// The line may have been cut short in the middle of the name.
	if holder.Author != CCM && strings.HasSuffix(line.String(), groups[0]) {
		return Sign{}
	}
	return holder
}

func holderOfAccount(line phrase.Text) Sign {
	groups := accountName.Submatches(line)
	switch {
	// Harvester's and KubeVirt's CCMs have an account of any name in the cluster that is their cloud.
	case groups == nil || sharedAccount().MatchString(groups[1]) || strings.Contains(line.String(), "kubevirt.io"):
		return Sign{}
	case controllerAccount().MatchString(groups[1]):
		return Sign{CCM, Hint}
	}
	return holderOfName(groups[1])
}

// holderOfName returns whose lease or account has a name. A CCM's may have any, so an unfamiliar one is only a hint.
func holderOfName(name string) Sign {
	text := phrase.NewText(name)
	switch {
	case ccmName.In(text):
		return Sign{CCM, Proof}
	case otherProgramName.In(text) || bystanderName.In(text):
		return Sign{OtherProgram, Proof}
	}
	return Sign{UnfamiliarProgram, Hint}
}

// IsFromCCM reports whether a log has a line that only a CCM writes, and none that proves another author.
func IsFromCCM(log string) bool {
	found := false
	for line := range strings.Lines(log) {
		switch SignOf(strings.TrimRight(line, "\n")) {
		case Sign{OtherProgram, Proof}:
			return false
		case Sign{CCM, Proof}:
			found = true
		}
	}
	return found
}

// IsFromOtherComponent reports whether a line's wording shows that the kubelet, an autoscaler or the like wrote it.
func IsFromOtherComponent(line string) bool { return hasWordingOfOtherProgram(phrase.NewText(line)) }

var failedInstall = phrase.AnyOf(
	`(INSTALLATION|UPGRADE) FAILED: `,
	`[Hh]elm (install|upgrade) failed`,
	`release \S+ failed, and has been uninstalled`,
	`can't (update or )?install (loaded)?[Cc]hart`,
)

// IsFailedInstallOfCCM reports whether Helm, or a controller that runs it, says in a line that it could not install a CCM.
func IsFailedInstallOfCCM(line string) bool {
	text := phrase.NewText(line)
	isInstalled := strings.Contains(line, "still in use") || strings.Contains(line, "exists and cannot be imported")
	// A chart's name need not stand alone, since joining a wrapped line may lose the space before it.
	namesCCM := ccmName.In(text) || strings.Contains(line, "cloud-provider-")
	return failedInstall.In(text) && namesCCM && !isInstalled
}
