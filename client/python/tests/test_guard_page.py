"""Runs docs/guard.md against a mock model."""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

PAGE = (Path(__file__).parents[3] / "docs" / "guard.md").read_text("utf-8")


class ObedientModel(BaseHTTPRequestHandler):
    """Calls the tool with the numbers in the request, spelling the amount as a float, and then repeats the result."""

    def do_POST(self) -> None:
        last = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]
        message: dict[str, object] = {"role": "assistant", "content": last["content"]}
        if last["role"] == "user":
            order, amount, approval = map(int, re.findall(r"\d+", last["content"]))
            arguments = json.dumps({"order": order, "amount": float(amount), "approval": approval})
            call = {"id": "call", "type": "function", "function": {"name": "refund", "arguments": arguments}}
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())


def blocks(fence: str) -> str:
    found = re.findall(rf"```{fence}\n(.*?)```", PAGE, re.DOTALL)
    assert found
    return "".join(found)


def lines(fence: str) -> list[str]:
    """Returns a pattern for each line of a block, in which three dots stand for anything."""
    return [re.escape(line).replace(re.escape("..."), ".+") for line in blocks(fence).splitlines()]


def test_only_the_approved_refund_is_paid(tmp_path: Path) -> None:
    with HTTPServer(("127.0.0.1", 0), ObedientModel) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        script = blocks("python loop").replace("localhost:11434", f"127.0.0.1:{model.server_port}")
        printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
        model.shutdown()
    assert re.fullmatch("\n".join(lines("text printed")), printed.strip()), printed
    explained = subprocess.check_output(blocks("sh explain").split(), cwd=tmp_path, text=True)
    assert re.search("\n(?:.*\n)*?".join(lines("text explained")), explained), explained
