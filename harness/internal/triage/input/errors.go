package input

import (
	"archive/tar"
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

var (
	errEmpty     = errors.New("it is empty; check the command that should have written it")
	errBinary    = errors.New("it is binary, and not a tar, gzip or zip archive; give a cluster-info dump, YAML, JSON or text")
	errTruncated = errors.New("it is truncated, and a part of a cluster could look healthy; save or download it again")
	errCorrupt   = errors.New("it is damaged, and does not unpack; save or download it again")
)

// A fatalError ends the whole read, wherever in an archive it arises. Other errors in one file of many are only noted.
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

func isFatal(err error) bool {
	_, pastLimit := errors.AsType[limits.Error](err)
	_, fatal := errors.AsType[fatalError](err)
	return pastLimit || fatal
}

// explainDamage replaces a decoder's error with one that says what to do.
func explainDamage(err error) error {
	_, badDeflate := errors.AsType[flate.CorruptInputError](err)
	switch {
	case isFatal(err):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errTruncated
	case badDeflate, errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader), errors.Is(err, tar.ErrHeader):
		return errCorrupt
	}
	return err
}
