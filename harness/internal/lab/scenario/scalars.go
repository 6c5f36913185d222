package scenario

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"k8s.io/client-go/util/jsonpath"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Ref is an object, written "Kind namespace/name".
type Ref struct{ object.Ref }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Ref) UnmarshalText(text []byte) (err error) {
	r.Ref, err = object.Parse(string(text))
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (r Ref) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Duration is a length of time, written with its unit.
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a duration such as 30s", text)
	}
	d.Duration = parsed
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Pattern is a regular expression that has to match a whole value.
type Pattern struct {
	text  string
	whole *regexp.Regexp
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	p.text = string(text)
	// It is compiled alone first, so that an error quotes only what the user wrote.
	if _, err := regexp.Compile(p.text); err != nil {
		return err
	}
	p.whole, err = regexp.Compile(`^(?s:` + p.text + `)$`)
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (p Pattern) MarshalText() ([]byte, error) { return []byte(p.text), nil }

// Matching makes a pattern that is to be written out. It is compiled when it is read back.
func Matching(expression string) Pattern { return Pattern{text: expression} }

// With returns the pattern with a literal text in place of a placeholder.
func (p Pattern) With(placeholder, literal string) (Pattern, error) {
	var filled Pattern
	err := filled.UnmarshalText([]byte(strings.ReplaceAll(p.text, placeholder, regexp.QuoteMeta(literal))))
	return filled, err
}

// Match reports whether all of value matches.
func (p Pattern) Match(value string) bool { return p.whole.MatchString(value) }

func (p Pattern) String() string { return p.text }

// JSONPath is a template as kubectl's -o jsonpath takes it.
type JSONPath string

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *JSONPath) UnmarshalText(text []byte) error {
	*p = JSONPath(text)
	if !strings.Contains(string(text), "{") {
		return fmt.Errorf("%q selects nothing: write it like '{.status.phase}'", text)
	}
	return jsonpath.New("").Parse(string(text))
}

// Select fills the template from a decoded JSON document. A missing key gives no text.
func (p JSONPath) Select(document any) (string, error) {
	template := jsonpath.New("").AllowMissingKeys(true)
	if err := template.Parse(string(p)); err != nil {
		return "", err
	}
	var value strings.Builder
	err := template.Execute(&value, document)
	return value.String(), err
}
