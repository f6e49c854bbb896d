package stored

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strconv"
	"syscall"

	"github.com/loopbook/loopbook/loop"
)

// sentinels are stored by name, and come back as themselves.
var sentinels = map[string]error{
	"loop.ErrCancelled":        loop.ErrCancelled,
	"loop.ErrTimeout":          loop.ErrTimeout,
	"loop.ErrDeadlock":         loop.ErrDeadlock,
	"loop.ErrStopped":          loop.ErrStopped,
	"loop.ErrQueueShutDown":    loop.ErrQueueShutDown,
	"loop.ErrBrokenBarrier":    loop.ErrBrokenBarrier,
	"bufio.ErrTooLong":         bufio.ErrTooLong,
	"context.Canceled":         context.Canceled,
	"context.DeadlineExceeded": context.DeadlineExceeded,
	"errors.ErrUnsupported":    errors.ErrUnsupported,
	"fs.ErrClosed":             fs.ErrClosed,
	"fs.ErrExist":              fs.ErrExist,
	"fs.ErrInvalid":            fs.ErrInvalid,
	"fs.ErrNotExist":           fs.ErrNotExist,
	"fs.ErrPermission":         fs.ErrPermission,
	"io.EOF":                   io.EOF,
	"io.ErrClosedPipe":         io.ErrClosedPipe,
	"io.ErrShortWrite":         io.ErrShortWrite,
	"io.ErrUnexpectedEOF":      io.ErrUnexpectedEOF,
	"os.ErrDeadlineExceeded":   os.ErrDeadlineExceeded,
	"sql.ErrNoRows":            sql.ErrNoRows,
	"strconv.ErrRange":         strconv.ErrRange,
	"strconv.ErrSyntax":        strconv.ErrSyntax,
}

func sentinelName(err error) string {
	for name, sentinel := range sentinels {
		if err == sentinel {
			return name
		}
	}
	return ""
}

// systemTypes come back as themselves, because os.IsNotExist and its like know no other.
var systemTypes = byName(&fs.PathError{}, &os.LinkError{}, &os.SyscallError{}, syscall.Errno(0))

func byName(examples ...any) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, example := range examples {
		types[reflect.TypeOf(example).String()] = reflect.TypeOf(example)
	}
	return types
}
