//go:build !unix

package machine

func freeSpace(string) (bytes uint64, known bool) { return 0, false }
