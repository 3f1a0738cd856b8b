// Package disktest stands between a real process and its disk, to fail its writes or to show what a
// loss of power would leave of them. It needs Linux 5.19, on amd64 or arm64, and no privilege.
//
// The process has the kernel hold each of its writes, syncs and renames until the test has answered
// (seccomp_unotify(2)). Unlike strace, which counts for each thread, that puts all calls in one order.
package disktest
