"""Tokens and TLS."""

import subprocess
from pathlib import Path

import pytest
from conftest import Server

import evidex
from evidex import Client
from evidex._settings import Settings


def test_tokens_and_sharing(server: Server, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("EVIDEX_TOKEN", server.token("a") + "\r\n")
    with Client(server.address) as a, Client(server.address, token=server.token("b")) as b:
        run = a.open_run()
        run.share("b")
        assert b.run(run.id).info().declaration.owner == "a"
        run.unshare("b")
        assert list(b.runs()) == []
    with Client(server.address, token="") as nobody, pytest.raises(evidex.CallError, match="UNAUTHENTICATED"):
        nobody.open_run()


def test_mutual_tls(server: Server, tmp_path: Path) -> None:
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = [
        "openssl",
        "req",
        "-x509",
        "-nodes",
        "-newkey",
        "rsa:2048",
        "-subj",
        "/CN=lab",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
    ]
    subprocess.run([*request, "-out", cert, "-keyout", key], check=True, capture_output=True)
    server.kill()
    server.start(f"--tls-cert={cert}", f"--tls-key={key}", f"--client-ca={cert}")
    with Client(server.address, tls=evidex.TLS(ca=cert, cert=cert, key=key)) as client:
        assert client.capabilities().principal == "lab"
    distrustful = Client(server.address, tls=evidex.TLS(cert=cert, key=key), max_tries=1)
    with distrustful, pytest.raises(evidex.CallError, match="UNAVAILABLE"):
        distrustful.capabilities()


@pytest.mark.parametrize(
    ("address", "secured"),
    [("LocalHost:1", False), ("127.0.0.2:1", False), ("[::1]:1", False), ("localhost.example:1", True)],
)
def test_tls_is_the_default_beyond_loopback(address: str, secured: bool) -> None:
    assert (Settings(address, "t", None, 1, 1, 1).credentials is not None) == secured


@pytest.mark.parametrize("address", ["localhost", "http://localhost:7341", ""])
def test_a_bad_address_is_named(address: str) -> None:
    with pytest.raises(ValueError, match="write host:port"):
        Client(address)
