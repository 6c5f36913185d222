package upstream

// The library has had a port for webhooks since the first of these versions. Since the second, it opens it only if --webhooks names any.
const (
	webhookPortAdded    minor = 27
	webhookPortOnDemand minor = 32
)

// OpensWebhookPort reports whether the command is known to listen on its --webhook-secure-port, unless that is 0.
// No feature gate has a say in that.
func (v Version) OpensWebhookPort(namesWebhooks bool) bool {
	return namesWebhooks || (v.minor >= webhookPortAdded && v.minor < webhookPortOnDemand)
}

// SharedPort judges a --secure-port that is the webhook's port too. That is refused even where the latter would not be opened.
func (v Version) SharedPort() Verdict {
	if v.minor < webhookPortAdded {
		return Verdict{}
	}
	return Verdict{Rejected: true, Certain: true, Reason: "is refused since " + webhookPortAdded.String()}
}
