package cli_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// A secretGenerator makes up secrets, puts them into a snapshot, and records where it put each.
type secretGenerator struct {
	random *rand.Rand
	// secrets maps each text that must not come out to a description of where it was put.
	secrets map[string]string
	// repeated are credentials that logs repeat bare, so that only their value gives them away.
	repeated []string
}

func newSecretGenerator(seed uint64) *secretGenerator {
	return &secretGenerator{random: rand.New(rand.NewPCG(seed, 0)), secrets: map[string]string{}}
}

func (g *secretGenerator) randomString(place string, length int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	secret := make([]byte, length)
	for i := range secret {
		secret[i] = alphabet[g.random.IntN(len(alphabet))]
	}
	secret[1+g.random.IntN(length-1)] = '7'
	// Each half is recorded, because a part of a secret is a leak too.
	g.secrets[string(secret[:length/2+4])] = place
	g.secrets[string(secret[length/2-4:])] = place
	return string(secret)
}

func (g *secretGenerator) secret(place string) string {
	return g.randomString(place, 10+g.random.IntN(30))
}

// password makes up a pronounceable word, which does not look random.
func (g *secretGenerator) password(place string) string {
	const (
		consonants = "bdgklmnprstvz"
		vowels     = "aeiou"
		syllables  = 5
	)
	var word []byte
	for range syllables {
		word = append(word, consonants[g.random.IntN(len(consonants))], vowels[g.random.IntN(len(vowels))])
	}
	g.secrets[string(word)] = place
	return string(word)
}

// fillWithPasswords puts a new password in place of each §.
func (g *secretGenerator) fillWithPasswords(form string) string {
	text := form
	for strings.Contains(text, "§") {
		text = strings.Replace(text, "§", g.password(form), 1)
	}
	return text
}

// pin is a short number under a password's name. The name is noted with it, since the digits alone may be anything.
func (g *secretGenerator) pin() string {
	pin := fmt.Sprint("password=", 10000+g.random.IntN(90000))
	g.secrets[pin] = "a short number"
	return pin
}

func (g *secretGenerator) uuid(place string) string {
	hex := fmt.Sprintf("%016x%016x", g.random.Uint64(), g.random.Uint64())
	uuid := strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-")
	g.secrets[uuid[:18]] = place
	return uuid
}

// wrappedToken is a token that a terminal has broken in two.
func (g *secretGenerator) wrappedToken() string {
	const width = 80
	line := strings.Repeat("-", 45+g.random.IntN(10)) + " ZORK_TOKEN=" + g.randomString("a wrapped token", 36)
	g.secrets[line[width:]] = "the rest of a wrapped token"
	return line[:width] + "\n" + line[width:]
}

// accounts returns what only --anonymize has to replace, in a message.
func (g *secretGenerator) accounts() (message string, ids []string) {
	anonymous := newSecretGenerator(g.random.Uint64())
	account := fmt.Sprint(100_000_000_000 + g.random.Int64N(900_000_000_000))
	subscription := anonymous.uuid("")
	project := anonymous.password("")
	mailbox := anonymous.password("")
	message = fmt.Sprintf(" arn:aws:iam::%s:root /subscriptions/%s/x projects/%s/zones/a %s@corp.test", account, subscription,
		project, mailbox)
	return message, []string{account, subscription, project, mailbox}
}

// issueText is what a reporter writes around the evidence. A log repeats the password that a command in it prints.
func (g *secretGenerator) issueText() []byte {
	decoded := g.password("a decoded Secret")
	g.repeated = append(g.repeated, decoded)
	return []byte(strings.Join([]string{
		g.fillWithPasswords("It fails, though § works in the console."),
		g.fillWithPasswords("helm install ccm zork/ccm --set login=§"),
		"```", g.fillWithPasswords("env:\n  ZORK_TOKEN:\n    value: §\n  ZORK_LOGIN: §"), "```",
		"```", g.fillWithPasswords("[Global]\r\npassword=§ § §\r\nlogin = §"), "```",
		"$ kubectl get secret zork -o jsonpath='{.data.a}' | base64 -d", decoded,
		g.wrappedToken(),
	}, "\n"))
}

// fillWithSecrets puts a new secret in place of each §.
func (g *secretGenerator) fillWithSecrets(form string) string {
	text := form
	for strings.Contains(text, "§") {
		text = strings.Replace(text, "§", g.secret(form), 1)
	}
	return text
}

