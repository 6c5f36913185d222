// Package logs reads log lines: which program wrote them, which of them are errors that still hold,
// and where they stand in a person's prose. It does no I/O, and knows nothing of causes.
package logs
