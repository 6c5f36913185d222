package fromsnapshot

import (
	"path"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// serveWorkingImage serves the subject's stand-in under a second name, which the fix then uses.
func (d *draft) serveWorkingImage() {
	working := *d.image()
	working.Name = "ccm-repro.test/replay/" + path.Base(working.Path()) + "-mended"
	d.standIns.Images = append(d.standIns.Images, working)
	d.fault.Inputs.Image = working.Name
	d.fixed.container().Image = working.Name
}

func absentImage(d *draft) error {
	d.serveWorkingImage()
	absent := d.image().Name
	d.standIns.Images = slices.DeleteFunc(d.standIns.Images, func(image scenario.Image) bool { return image.Name == absent })
	d.expectEvent("Failed", "not found")
	d.noteFaithful("The registry does not have its image.")
	return nil
}

func unreachableRegistry(d *draft) error {
	const host = "unreachable.test"
	d.serveWorkingImage()
	d.subject.container().Image = host + "/" + d.image().Path()
	d.scenario.Files["hosts.toml"] = []byte("server = \"http://" + scenario.CloudAddress + ":5000\"\n[host]\n")
	d.node().Files["/etc/containerd/certs.d/"+host+"/hosts.toml"] = "hosts.toml"
	d.expectEvent("Failed", "connection refused")
	d.noteSimulated("Its image is on %s, which refuses connections.", host)
	return nil
}

func foreignImage(d *draft) error {
	d.serveWorkingImage()
	d.image().Architecture = "s390x"
	d.expectEvent("Failed", "no match for platform")
	d.noteSimulated("Its image is published for s390x alone.")
	return nil
}