// fillAndRepeat puts a new secret in place of the §, and has logs repeat it, both bare and in base64.
func (g *secretGenerator) fillAndRepeat(place, form string) string {
	secret := g.secret(place)
	encoded := base64.StdEncoding.EncodeToString([]byte(secret))
	g.secrets[encoded] = place + ", in base64"
	g.repeated = append(g.repeated, secret, encoded)
	return strings.Replace(form, "§", secret, 1)
}

func (g *secretGenerator) privateKey(separator string) string {
	const label = " PRIVATE" + " KEY-----"
	lines := []string{
		"-----BEGIN" + label,
		g.randomString("a key", 64),
		g.randomString("a key", 64),
		g.randomString("a key", 20),
		"-----END" + label,
	}
	return strings.Join(lines, separator)
}

// logText has credentials in the forms that programs print. They are shuffled, because a report cuts a long line short.
func (g *secretGenerator) logText() string {
	wrapped := base64.StdEncoding.EncodeToString([]byte(g.privateKey("\n")))
	g.secrets[wrapped[60:90]] = "a key in base64"
	parts := append([]string{
		g.privateKey(`\n`),
		wrapped,
		"ey" + "J" + g.randomString("a JWT", 20) + "." + g.randomString("a JWT", 40) + "." + g.randomString("a JWT", 43),
		"gh" + "p_" + g.randomString("a token", 36),
	}, g.repeated...)
	for _, form := range []string{
		`--token=§`,
		`--api-key §`,
		`FLAG:--password="§"`,
		`password=§`,
		`{"clientSecret":"§"}`,
		`{\"token\":\"§\"}`,
		`{Zone:a Password:§}`,
		`secretKey: §,`,
		`postgres://me:§@db/x`,
		`/v1?a=b&access_token=§`,
		`Authorization: Bearer §`,
		`Authorization: Basic §`,
		`bearer §`,
	} {
		parts = append(parts, g.fillWithSecrets(form))
	}
	for _, form := range []string{
		`password=§ § §,`,
		`http://§:§@proxy:3128`,
		`§:§@proxy.test`,
		`run -p §`,
		`invalid port ":§" after host`,
	} {
		parts = append(parts, g.fillWithPasswords(form))
	}
	parts = append(parts, g.pin()+",", "refused "+g.randomString("a bare token", 64), "me@pve!ccm="+g.uuid("Proxmox's token"))
	g.random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return " " + strings.Join(parts, " ")
}

func (g *secretGenerator) addToMetadata(meta *metav1.ObjectMeta) {
	metav1.SetMetaDataAnnotation(meta, corev1.LastAppliedConfigAnnotation, g.fillWithSecrets(`{"env":[{"name":"A","value":"§"}]}`))
	metav1.SetMetaDataAnnotation(meta, "example.test/note", g.secret("an annotation"))
	metav1.SetMetaDataLabel(meta, "example.test/token", g.secret("a label"))
}

func (g *secretGenerator) addToPodSpec(spec *corev1.PodSpec) {
	c := &spec.Containers[0]
	c.Env = append(c.Env,
		corev1.EnvVar{Name: "ORDINARY", Value: g.secret("an ordinary variable")},
		corev1.EnvVar{Name: "API_TOKEN", Value: g.fillAndRepeat("a variable", "§")},
		corev1.EnvVar{Name: "A", Value: g.fillAndRepeat("an expanded variable", "§")},
		corev1.EnvVar{Name: "PROXY", Value: g.fillAndRepeat("a proxy", "http://me:§@proxy:3128")},
	)
	c.Args = append(c.Args,
		g.fillAndRepeat("a flag", "--token=§"),
		"--password", g.fillAndRepeat("a flag's next word", "§"),
		"--client-secret=$(A)",
		g.fillWithSecrets("--endpoint=https://me:§@api.test"),
	)
	proxyPassword := g.password("the start of a proxy's password")
	g.repeated = append(g.repeated, proxyPassword)
	c.Env = append(c.Env, corev1.EnvVar{Name: "HTTPS_PROXY", Value: "http://me:" + proxyPassword + "#x@proxy:3128"})
	c.Args = append(c.Args, "-p", g.password("a one-letter flag"), g.fillWithPasswords("-k=§"), g.fillWithPasswords("--upstream=§:§@proxy"))
	c.StartupProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{
		Path: g.fillWithSecrets("/healthz?token=§"), HTTPHeaders: []corev1.HTTPHeader{{Name: "X-Custom", Value: g.secret("a header")}},
	}}}
	logout := &corev1.ExecAction{Command: []string{"logout", "--token", g.secret("a hook")}}
	c.Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: logout}}
	spec.InitContainers = append(spec.InitContainers, corev1.Container{
		Name:    "setup",
		Image:   c.Image,
		Command: []string{"sh", "-c", g.fillWithSecrets("export DB_PASSWORD='§'\nlogin --api-key § \\\n  --token \"§\"")},
	})
	spec.Volumes = append(spec.Volumes,
		corev1.Volume{Name: "flex", VolumeSource: corev1.VolumeSource{FlexVolume: &corev1.FlexVolumeSource{
			Options: map[string]string{"password": g.secret("flexVolume")},
		}}},
		corev1.Volume{Name: "csi", VolumeSource: corev1.VolumeSource{CSI: &corev1.CSIVolumeSource{VolumeAttributes: map[string]string{
			"accessKey": g.secret("CSI"), g.fillWithSecrets("s3://me:§@bucket"): "a map's key",
		}}}})
}

