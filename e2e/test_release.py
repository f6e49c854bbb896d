"""The binary as users get it, outside the checkout and with no Go toolchain."""

import hashlib
import os
import shutil

import pytest

from sandbox import NOTEBOOKS, PART_2, PING_PONG, ROOT, run

pytestmark = pytest.mark.skipif(os.name == "nt", reason="a Windows program needs more of its environment")


def assert_runs_the_course(binary, home):
    bare = {"env": {"HOME": str(home), "PATH": str(home), "GOROOT": str(home / "no-go")}, "cwd": home}
    run(binary, "init", "course", **bare)
    assert sorted(path.name for path in (home / "course").iterdir()) == [path.name for path in NOTEBOOKS]
    assert "started and ran a cell" in run(binary, "doctor", **bare).stdout
    assert PING_PONG in run(binary, "run", f"course/{PART_2.name}", **bare).stdout


def test_from_an_archive(tmp_path):
    system, processor = run("go", "env", "GOOS", "GOARCH").stdout.split()
    run("go", "run", "./internal/cmd/dist", "-out", tmp_path / "dist", f"{system}/{processor}", cwd=ROOT)
    checksum, name = (tmp_path / "dist" / "SHA256SUMS").read_text().split()
    archive = tmp_path / "dist" / name
    assert hashlib.sha256(archive.read_bytes()).hexdigest() == checksum
    run("tar", "-xzf", archive, cwd=tmp_path)
    unpacked = tmp_path / f"loopbook-{system}-{processor}"
    assert (unpacked / "docs" / "install.md").exists()
    assert (unpacked / "licenses" / "github.com" / "traefik" / "yaegi" / "LICENSE").exists()
    assert (unpacked / "licenses" / "golang.org" / "x" / "time" / "LICENSE").exists()
    assert_runs_the_course(unpacked / "loopbook", tmp_path)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_from_a_git_url(tmp_path):
    clone = tmp_path / "clone"
    run("git", "clone", "--depth=1", ROOT.as_uri(), clone)
    run("go", "install", "./cmd/loopbook", cwd=clone, env={**os.environ, "GOBIN": str(tmp_path / "bin"), "CGO_ENABLED": "0"})
    shutil.rmtree(clone)
    assert_runs_the_course(tmp_path / "bin" / "loopbook", tmp_path)
