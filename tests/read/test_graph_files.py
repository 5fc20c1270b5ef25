"""The command on whole files: our examples, re-saved copies of them, and real third-party ones."""

import gzip
import json

import pytest

STRUCTURE_RULES = {"missing-tensor", "written-twice", "unwritten-output", "cycle", "empty-graph"}


@pytest.fixture(scope="module")
def check(qnnlint):
    def run(path, target="sm8650"):
        done = qnnlint("check", path, "-t", target, "--format", "json")
        assert done.returncode != 2, done.stderr
        return json.loads(done.stdout)["results"][0]

    return run


@pytest.fixture(scope="module")
def attention(root):
    return root / "docs/examples/attention_net.json"


def placeless(result):
    findings = [json.dumps({**f, "line": 0}, sort_keys=True) for f in result["findings"]]
    return result["verdict"], result["summary"], sorted(findings)


def errors(result):
    return {(f["node"], f["rule"]) for f in result["findings"] if f["severity"] == "error"}


@pytest.mark.parametrize("target", ["qcs6490", "sm8450", "sm8635", "sm8650", "sm8850"])
def test_the_classifier_passes_on_every_architecture(check, root, target):
    assert check(root / "docs/examples/classifier_net.json", target)["findings"] == []


def test_attention_fails_in_more_ways_on_an_older_chip(check, attention):
    assert errors(check(attention)) == {("query_key", "weight-symmetry")}
    assert errors(check(attention, "qcs6490")) > errors(check(attention))


def reversed_keys(value):
    if not isinstance(value, dict):
        return value
    return {key: reversed_keys(value[key]) for key in reversed(value)}


SAVES = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" * 5000 + text.replace("\n", " \n\n"),
    "sorted": lambda text: json.dumps(json.loads(text), sort_keys=True, indent=4),
    "minified": lambda text: json.dumps(json.loads(text), separators=(",", ":")),
    "reversed": lambda text: json.dumps(reversed_keys(json.loads(text))),
    "integers as floats": lambda text: json.dumps(json.loads(text, parse_int=float)),
    "not finite": lambda text: text.replace('"scale":', '"min": -Infinity, "max": NaN, "scale":'),
}


@pytest.mark.parametrize("save", SAVES)
def test_a_copy_saved_another_way_gives_the_same_result(check, attention, tmp_path, save):
    text = SAVES[save](attention.read_text())
    copy = tmp_path / "copy.json"
    copy.write_bytes(text.encode())
    result = check(copy, "qcs6490")
    assert placeless(result) == placeless(check(attention, "qcs6490"))
    for finding in result["findings"]:
        assert f'"{finding["node"]}":' in text.split("\n")[finding["line"] - 1]


def test_real_graphs_are_read_whole_and_have_a_sound_structure(check, shared):
    paths = [*shared.glob("graphs/*.json"), *shared.glob("runs/*/*_net.json")]
    assert paths
    for path in paths:
        result = check(path)
        assert result["summary"]["nodes"] == len(json.loads(path.read_text())["graph"]["nodes"])
        rules = {finding["rule"] for finding in result["findings"]}
        assert not rules & {*STRUCTURE_RULES, "unwritten-input", "undefined-op"}, path


@pytest.mark.parametrize("folder", ["conformance", "conformance/lowered"])
def test_structure_rejects_no_conformance_case(check, shared, tmp_path, folder):
    path = tmp_path / "cases_net.json"
    path.write_bytes(gzip.decompress((shared / folder / "cases_net.json.gz").read_bytes()))
    result = check(path)
    assert not {finding["rule"] for finding in result["findings"]} & STRUCTURE_RULES
    assert "unwritten-input" not in {rule for _, rule in errors(result)}


@pytest.mark.parametrize(
    ("name", "what"),
    [
        ("not-graphs/aimet.encodings", "quantization encodings"),
        ("not-graphs/backend_extensions.json", "HTP configuration"),
        ("not-graphs/context_binary_info.json", "context binary"),
        ("not-graphs/htp_config_sm8550.json", "HTP configuration"),
        ("not-graphs/htp_config_v75.json", "HTP configuration"),
        ("runs/matmul_w8a8/matmul_w8a8.bin", "weights"),
    ],
)
def test_a_real_lookalike_is_named(qnnlint, shared, name, what):
    message = qnnlint("check", shared / name, status=2).stderr
    assert what in message
    assert "_net.json" in message
