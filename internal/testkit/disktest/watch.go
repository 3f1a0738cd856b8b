//go:build linux && (amd64 || arm64)

package disktest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// A Kind is what a system call does to the disk.
type Kind string

// The kinds of call that are watched.
const (
	Write  Kind = "write"
	Sync   Kind = "sync"
	Rename Kind = "rename"
)

var kinds = map[int32]Kind{
	unix.SYS_WRITE: Write, unix.SYS_WRITEV: Write, unix.SYS_PWRITE64: Write, unix.SYS_PWRITEV2: Write, unix.SYS_FTRUNCATE: Write,
	unix.SYS_FSYNC: Sync, unix.SYS_FDATASYNC: Sync,
	unix.SYS_RENAMEAT: Rename, unix.SYS_RENAMEAT2: Rename, unix.SYS_LINKAT: Rename,
}

// A Call is one that the process is about to make.
type Call struct {
	Kind Kind
	// Path is that of the file or folder. A rename has none.
	Path  string
	inode uint64
}

// testSocket is the descriptor on which a process hands its calls over.
const testSocket = 3

// Enter makes this process one that [Start] watches. Call it first in main.
func Enter() {
	filter := []unix.SockFilter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}} // the call's number
	for number := range kinds {
		filter = append(filter,
			unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: uint32(number), Jf: 1},
			unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF})
	}
	filter = append(filter, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
	// The filter is for every thread, and the runtime's signals must not make one call appear as two.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_TSYNC | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != nil {
		os.Exit(1)
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	listener, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 || unix.Sendmsg(testSocket, []byte{0}, unix.UnixRights(int(listener)), nil, 0) != nil {
		os.Exit(1)
	}
	_ = unix.Close(int(listener))
}

// Start starts a program that calls [Enter], and asks decide about each of its calls under a folder,
// one at a time. An error number fails the call, and zero lets it go ahead. A sync that goes ahead does
// nothing, since no test of this kind outlives the page cache. wait is cmd.Wait.
func Start(t testing.TB, cmd *exec.Cmd, root string, decide func(Call) unix.Errno) (wait func() error) {
	t.Helper()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(pair[0])
	cmd.ExtraFiles = []*os.File{os.NewFile(uintptr(pair[1]), "socket")}
	if err := errors.Join(cmd.Start(), cmd.ExtraFiles[0].Close()); err != nil {
		t.Fatal(err)
	}
	listener, ok := receive(pair[0])
	if !ok {
		testenv.Missing(t, fmt.Sprint("this kernel does not let a test watch a process's system calls: ", cmd.Wait()))
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer unix.Close(listener)
		for answer(listener, root, decide) {
		}
	}()
	return func() error {
		defer func() { <-done }()
		return cmd.Wait()
	}
}

func receive(socket int) (descriptor int, ok bool) {
	control := make([]byte, unix.CmsgSpace(4))
	_, n, _, _, _ := unix.Recvmsg(socket, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
	messages, _ := unix.ParseSocketControlMessage(control[:n])
	if len(messages) == 0 {
		return 0, false
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return 0, false
	}
	return descriptors[0], true
}

// notice and reply are the kernel's seccomp_notif and seccomp_notif_resp.
type (
	notice struct {
		id        uint64
		thread, _ uint32
		number    int32
		_         [3]uint32
		arguments [6]uint64
	}
	reply struct {
		id    uint64
		_     int64
		errno int32
		flags uint32
	}
)

// answer deals with one call, and returns false once the process has gone.
func answer(listener int, root string, decide func(Call) unix.Errno) bool {
	ready := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
	if _, err := unix.Poll(ready, -1); err != nil || ready[0].Revents&unix.POLLIN == 0 {
		return ready[0].Revents&unix.POLLHUP == 0
	}
	var n notice
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n))); errno != 0 {
		return true // The call was interrupted, and will be made again.
	}
	call := Call{Kind: kinds[n.number]}
	if call.Kind != Rename {
		link := fmt.Sprintf("/proc/%d/fd/%d", n.thread, n.arguments[0])
		var info unix.Stat_t
		_ = unix.Stat(link, &info)
		call.Path, _ = os.Readlink(link)
		call.inode = info.Ino
	}
	r := reply{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	if call.Kind == Rename || strings.HasPrefix(call.Path+"/", root+"/") {
		if r.errno = -int32(decide(call)); r.errno != 0 || call.Kind == Sync {
			r.flags = 0
		}
	}
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&r)))
	return true
}
