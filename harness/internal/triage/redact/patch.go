package redact

import (
	"encoding/json"
)

// PatchWarning is printed beside a patch that Patch has changed.
const PatchWarning = "the patch has " + Marker + " in place of a credential: put the real value back before you apply it"

// Patch returns a JSON patch without its credentials, and whether it had any.
func (r *Redactor) Patch(patch json.RawMessage) (json.RawMessage, bool) {
	var fields any
	if json.Unmarshal(patch, &fields) != nil {
		return patch, false
	}
	tally := Tally{}
	fields = r.redactJSON(fields, tally)
	if len(tally) == 0 {
		return patch, false
	}
	redacted, _ := json.Marshal(fields) // It came from JSON.
	return redacted, true
}

func (r *Redactor) redactJSON(value any, tally Tally) any {
	switch v := value.(type) {
	case string:
		return r.quote(v, tally)
	case map[string]any:
		name, _ := v["name"].(string)
		text, _ := v["value"].(string)
		if isCredential(name, text) {
			v["value"] = Marker
			tally.add(namedValues)
		}
		for key, item := range v {
			v[key] = r.redactJSON(item, tally)
		}
	case []any:
		words := make([]string, len(v))
		for i, item := range v {
			words[i], _ = item.(string)
		}
		redactWords(words, tally)
		for i, item := range v {
			if words[i] != "" {
				item = words[i]
			}
			v[i] = r.redactJSON(item, tally)
		}
	}
	return value
}
