package install

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

const loopback = "127.0.0.1"

// A Server says how to start JupyterLab. It listens on loopback, with a token.
type Server struct {
	Port      int // 0 takes the first free port from 8888
	NoBrowser bool
	Root      string    // the folder to serve; the notebook's by default
	Args      []string  // passed on to Jupyter
	Progress  io.Writer // hears of the set-up
}

// Lab opens JupyterLab on the given notebook and its folder. The notebooks in
// trust are marked as safe, so that Jupyter does not warn of them.
// It returns when the server ends; on Unix the process becomes the server.
func (s Server) Lab(ctx context.Context, notebook string, trust []string) error {
	j, err := s.prepare(ctx, false)
	if err != nil {
		return err
	}
	if len(trust) > 0 {
		// Untrusted notebooks work too, so a failure here stops nothing.
		_, _ = j.ask(ctx, append([]string{"trust", "--"}, trust...)...)
	}
	command, err := s.command(ctx, j, "/lab/tree/", notebook)
	if err != nil {
		return err
	}
	return become(command)
}

// Slides presents a notebook with live cells. It returns as Lab does.
func (s Server) Slides(ctx context.Context, notebook string) error {
	j, err := s.prepare(ctx, true)
	if err != nil {
		return err
	}
	// A settings folder of its own leaves the user's JupyterLab as it was.
	cache, err := CacheDir()
	if err != nil {
		return err
	}
	settings := filepath.Join(cache, "slide-settings")
	if err := writeSlideSettings(settings); err != nil {
		return fmt.Errorf("cannot write the slide settings: %w; set LOOPBOOK_CACHE to a folder that you may write to", err)
	}
	command, err := s.command(ctx, j, "/rise/", notebook)
	if err != nil {
		return err
	}
	dataDirs := append([]string{settings}, filepath.SplitList(os.Getenv("JUPYTER_PATH"))...)
	command.Env = append(command.Env, "JUPYTERLAB_SETTINGS_DIR="+settings,
		"JUPYTER_PATH="+strings.Join(dataDirs, string(os.PathListSeparator)))
	return become(command)
}

// Prepare does the set-up of Lab and Slides, and starts neither.
func (s Server) Prepare(ctx context.Context) error {
	_, err := s.prepare(ctx, true)
	return err
}

// prepare does the quick things that can fail before the slow one.
func (s Server) prepare(ctx context.Context, needSlides bool) (*jupyter, error) {
	if s.Port != 0 {
		listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(s.Port)))
		if err != nil {
			return nil, fmt.Errorf("cannot use port %d: %w; choose another with --port, or leave it out", s.Port, err)
		}
		_ = listener.Close()
	}
	dir, err := UserDir()
	if err != nil {
		return nil, err
	}
	if _, err := dir.Install(); err != nil {
		return nil, err
	}
	return provideJupyter(ctx, needSlides, s.Progress)
}

// command serves the notebook's folder, and opens the notebook under route.
func (s Server) command(ctx context.Context, j *jupyter, route, notebook string) (*exec.Cmd, error) {
	notebook, err := filepath.Abs(notebook)
	if err != nil {
		return nil, err
	}
	root, err := filepath.Abs(cmp.Or(s.Root, filepath.Dir(notebook)))
	if err != nil {
		return nil, err
	}
	inRoot := url.URL{Path: filepath.ToSlash(strings.TrimLeft(strings.TrimPrefix(notebook, root), string(filepath.Separator)))}
	args := []string{
		"--ServerApp.ip=" + loopback,
		"--ServerApp.root_dir=" + root,
		// By default the server drops output before the kernel's own cap is reached,
		// and with it the cap's notice and the cell's result or error.
		"--ZMQChannelsWebsocketConnection.iopub_data_rate_limit=10000000",
		"--ZMQChannelsWebsocketConnection.iopub_msg_rate_limit=5000",
		"--LabApp.default_url=" + route + inRoot.EscapedPath(),
		"--MappingKernelManager.default_kernel_name=" + KernelName,
	}
	if s.Port != 0 {
		args = append(args, "--ServerApp.port="+strconv.Itoa(s.Port), "--ServerApp.port_retries=0")
	}
	if s.NoBrowser {
		args = append(args, "--no-browser")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--allow-root")
	}
	if runtime.GOOS == "linux" {
		// Jupyter would open the browser on a file in a hidden folder, which a snap
		// or Flatpak browser may not read, and Windows cannot find from WSL.
		args = append(args, "--ServerApp.use_redirect_file=False")
	}
	// Jupyter refuses an option that is given twice, so the user's replaces ours.
	args = slices.DeleteFunc(args, func(ours string) bool {
		return slices.ContainsFunc(s.Args, func(theirs string) bool { return optionName(theirs) == optionName(ours) })
	})
	fmt.Fprintf(s.Progress, "Starting JupyterLab %s in %s. Press %s to stop it.\n", j.version, root, stopKeys)
	// The server answers Ctrl+C itself.
	return j.command(context.WithoutCancel(ctx), slices.Concat([]string{"lab"}, args, s.Args)...), nil
}

func optionName(arg string) string {
	name, _, _ := strings.Cut(arg, "=")
	return name
}
