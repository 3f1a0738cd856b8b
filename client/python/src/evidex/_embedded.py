"""The server behind `evidex.local`: a child process that serves one folder to this process alone."""

import json
import logging
import os
import subprocess
import sys
import threading
import weakref
from dataclasses import dataclass, field
from typing import IO

import grpc

from evidex._command import Store, StrPath, binary, flags
from evidex._errors import CommandError
from evidex._settings import TLS

_PATIENCE = 10.0
_running: weakref.WeakSet[subprocess.Popen[bytes]] = weakref.WeakSet()


@dataclass(frozen=True)
class _PrivateTLS(TLS):
    """The one certificate that the server both shows and accepts. Its key is never on disk."""

    certificate_pem: str = ""
    key_pem: str = field(default="", repr=False)

    def credentials(self) -> grpc.ChannelCredentials:
        certificate = self.certificate_pem.encode()
        return grpc.ssl_channel_credentials(certificate, self.key_pem.encode(), certificate)


class EmbeddedServer:
    """Runs `evidex embed`, which ends when its standard input does.

    The system closes that pipe however this process ends, so the server is never left behind.
    """

    def __init__(self, folder: StrPath | None, principal: str) -> None:
        process = subprocess.Popen(
            [binary(), "embed", *flags({"data": folder, "as": principal})],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Ctrl-C in a terminal or a notebook is for the Python code, and must not reach the server.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        _running.add(process)
        self.stop = weakref.finalize(self, _stop, process)
        assert process.stdout
        assert process.stderr
        with process.stdout:
            line = process.stdout.readline()
        if not line:
            with process.stderr:
                remarks = process.stderr.read().decode(errors="replace").strip().removeprefix("evidex: ")
            self.stop()
            raise CommandError(remarks or f"the embedded server ended with status {process.returncode}")
        threading.Thread(target=_forward_log, args=(process.stderr,), daemon=True).start()
        served = json.loads(line)
        self.address: str = served["address"]
        self.tls = _PrivateTLS(certificate_pem=served["certificate"], key_pem=served["key"])
        self.store = Store({"data": served["data"], "as": principal})


def _forward_log(log: IO[bytes]) -> None:
    with log:
        for line in log:
            logging.getLogger("evidex").error("%s", line.decode(errors="replace").rstrip())


def _stop(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    process.stdin.close()
    try:
        process.wait(_PATIENCE)
    except subprocess.TimeoutExpired:
        process.kill()  # All that it has acknowledged is on disk.
        process.wait()


def _let_go() -> None:
    """Closes a forked child's copies of the pipes, which would keep the servers alive after their parent."""
    for process in _running:
        assert process.stdin
        process.stdin.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go)
