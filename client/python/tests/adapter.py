"""Puts the client behind the adapter contract of docs/conformance.md. With --asyncio, the asyncio client."""

import asyncio
import inspect
import json
import sys
from collections.abc import AsyncIterable
from typing import Any

import evidex

ASYNCIO = "--asyncio" in sys.argv
Object = dict[str, Any]


async def value(outcome: Any) -> Any:
    return await outcome if inspect.isawaitable(outcome) else outcome


async def values(items: Any) -> list[Any]:
    return [item async for item in items] if isinstance(items, AsyncIterable) else list(items)


def describe(result: evidex.Result) -> Object:
    reply = {name: getattr(result, name) for name in ("verdict", "index", "duplicate", "scoring_digest")}
    return reply | ({"reason": result.rejection.reason, "field": result.rejection.field} if result.rejection else {})


async def call(client: evidex.Client | evidex.AsyncClient, request: Object) -> Object:
    run = client.run(request.get("run_id", ""))
    match request["op"]:
        case "open":
            return {"run_id": (await value(client.open_run(model=request["model"]))).id}
        case "submit":
            items = [evidex.Submission(item["observation"], item.get("key")) for item in request["submissions"]]
            return {"results": [describe(result) for result in await value(run.submit_all(items))]}
        case "list":
            stored = await values(run.submissions())
            return {"submissions": [describe(s.result) | {"key": s.key, "observation": s.observation} for s in stored]}
        case "watch":
            return {"indexes": [entry.index for entry in await values(run.watch(request.get("start_index", 0)))]}
        case "verify":
            return {"size": (await value(run.verify(request["public_keys"], request.get("earlier_checkpoint")))).size}
    raise ValueError(f"no op is named {request['op']!r}")


async def answer(request: Object) -> Object:
    if request["op"] == "hello":
        name = "evidex Python client" + (", asyncio" if ASYNCIO else "")
        return {"name": name, "features": ["calls", "retry", "batching", "watch", "verify", "digest"]}
    if request["op"] == "digest":
        return {"scoring_digest": evidex.scoring_digest(request["observation"])}
    connect = evidex.AsyncClient if ASYNCIO else evidex.Client
    client = connect(request["address"], token=request.get("token", ""), backoff=0.01)
    try:
        return await call(client, request)
    finally:
        await value(client.close())


def main() -> None:
    with asyncio.Runner() as runner:
        for line in sys.stdin.buffer:
            try:
                reply = runner.run(answer(json.loads(line)))
            except evidex.CallError as error:
                reply = {"error": {"code": error.code, "reason": error.reason, "message": error.message}}
            except (evidex.EvidexError, ValueError) as error:
                reply = {"error": {"message": str(error)}}
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
