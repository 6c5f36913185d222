package scenario

import "testing"

func TestAScenarioNamesAPodRangeInAnySpellingButTheWholeNetworks(t *testing.T) {
	for text, want := range map[string]bool{
		"10.244.0.0/24":                true,
		`10\.244\.1\.\d+`:              true,
		"10[.]244[.]0[.]5":             true,
		"--cluster-cidr=10.244.0.0/16": false,
		"110.244.0.1":                  false,
		"10.96.0.1":                    false,
	} {
		for place, s := range map[string]*Scenario{
			"a step": {Install: []Step{{Run: text}}},
			"a file": {Files: map[string][]byte{"ccm.yaml": []byte(text)}},
		} {
			if s.NamesPodRange() != want {
				t.Errorf("%s in %s: want %t", text, place, want)
			}
		}
	}
}

func TestTheCheckOfARouteNamesAPodRange(t *testing.T) {
	for name, want := range map[string]bool{"routes-not-configured": true, "harvester-cloud-config": false, "healthy": false} {
		s, err := Open(name)
		if err != nil || s.NamesPodRange() != want {
			t.Errorf("%s: want %t; %v", name, want, err)
		}
	}
}
