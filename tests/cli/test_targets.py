"""HTP backend configuration files as targets. tests/tables has the syntax of the others."""

import json

import pytest

SM8550 = {"backend": "htp", "soc": "SM8550", "arch": "v73", "sdk": "2.51"}


@pytest.fixture
def check(qnnlint, root):
    def run(target, status=None):
        graph = root / "docs/examples/smallest_net.json"
        return qnnlint("check", graph, "-t", target, "--format", "json", status=status)

    return run


@pytest.fixture
def target_of(check):
    return lambda target: json.loads(check(target).stdout)["results"][0]["target"]


def saved(path, config, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(config), encoding=encoding)
    return path


@pytest.mark.parametrize(
    "devices",
    [
        [{"soc_id": 43}],
        [{"soc_model": 43.0, "dsp_arch": "v73"}],
        [{"soc_model": "43", "soc_id": 0}],
        [{"device_id": 0}, {"soc_id": 43, "dsp_arch": "V75"}],
        {"soc_id": 43},
    ],
)
def test_an_id_names_the_chip(target_of, tmp_path, devices):
    assert target_of(saved(tmp_path / "htp.json", {"devices": devices}, "utf-8-sig")) == SM8550


def test_an_architecture_and_a_release(target_of, tmp_path):
    path = saved(tmp_path / "me@work/config", {"devices": [{"dsp_arch": "v75"}]})
    assert target_of(path)["arch"] == "v75"
    assert target_of(f"htp:{path}@2.39") == target_of("v75@2.39")


@pytest.mark.parametrize(
    "written", ["{folder}/htp.json", "./htp.json", "/data/local/tmp/htp.json", "C:\\qnn\\htp.json"]
)
def test_the_outer_file_leads_to_the_inner(target_of, tmp_path, written):
    saved(tmp_path / "htp.json", {"devices": [{"soc_id": 43}]})
    outer = {"backend_extensions": {"config_file_path": written.format(folder=tmp_path)}}
    assert target_of(saved(tmp_path / "outer.json", outer)) == SM8550


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"graphs": [{"vtcm_mb": 8}]}, "names no chip"),
        ({"devices": [{"soc_id": 43}, {"soc_id": 57}]}, "names two chips (soc_id 43 and 57)"),
        ({"devices": [{"soc_id": 557}]}, "no known chip has id 557"),
        ({"devices": [{"soc_id": 43.5}]}, "soc_id must be like"),
        ({"devices": [{"dsp_arch": "hexagon"}]}, 'dsp_arch must be like "v75"'),
        ({"devices": [{"dsp_arch": "v66"}]}, "has no HTP"),
        ({"backend_extensions": {"config_file_path": "gone.json"}}, "leaves the chip to gone.json"),
        ({"backend_extensions": {"config_file_path": "htp.json"}}, "names no chip"),
    ],
)
def test_a_configuration_with_no_one_chip_is_refused(check, tmp_path, config, message):
    path = saved(tmp_path / "htp.json", config)
    problem = check(path, status=2).stderr
    assert message in problem
    assert str(path) in problem


def test_a_missing_configuration_is_not_taken_for_a_chip(check):
    assert "No such file" in check("gone.json", status=2).stderr


def test_real_configurations(target_of, check, shared):
    folder = shared / "not-graphs"
    assert target_of(folder / "htp_config_sm8550.json") == SM8550
    assert target_of(folder / "htp_config_v75.json") == target_of("v75")
    assert "8550_fp16_config.json" in check(folder / "backend_extensions.json", status=2).stderr
