//go:build !unix

package host

func freeSpace(string) (bytes uint64, known bool) { return 0, false }
