"""Clients of a data folder, with no server to start."""

import asyncio

from evidex._aio import AsyncClient
from evidex._blocking import Client
from evidex._command import StrPath
from evidex._embedded import EmbeddedServer

# No network lies between, so a slow call is not a lost one.
_TIMEOUT = 24 * 3600.0


def local(folder: StrPath | None = None, *, principal: str = "local") -> Client:
    """Returns a client of the store in a folder, which is created if need be.

    The default is the command line's own folder. Commands and other processes can use it at the same
    time. Close the client, or use it in a `with` block, to let go of the folder before this process ends.
    """
    return _LocalClient(EmbeddedServer(folder, principal))


def local_async(folder: StrPath | None = None, *, principal: str = "local") -> AsyncClient:
    """Is `local` for asyncio. It blocks until the store is open."""
    return _AsyncLocalClient(EmbeddedServer(folder, principal))


class _LocalClient(Client):
    def __init__(self, server: EmbeddedServer) -> None:
        super().__init__(server.address, token="", tls=server.tls, timeout=_TIMEOUT)
        self._server, self._settings.store = server, server.store

    def close(self) -> None:
        super().close()
        self._server.stop()


class _AsyncLocalClient(AsyncClient):
    def __init__(self, server: EmbeddedServer) -> None:
        super().__init__(server.address, token="", tls=server.tls, timeout=_TIMEOUT)
        self._server, self._settings.store = server, server.store

    async def close(self) -> None:
        await super().close()
        await asyncio.to_thread(self._server.stop)
