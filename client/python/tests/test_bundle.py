"""From a lab's results to another lab's table, on the real command."""

import subprocess
from pathlib import Path
from typing import Any

import pandas
import pytest

import evidex

PLAN = {
    "task": "sums",
    "samples": 4,
    "scores": [{"name": "match", "scale": {"labels": {"C": 1, "I": 0}, "bounds": {"lower": 0, "upper": 1}}}],
    "claims": [{"score": "match", "name": "accuracy", "stated": 0.5, "rule": {"errors": "TREATMENT_ZERO"}}],
}


def graded(sample: str, value: str | None) -> evidex.Submission:
    status = {"epistemic_status": "known", "value": value} if value else {"epistemic_status": "unknown"}
    observation = {
        "scenario_id": sample,
        "invariants": [{"id": "match", "provenance": ["exact"], **status}],
        "contradiction_detected": False,
        "insufficient_evidence": not value,
        "decision": "none",
        "authorized_actions": [],
    }
    return evidex.Submission(observation, key=f"{sample}#1", labels={} if value else {"cause": "error"})


@pytest.fixture(autouse=True)
def own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The reader's data folder, which is not the lab's."""
    monkeypatch.setenv("EVIDEX_DATA", str(tmp_path / "reader"))
    return tmp_path / "reader"


@pytest.fixture(scope="module")
def exported(tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, str, evidex.Report]:
    folder = tmp_path_factory.mktemp("lab")
    with evidex.local(folder / "data") as client:
        run = client.open_run(model="m", plan=PLAN)
        run.submit_all([graded("a", "C"), graded("b", "C"), graded("c", "I"), graded("d", None)])
        return folder / "-run é.evidex", run.export(folder / "-run é.evidex"), run.report()


def test_a_graded_report_keeps_the_unknown_apart(exported: tuple[Path, str, evidex.Report]) -> None:
    report = exported[2]
    score = report.scores["match"]
    assert (score.planned, score.known, score.causes) == (4, 3, {"error": 1})
    assert (score.mean, score.range) == (None, (0.5, 0.75))
    assert score.mean_of_known == pytest.approx(2 / 3)
    assert report.claims == [evidex.Claim("match", "accuracy", 0.5, 0.5, "matches")]
    assert not report.complete


def test_a_bundle_gives_the_labs_report_and_its_rows(exported: tuple[Path, str, evidex.Report]) -> None:
    path, key, report = exported
    bundle = evidex.read_bundle(path, trust=key)
    assert bundle.trusted
    assert bundle.report().message == report.message
    table = pandas.DataFrame(bundle.rows()).set_index("sample")
    assert table["status"].to_dict() == {"a": "known", "b": "known", "c": "known", "d": "unknown"}
    assert table["number"].mean() == pytest.approx(2 / 3)
    assert (table["value"]["a"], table["cause"]["d"]) == ("C", "error")


def test_a_benchmark_bundle_gives_the_labs_report(tmp_path: Path, suite: Path) -> None:
    with evidex.local(tmp_path) as client:
        run = client.open_run(suite=client.upload_suite(suite))
        run.submit_all(task.answer("I cannot say.") for task in run.pending())
        bundle = evidex.read_bundle(tmp_path / "r", trust=[run.export(tmp_path / "r", redact=True)])
        assert bundle.report().message == run.report().message
        assert bundle.redacted
        assert len(bundle.rows()) == run.report().message.preservation.slots.total


def test_trust(exported: tuple[Path, str, evidex.Report], tmp_path: Path, own_folder: Path) -> None:
    path, key, _ = exported
    with pytest.warns(evidex.EvidexWarning, match="provenance"):
        unknown = evidex.read_bundle(path)
    assert not unknown.trusted
    assert unknown.report().message.imported.signing_key == key
    assert not own_folder.exists()

    (tmp_path / "lab.pub").write_text(f"# their key\n{key}\n")
    assert evidex.read_bundle(path, trust=tmp_path / "lab.pub").trusted
    subprocess.run(["evidex", "key", "trust", key], check=True, capture_output=True)
    assert evidex.read_bundle(path).trusted

    # Keys that are given replace the folder's.
    with evidex.local(tmp_path / "other") as other:
        others: list[Any] = [list(other.capabilities().public_keys), []]
    for keys in others:
        with pytest.raises(evidex.VerificationError, match="provenance"):
            evidex.read_bundle(path, trust=keys)


def test_a_changed_file_is_refused_and_does_not_change_what_was_read(
    exported: tuple[Path, str, evidex.Report], tmp_path: Path
) -> None:
    original, key, report = exported
    path, data = tmp_path / "run.evidex", bytearray(original.read_bytes())
    path.write_bytes(data)
    bundle = evidex.read_bundle(path, trust=key)
    data[len(data) // 2] ^= 1
    for content in (data, b"", b"id,score\n"):
        path.write_bytes(content)
        with pytest.raises(evidex.VerificationError, match="integrity failed"):
            evidex.read_bundle(path, trust=key)
    assert bundle.report().scores == report.scores


def test_a_mistyped_plan_names_the_field(client: evidex.Client) -> None:
    with pytest.raises(ValueError, match="sampels"):
        client.open_run(plan={"sampels": 3})
