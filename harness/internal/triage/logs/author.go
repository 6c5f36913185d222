package logs

import "strings"

var (
	ccmWording = pattern(strings.Join([]string{
		`(?i:could not init cloud provider|cloud provider could not be initialized)`,
		` (node_controller|controllermanager)\.go:\d+\] `,
		`lock \S*cloud-controller-manager`,
	}, "|"))
	ccmMention = pattern(`(?i)` + strings.Join([]string{
		`cloud[- _]?(controller|provider|node|config)`,
		`\bccm\b|\bcpi\b`,
		`machine[- ](actuator|controller)`,
		`node_(lifecycle_)?controller\.go|route_controller\.go`,
		`error running controllers`,
		`nodemanager\.go`,
		`govmomi`,
		`\b10258\b`,
	}, "|"))
	otherComponentWording = pattern(strings.Join([]string{
		`kubelet\[\d+\]|run Kubelet|kubelet flag`,
		`cloud_provider_builder|_cloud_provider\.go`,
		`/csi/`,
		`Reconciler error`,
		`lock \S*kube-(controller-manager|scheduler)`,
	}, "|"))
)

// IsFromCCM reports whether a text has words that only a CCM logs.
func IsFromCCM(text string) bool { return ccmWording().MatchString(text) }

// MentionsCCM reports whether a line has anything to do with a cloud controller.
func MentionsCCM(line string) bool { return ccmMention().MatchString(line) }

// IsFromOtherComponent reports whether a line shows that the kubelet, an autoscaler or the like wrote it.
// Those speak of cloud providers too.
func IsFromOtherComponent(line string) bool { return otherComponentWording().MatchString(line) }
