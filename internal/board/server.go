package board

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/spreadsheet"
)

const (
	maxViewers    = 2000 // of the page without names
	frameInterval = 100 * time.Millisecond
	patience      = 30 * time.Second // with one request, or one write to a page
)

// Serve answers on listener until ctx ends. warn hears if the state cannot be saved.
func (b *Board) Serve(ctx context.Context, listener net.Listener, warn func(error)) error {
	server := &http.Server{Handler: b.handler(), ReadTimeout: patience, IdleTimeout: patience, MaxHeaderBytes: 64 << 10}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go b.keepSaved(ctx, warn)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// handler's pages use only relative addresses, so a proxy may put them under any path.
func (b *Board) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /{code}":           func(w http.ResponseWriter, r *http.Request) { redirect(w, b.room.Code+"/?"+r.URL.RawQuery) },
		"GET /{code}/{$}":       b.servePage,
		"GET /{code}/live":      b.serveFrames,
		"GET /{code}/page.css":  serveAsset("page.css"),
		"GET /{code}/page.js":   serveAsset("page.js"),
		"POST /{code}/reports":  b.takeBatch,
		"GET /{code}/board.csv": b.forInstructor(b.serveCSV),
		"POST /{code}/control":  b.forInstructor(b.control),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'")
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("X-Content-Type-Options", "nosniff")
			if b.admits(w, r) {
				handle(w, r)
			}
		})
	}
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, wrongCode(), http.StatusForbidden) })
	return http.NewCrossOriginProtection().Handler(mux)
}

func isSecret(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// redirect keeps its address relative, which http.Redirect would not.
func redirect(w http.ResponseWriter, to string) {
	w.Header().Set("Location", strings.TrimSuffix(to, "?"))
	w.WriteHeader(http.StatusSeeOther)
}

const tokenCookie = "loopbook-board"

func (b *Board) isInstructor(r *http.Request) bool {
	cookie, err := r.Cookie(tokenCookie)
	return isSecret(r.URL.Query().Get("token"), b.room.Token) || err == nil && isSecret(cookie.Value, b.room.Token)
}

func (b *Board) forInstructor(handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !b.isInstructor(r) {
			http.Error(w, wrongToken(), http.StatusForbidden)
			return
		}
		handle(w, r)
	}
}

func (b *Board) viewOf(r *http.Request) view {
	if !b.isInstructor(r) {
		return view{}
	}
	query := r.URL.Query()
	return view{Instructor: true, Named: query.Get("names") != "off", All: query.Has("all")}
}

func (b *Board) servePage(w http.ResponseWriter, r *http.Request) {
	// The token moves to a cookie, so that a projector does not show it in the address bar.
	if query := r.URL.Query(); query.Has("token") {
		if !isSecret(query.Get("token"), b.room.Token) {
			http.Error(w, wrongToken(), http.StatusForbidden)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: tokenCookie, Value: b.room.Token, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		query.Del("token")
		redirect(w, "./?"+query.Encode())
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = templates().ExecuteTemplate(w, "document", document{labels(), b.frame(b.viewOf(r))}) // it fails only if the browser has gone
}

func serveAsset(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, name) }
}

// serveFrames sends the page's body as a server-sent event, whenever it differs.
func (b *Board) serveFrames(w http.ResponseWriter, r *http.Request) {
	v := b.viewOf(r)
	if !v.Instructor {
		select {
		case b.viewers <- struct{}{}:
			defer func() { <-b.viewers }()
		default:
			http.Error(w, "too many pages are open", http.StatusServiceUnavailable)
			return
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	stream := http.NewResponseController(w)
	var shown string
	var sent time.Time
	for tick := time.Tick(frameInterval); ; {
		// An unchanged frame is repeated now and then, so that no proxy takes the stream for dead.
		if frame := string(b.frame(v)); frame != shown || time.Since(sent) > patience {
			shown, sent = frame, time.Now()
			_ = stream.SetWriteDeadline(sent.Add(patience)) // every real connection has one
			if _, err := fmt.Fprintf(w, "data: %s\n\n", strings.ReplaceAll(frame, "\n", "\ndata: ")); err != nil || stream.Flush() != nil {
				return
			}
		}
		select {
		case <-r.Context().Done():
			return
		case <-tick:
		}
	}
}

func (b *Board) takeBatch(w http.ResponseWriter, r *http.Request) {
	var batch report.Batch
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, report.MaxBatch)).Decode(&batch)
	var have int64
	if err == nil {
		b.change(func(r *room) { have, err = r.receive(batch, b.now().Round(0)) })
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(report.Receipt{Have: &have}) // a lost receipt is asked for again
	case tooLarge:
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
	case errors.Is(err, errTooFast):
		http.Error(w, err.Error(), http.StatusTooManyRequests)
	case errors.Is(err, errRoomFull):
		http.Error(w, err.Error(), http.StatusForbidden)
	default:
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

// control acts on the button that the presenter pressed.
func (b *Board) control(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	form := r.PostForm
	b.change(func(r *room) {
		switch {
		case form.Has("choose"):
			r.Chosen = form.Get("choose")
		case r.known[form.Get("reveal")]:
			// The chart must not give way to another exercise while it is talked about.
			r.Chosen, r.Revealed[form.Get("reveal")] = form.Get("reveal"), true
		case form.Has("conceal"):
			delete(r.Revealed, form.Get("conceal"))
		case form.Has("hide"):
			if i, err := strconv.Atoi(form.Get("hide")); err == nil && 0 <= i && i < len(r.Learners) {
				r.Learners[i].Hidden = true
			}
		case form.Has("unhide"):
			for _, l := range r.Learners {
				l.Hidden = false
			}
		}
	})
	// No learner could send this again after a crash. keepSaved reports a failure.
	_ = b.save()
	w.WriteHeader(http.StatusNoContent)
}

func (b *Board) serveCSV(w http.ResponseWriter, _ *http.Request) {
	var records [][]string
	b.read(func(r *room) { records = r.records() })
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="board.csv"`)
	_, _ = io.WriteString(w, byteOrderMark)
	_ = spreadsheet.Write(w, records) // it fails only if the browser has gone
}
