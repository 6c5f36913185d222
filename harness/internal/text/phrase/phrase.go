// Package phrase tries many regular expressions on many lines. It first looks for the words that a match has to have,
// which is far cheaper than compiling and running the expression.
package phrase

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// Lazy compiles an expression when it is first used, which keeps that cost out of every command's start.
// Several arguments are alternatives.
func Lazy(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

// A Text is a line beside its lower case, in which the words are looked for.
type Text struct{ whole, lower string }

// NewText prepares a line.
func NewText(line string) Text { return Text{line, strings.ToLower(line)} }

func (t Text) String() string { return t.whole }

// A Phrase is a regular expression that is compiled only once a text has its words.
type Phrase struct {
	words func() []string
	// Expression returns the compiled expression.
	Expression func() *regexp.Regexp
}

// Parse checks an expression that a file gives.
func Parse(expression string) (Phrase, error) {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return Phrase{}, err
	}
	words := requiredLiterals(parsed)
	return Phrase{
		words:      func() []string { return words },
		Expression: Lazy(expression),
	}, nil
}

// New is for an expression in the source. It does no work until the phrase is used, and then panics if the expression is not valid.
func New(expression string) Phrase {
	parsed := sync.OnceValue(func() Phrase {
		p, err := Parse(expression)
		if err != nil {
			panic(err)
		}
		return p
	})
	return Phrase{
		words:      func() []string { return parsed().words() },
		Expression: func() *regexp.Regexp { return parsed().Expression() },
	}
}

// Words are in lower case, and every match has one of them. There are none if the expression has no such words.
func (p Phrase) Words() []string { return p.words() }

func (p Phrase) mayBeIn(text Text) bool {
	words := p.words()
	for _, word := range words {
		if strings.Contains(text.lower, word) {
			return true
		}
	}
	return len(words) == 0
}

// Submatches is regexp's FindStringSubmatch.
func (p Phrase) Submatches(text Text) []string {
	if !p.mayBeIn(text) {
		return nil
	}
	return p.Expression().FindStringSubmatch(text.whole)
}

// Indexes is regexp's FindStringSubmatchIndex.
func (p Phrase) Indexes(text Text) []int {
	if !p.mayBeIn(text) {
		return nil
	}
	return p.Expression().FindStringSubmatchIndex(text.whole)
}

// In reports whether the text has a match.
func (p Phrase) In(text Text) bool { return p.mayBeIn(text) && p.Expression().MatchString(text.whole) }

// A List is a number of alternatives.
type List []Phrase

// AnyOf makes a list of expressions in the source.
func AnyOf(expressions ...string) List {
	list := make(List, len(expressions))
	for i, expression := range expressions {
		list[i] = New(expression)
	}
	return list
}

// In reports whether the text has a match of one of the phrases.
func (l List) In(text Text) bool {
	return slices.ContainsFunc(l, func(p Phrase) bool { return p.In(text) })
}
