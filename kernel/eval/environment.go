package eval

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// A setting is what %cd or %env has done, which a new worker does again.
type setting struct{ Folder, Variable, Value string }

func (s setting) apply() error {
	if s.Variable == "" {
		return os.Chdir(s.Folder)
	}
	return os.Setenv(s.Variable, s.Value)
}

func (s *Session) set(to setting) error {
	err := to.apply()
	if err == nil {
		s.write([]Entry{record{Setting: &to}.entry("setting " + to.Variable)})
	}
	return err
}

func changeFolder(c *call) (string, error) {
	words, err := c.Words()
	if len(words) > 0 {
		var folder string
		if folder, err = filepath.Abs(expandPath(strings.Join(words, " "))); err == nil {
			err = c.session.set(setting{Folder: folder})
		}
	}
	if err != nil {
		return "", err
	}
	return os.Getwd()
}

// setVariable takes NAME VALUE, as gonb does, and NAME=VALUE, as IPython does.
func setVariable(c *call) (string, error) {
	words, err := c.Words()
	if err != nil || len(words) == 0 {
		return "", cmp.Or(err, errors.New("name a variable, as in %env NAME VALUE. os.Environ() lists them all"))
	}
	name, value, joined := strings.Cut(words[0], "=")
	if joined {
		words[0] = value
	} else if words = words[1:]; len(words) == 0 {
		if value, isSet := os.LookupEnv(name); isSet {
			return name + "=" + value, nil
		}
		return name + " is not set.", nil
	}
	if name == "" {
		return "", errors.New("the variable has no name")
	}
	return "", c.session.set(setting{Variable: name, Value: strings.Join(words, " ")})
}

// expandPath reads ~ and $NAME as a shell would, but leaves a name that is not set as it is.
func expandPath(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		path = home + path[1:]
	}
	return os.Expand(path, func(name string) string {
		if value, isSet := os.LookupEnv(name); isSet {
			return value
		}
		return "$" + name
	})
}

// createFile opens the file of the arguments "[-a] FILE", and makes its folder.
func (c *call) createFile() (*os.File, error) {
	words, err := c.Words()
	mode := os.O_TRUNC
	if len(words) > 0 && (words[0] == "-a" || words[0] == "--append") {
		mode, words = os.O_APPEND, words[1:]
	}
	if err != nil || len(words) != 1 {
		return nil, cmp.Or(err, fmt.Errorf("write %s FILE, or %[1]s -a FILE to append. A name with spaces goes in quotes", c.Name))
	}
	path := expandPath(words[0])
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
}

// A capture is the file, if any, that gets a copy of what the running cell prints.
type capture struct{ file atomic.Pointer[os.File] }

func captureOutput(c *call) (string, error) {
	file, err := c.createFile()
	c.session.capture.switchTo(file)
	return "", err
}

func (c *capture) switchTo(file *os.File) {
	if old := c.file.Swap(file); old != nil {
		_ = old.Close() // it has no buffer
	}
}

// A capturedStream is stdout or stderr.
type capturedStream struct {
	io.Writer
	*capture
}

func (s capturedStream) Write(p []byte) (int, error) {
	if file := s.file.Load(); file != nil {
		if _, err := file.Write(p); err != nil && !errors.Is(err, os.ErrClosed) {
			s.switchTo(nil)
			defer fmt.Fprintf(s.Writer, "%%capture has ended: %v\n", err)
		}
	}
	return s.Writer.Write(p)
}
