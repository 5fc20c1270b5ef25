import json


def test_real_graphs_pass_on_the_chip_that_accepts_them(qnnlint, shared):
    graphs = sorted([*shared.glob("graphs/*.json"), *shared.glob("runs/*/*_net.json")])
    done = qnnlint("check", *graphs, "-t", "sm8650", "--format", "json", "--no-config")
    results = json.loads(done.stdout)["results"]
    assert len(results) == len(graphs) > 0
    assert [f for r in results for f in r["findings"] if f["severity"] == "error"] == []
    assert done.returncode == 0
    nodes, unknown = (sum(r["summary"][key] for r in results) for key in ("nodes", "unknown"))
    assert unknown <= 0.005 * nodes


def test_a_float_model_fails_on_a_chip_without_fp16_in_one_screen(qnnlint, shared):
    graph = shared / "graphs" / "yolov8m_fp32_net.json"
    text = qnnlint("check", graph, "-t", "qcs6490", "--no-config", status=1).stdout
    assert "FP16" in text
    assert len(text.splitlines()) <= 40


def test_files_passed_by_mistake_are_refused(qnnlint, shared):
    files = sorted((shared / "not-graphs").iterdir())
    assert files
    for file in files:
        done = qnnlint("check", file, "--no-config", status=2)
        assert done.stdout == ""
        assert file.name in done.stderr
