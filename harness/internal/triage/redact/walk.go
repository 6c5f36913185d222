package redact

import (
	"reflect"
	"sync"
)

// A walker visits all that JSON would write of a value, so that no field can be forgotten.
// It writes only what changes, and so may run over a value that others read.
type walker struct {
	// node sees a pointer to each struct, []string and map[string]string, before their strings. It may be nil.
	node func(field string, pointer any)
	// text returns what a string becomes.
	text func(field, text string) string
}

// enumField is the field name given for strings of a type of their own, such as a pod's phase.
const enumField = "enum"

var (
	plainString = reflect.TypeFor[string]()
	stringList  = reflect.TypeFor[[]string]()
	stringMap   = reflect.TypeFor[map[string]string]()
	// fieldsByType holds a []field for each struct type.
	fieldsByType sync.Map
)

type field struct {
	index int
	name  string
}

func fieldsOf(t reflect.Type) []field {
	cached, _ := fieldsByType.Load(t)
	fields, known := cached.([]field)
	if !known {
		for f := range t.Fields() {
			if f.IsExported() && f.Tag.Get("json") != "-" && mayHoldText(f.Type) {
				fields = append(fields, field{f.Index[0], f.Name})
			}
		}
		fieldsByType.Store(t, fields)
	}
	return fields
}

func mayHoldText(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return mayHoldText(t.Elem())
	case reflect.String, reflect.Struct, reflect.Map, reflect.Interface:
		return true
	default:
		return false
	}
}

func (w walker) walk(pointer any) { w.value("", reflect.ValueOf(pointer)) }

func (w walker) value(name string, v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		w.visitString(name, v)
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			w.value(name, v.Elem())
		}
	case reflect.Struct:
		w.visit(name, v)
		for _, f := range fieldsOf(v.Type()) {
			w.value(f.name, v.Field(f.index))
		}
	case reflect.Slice:
		if v.Len() > 0 && v.Type() == stringList {
			w.visit(name, v)
		}
		for i := range v.Len() {
			w.value(name, v.Index(i))
		}
	case reflect.Map:
		if v.Len() > 0 {
			w.entries(name, v)
		}
	default:
	}
}

func (w walker) visitString(name string, v reflect.Value) {
	text := v.String()
	if text == "" {
		return
	}
	if v.Type() != plainString {
		name = enumField
	}
	result := w.text(name, text)
	if result != text && v.CanSet() {
		v.SetString(result)
	}
}

func (w walker) visit(name string, v reflect.Value) {
	if w.node != nil && v.CanAddr() {
		w.node(name, v.Addr().Interface())
	}
}

func (w walker) entries(name string, v reflect.Value) {
	if v.Type() == stringMap {
		w.visit(name, v)
	}
	// Changes wait until the end, or the loop could meet a renamed entry again.
	type change struct{ oldKey, key, item reflect.Value }
	var changes []change
	key := reflect.New(v.Type().Key()).Elem()
	item := reflect.New(v.Type().Elem()).Elem()
	for entry := v.MapRange(); entry.Next(); {
		changed := false
		recording := walker{w.node, func(field, text string) string {
			result := w.text(field, text)
			changed = changed || result != text
			return result
		}}
		key.SetIterKey(entry)
		item.SetIterValue(entry)
		recording.value(name, key)
		recording.value(name, item)
		if changed {
			changes = append(changes, change{entry.Key(), key, item})
			key = reflect.New(key.Type()).Elem()
			item = reflect.New(item.Type()).Elem()
		}
	}
	for _, change := range changes {
		v.SetMapIndex(change.oldKey, reflect.Value{})
	}
	for _, change := range changes {
		v.SetMapIndex(change.key, change.item)
	}
}

// eachDistinctText returns a walker's text function that changes nothing, and passes each text to visit once, unescaped.
func eachDistinctText(visit func(text string)) func(field, text string) string {
	seen := map[string]bool{}
	return func(_, text string) string {
		if !seen[text] {
			seen[text] = true
			visit(unescaped(text))
		}
		return text
	}
}
