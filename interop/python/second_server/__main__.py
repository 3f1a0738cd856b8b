"""Runs the server under the command contract of docs/conformance.md."""

import asyncio
import os
import sys
from pathlib import Path

import grpc
from evidex.v1 import exchange_pb2, ledger_pb2, scoring_pb2

from .exchange import Exchange
from .ledger import Ledger
from .scoring import Scoring
from .store import LIMITS, Store
from .textrule import Rule
from .transport import handlers

RULE = Path(__file__).resolve().parents[3] / "proto/evidex/v1/text_rule.json"


async def serve(address: str, tokens: dict[str, str]) -> None:
    store = Store()
    services = {
        exchange_pb2.DESCRIPTOR.services_by_name["ExchangeService"]: Exchange(store, Rule(RULE)),
        ledger_pb2.DESCRIPTOR.services_by_name["LedgerService"]: Ledger(store),
        scoring_pb2.DESCRIPTOR.services_by_name["ScoringService"]: Scoring(store),
    }
    server = grpc.aio.server(
        handlers=[handlers(service, implementation, tokens) for service, implementation in services.items()],
        options=[("grpc.max_receive_message_length", LIMITS.max_request_bytes), ("grpc.so_reuseport", 0)],
    )
    server.add_insecure_port(address)
    await server.start()
    await server.wait_for_termination()


def main() -> None:
    address = os.environ.get("EVIDEX_CONFORMANCE_ADDR")
    pairs = [pair.partition("=") for pair in os.environ.get("EVIDEX_CONFORMANCE_TOKENS", "").split(",")]
    if not address or not all(principal and token for principal, _, token in pairs):
        sys.exit("set EVIDEX_CONFORMANCE_ADDR=127.0.0.1:PORT and EVIDEX_CONFORMANCE_TOKENS=alice=TOKEN,bob=TOKEN")
    asyncio.run(serve(address, {principal: token for principal, _, token in pairs}))


main()
