package redact_test

import (
	"crypto/sha512"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/redact"
)

// fake makes a credential at run time, so that no scanner finds one in this file.
func fake(seed string, length int) string {
	sum := sha512.Sum512([]byte(seed))
	return strings.NewReplacer("+", "x", "/", "7").Replace(base64.StdEncoding.EncodeToString(sum[:]))[:length]
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func keyLines() []string {
	const label = " RSA PRIVATE" + " KEY-----"
	return []string{"-----BEGIN" + label, fake("a", 64), fake("b", 64), fake("c", 64), fake("d", 22) + "==", "-----END" + label}
}

func TestOnlyTheValueGoes(t *testing.T) {
	for _, form := range []string{
		`--token=§ --v=2`, `ccm --token § --v=2`, `ccm -api_key='§'`, "ccm --password \\\n  § \\\n --v=2", `I0102 flags.go:64] FLAG: --token="§"`,
		`["server","--token","§","--tls-san","x"]`, "args:\n- --token\n- §\n- --v=2", `export HCLOUD_TOKEN=§; run`, `DB_PASS=§ ./run --v=2`,
		`{"clientSecret":"§","region":"a"}`, `"{\"aadClientSecret\": \"§\"}"`, `{"K3S_TOKEN":"§"}`, "auth:\n  password: §\n  user: me",
		"[Global]\npassword = §\nregion = a", `conf="[Global]\npassword=§\nregion=a"`, "password: |\n  §\nuser: me", `{Region:a Password:§ Zone:b}`,
		`main.Config{Token:"§", Zone:"b"}`, `map[X-Auth-Token:[§] Accept:[json]]`, `{"name":"API_TOKEN","value":"§"}`, "- name: API_TOKEN\n  value: §",
		`EnvVar{Name:API_TOKEN,Value:§,ValueFrom:nil,}`, `Get "https://me:§@api.test/v1": EOF`, `redis://:§@db:6379`, `https://api.test/?a=b&access_token=§&c=d`,
		`Authorization: Bearer §`, `curl -H "Authorization: Basic §" x`, `curl -u me:§ x`, `me:§@tcp(db:3306)/x`, `cannot sign in with password: §`,
		`level=error token=§ msg=x`, `<password>§</password>`, `AccountName=a;AccountKey=§;Suffix=b`, `"command failed" err="refused: token=§"`,
		`https://administrator@vsphere.local:§@vc.test/sdk`, `--proxy=admin:§@proxy.test:3128`, `via me@corp.test:§@10.0.0.1:3128 failed`, `HTTPS_PROXY=me:§@proxy.test`,
		`echo § > /c/token`, `printf '%s' "§" >>/c/password; run`, `echo -n '§' | tee /c/api-key`, `echo § | docker login --password-stdin`,
	} {
		for _, value := range []string{fake(form, 32), "hunter" + "2", "sword" + "fish"} {
			want := strings.ReplaceAll(form, "§", redact.Marker)
			for _, text := range []string{strings.ReplaceAll(form, "§", value), want} {
				if got := new(redact.Redactor).Text(text); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		}
	}
}

func TestValuesThatTheirLooksGiveAway(t *testing.T) {
	check := func(value string, forms ...string) {
		for _, form := range forms {
			want := strings.ReplaceAll(form, "§", redact.Marker)
			for _, text := range []string{strings.ReplaceAll(form, "§", value), want} {
				if got := new(redact.Redactor).Text(text); got != want {
					t.Errorf("%q became %q, want %q", text, got, want)
				}
			}
		}
	}
	for _, value := range []string{"Vmw4re" + "!pass", "9aB/" + fake("u", 8), "12/" + fake("u", 8), "a/b@" + fake("u", 8), "p@ss" + "W0rd"} {
		check(value, `Post "https://administrator@vsphere.local:§@vc.test/sdk": EOF`, `https://u:§@vc.test`, `http://a.test:80,https://u:§@vc.test/sdk`, `--proxy=u:§@proxy.test:3128`)
	}
	for _, seed := range []string{"a", "b", "c", "d"} {
		check(fake(seed, 22), `--ak=§ --sk § --metal-hmac=§`, `FLAG: --robot="§"`, `using token § for x`, `the api key is "§".`, `hmac §`, `echo § > /c/x`, `me:§@db.test`)
	}
	check("Tr0ub4dor"+"&3xyz", `login failed for admin with password §`, `password "§" is wrong`)
}

func TestCredentialsWithoutAName(t *testing.T) {
	key := keyLines()
	whole := strings.Join(key, "\n")
	for _, credential := range []string{
		"ey" + "J" + fake("h", 20) + ".ey" + "J" + fake("p", 40) + "." + fake("s", 43), "AK" + "IA" + strings.ToUpper(fake("a", 16)),
		"gh" + "p_" + fake("g", 36), "abcdef." + strings.ToLower(fake("k", 15)) + "1",
		whole, strings.Join(key, `\n`), strings.Join(key, `\\n`), strings.Join(key, " "), strings.Join(key, "\r\n    "), strings.Join(key, "\nI0102 03:04:05.1 1 main.go:1] "),
		strings.Join(key[:3], "\n"), strings.Join(key[2:], "\n"), whole[:50], encode(whole), encode(whole)[:76] + "\n" + encode(whole)[76:152],
		encode("users:\n- user:\n    token: " + fake("t", 20)),
	} {
		const before, after = "read ", "\nError: it is refused"
		if got := new(redact.Redactor).Text(before + credential + after); got != before+redact.Marker+after {
			t.Errorf("%q became %q", credential, got)
		}
	}
}

func TestColoursHideNoCredential(t *testing.T) {
	if got := new(redact.Redactor).Text("\x1b[36mtoken\x1b[0m=" + fake("c", 20)); got != "token="+redact.Marker {
		t.Errorf("got %q", got)
	}
}

func TestEvidenceSurvives(t *testing.T) {
	for _, line := range []string{
		`token is invalid`, `secret "x" not found`, `couldn't find key token in Secret a/b`, `references non-existent secret key: cloud.conf`,
		`--token-file=/etc/token --secret-name=cloud --use-service-account-credentials=true --use-service-account-credentials --v=2`,
		`--tls-private-key-file=tls.key --kubelet-client-key=/etc/kubernetes/pki/client.key --token=$(TOKEN) --password "$PASSWORD" --token=${token}`,
		`APIServerWebhookAuthenticationToken=true|false (ALPHA - default=false)`,
		`--enable-bootstrap-token-auth=true --authentication-token-webhook-cache-ttl=10s`, `FLAG: --token=""`, `unknown flag: --token`, `--token is required`,
		`failed to fetch anonymous token: unexpected status: 401 Unauthorized`, `cannot get token: Post "https://id.test/v3/auth/tokens": EOF`,
		`loading credentials: NoCredentialProviders: no valid providers`, `refreshing token: AADSTS7000215: Invalid client secret`, `bad token: 401 Unauthorized`,
		`getting secret: secrets "x" is forbidden: User "system:serviceaccount:kube-system:token:a" cannot get`, `reading credentials: open /etc/x: is a directory`,
		`invalid bearer token`, `Bearer authentication failed`, `Basic authentication failed`, `{Token: Region:fsn1}`, `token_source.go:185] Unable to rotate token: EOF`,
		`image "example.test/vault-token:v1.2.3@sha256:` + strings.Repeat("0a", 32) + `"`, `dial tcp auth:443: i/o timeout`, `https://example.test:443/a@b`,
		`kubectl create secret generic x --from-file=token=FILE`, `key="kube-system/coredns-5d78c9869d-x2v7k"`, `secret="kube-system/cloud-config"`, `node-1.18849c1f3a2b4c5d`,
		"secret:\n  secretName: cloud\n  defaultMode: 420", `environment variable "HCLOUD_TOKEN" is required`, `HCLOUD_TOKEN:  <set to the key 'token' in secret 'hcloud'>`,
		`failed to refresh cached credentials: EC2RoleRequestError`, `bad token: InvalidOAuth2Token`, `bad token: invalid_oauth2_grant`, `no credentials: InvalidEC2ID.NotFound`,
		`nginx:1.27@sha256:` + strings.Repeat("0a", 32), `docker://nginx:v1-a@sha256:` + strings.Repeat("0a", 32), `oci://hub.test:5000/a/B:v1@sha256:` + strings.Repeat("0a", 32),
		`host:443/path@x`, `https://host:443/users/me@corp.test/x`, `https://[::1]:443/a@b.test/`, `user:me2@corp.test`, `{User:administrator@vsphere.local Port:443}`,
		`password authentication failed`, `password base64 is bad`, `secret vsphere-creds2 not found`, `token RotateKubeletServerCertificate`, `password for admin2`,
		`echo $TOKEN > /c/token`, `echo ready > /c/state`, `--zone-id=` + fake("z", 22), `--resource=MC_myRG_myAKS_eastus`, `--disk=standard --sk=1`,
	} {
		if got := new(redact.Redactor).Text(line); got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{`--token "a b" password: |` + "\n x", strings.Join(keyLines(), "\n"), `a://b:c@d {"name":"TOKEN","value":"e"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var r redact.Redactor
		if once := r.Text(text); r.Text(once) != once {
			t.Errorf("%q became %q, and then %q", text, once, r.Text(once))
		}
	})
}