// addToSnapshot puts secrets all over s, and returns a Secret and a ConfigMap to go with it.
func (g *secretGenerator) addToSnapshot(s *snapshot.Snapshot) []byte {
	escaped := g.secret("a Secret, in a URL") + "/+ &"
	g.repeated = append(g.repeated, url.QueryEscape(escaped))
	meta := metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "planted"}
	configs, _ := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": []any{
		corev1.Secret{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: meta, Data: map[string][]byte{
			"a":          []byte(g.fillAndRepeat("a Secret", "§")),
			"b":          []byte(escaped),
			"cloud.conf": []byte(g.fillAndRepeat("a Secret's file", "[Global]\npassword = §\n")),
		}},
		corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: meta, Data: map[string]string{
			"plain": g.secret("a ConfigMap"), "token": g.fillAndRepeat("a ConfigMap's token", "§"),
		}},
	}})
	for _, node := range s.Nodes {
		g.addToMetadata(&node.ObjectMeta)
		node.Annotations["k3s.io/node-args"] = g.fillAndRepeat("node-args", `["server","--token","§"]`)
		node.Annotations["k3s.io/node-env"] = g.fillAndRepeat("node-env", `{"K3S_TOKEN":"§"}`)
	}
	for _, d := range s.Deployments {
		g.addToMetadata(&d.ObjectMeta)
		g.addToPodSpec(&d.Spec.Template.Spec)
	}
	for _, d := range s.DaemonSets {
		g.addToPodSpec(&d.Spec.Template.Spec)
	}
	for _, pod := range s.Pods {
		g.addToMetadata(&pod.ObjectMeta)
		if workloads.Suspects()(pod) {
			g.addToPodSpec(&pod.Spec)
		} else {
			c := &pod.Spec.Containers[0]
			c.Env = append(c.Env, corev1.EnvVar{Name: "DB_PASSWORD", Value: g.fillAndRepeat("a bystander's variable", "§")})
		}
	}
	g.addToMessages(s)
	return configs
}

func (g *secretGenerator) addToMessages(s *snapshot.Snapshot) {
	for _, pod := range s.Pods {
		for _, status := range pod.Status.ContainerStatuses {
			if end := status.LastTerminationState.Terminated; end != nil {
				end.Message += g.logText()
			}
		}
	}
	for _, event := range s.Events {
		event.Message += g.logText()
	}
	for i, log := range s.Logs {
		lines := strings.Split(log.Text, "\n")
		for j, line := range lines {
			if strings.HasPrefix(line, "E") || strings.HasPrefix(line, "F") || strings.HasPrefix(line, "panic") {
				lines[j] += g.logText()
			}
		}
		s.Logs[i].Text = g.privateKey("\n") + "\n" + g.wrappedToken() + "\n" + strings.Join(lines, "\n")
	}
	s.Lines = append(strings.Split(g.privateKey("\n"), "\n"), g.fillWithSecrets("  password: §"), g.logText())
	s.Unseen = append(s.Unseen, "the log of a pod:"+g.logText())
}
