"""The nginx set-up of docs/hosting.md, read from there and moved to loopback ports."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ROOT, free_port, listening, serving

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
_SCRATCH = ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"]


@dataclass
class Site:
    address: str  # With its sub-path.
    copies: dict[int, ExitStack]  # By port. Closing one stops it.


@contextmanager
def behind_nginx(command: Sequence[str]) -> Iterator[Site]:
    """`command` starts a copy, given its port."""
    page = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    [site] = re.findall(r"```nginx\n(.*?)```", page, re.DOTALL)
    with ExitStack() as running:
        folder, copies = Path(running.enter_context(TemporaryDirectory())), {}
        for name, path, usual in re.findall(
            r"^(\w+)=(\w+) chalkstep .* (\d+)$", page, re.MULTILINE
        ):
            port = free_port()
            copies[port] = running.enter_context(ExitStack())
            copies[port].enter_context(serving(["env", f"{name}={path}", *command], port=port))
            site = site.replace(f":{usual};", f":{port};")
        port = free_port()
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
        site = site.replace("/var/lib/nginx", str(folder))
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in _SCRATCH)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events { worker_connections 4096; }\n"
            f"http {{ access_log off; {scratch}\n{site}}}"
        )
        running.enter_context(listening([str(NGINX), "-p", str(folder), "-c", "nginx.conf"], port))
        yield Site(f"http://localhost:{port}/{path}", copies)
