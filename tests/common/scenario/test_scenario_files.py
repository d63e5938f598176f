"""Scenarios and options as people write them, rightly and wrongly."""

import pytest
from harness import MIB, SOURCE

SCENARIO = "# a comment\ndevices:\n  - memory: 512 MiB\nallow_no_gpu: true\n"


@pytest.mark.parametrize(
    "content",
    [
        SCENARIO.encode("utf-8-sig"),
        SCENARIO.encode("utf-16"),
        SCENARIO.replace("\n", "\r\n"),
        SCENARIO.replace("512 MiB", "512mb").rstrip(),
        SCENARIO.replace("512 MiB", "0.5G").replace("true", "Yes"),
        SCENARIO.replace("512 MiB", "0x20000000").replace("allow_no_gpu", "allow-no-gpu"),
        '{"devices": [{"memory": "512MiB"}], "allow_no_gpu": true}',
    ],
)
def test_ordinary_spellings(shop, content):
    result = shop.run("true", scenario=content)
    assert (result.status, result.report["devices"][0]["memory"]) == (0, 512 * MIB)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "faults:\n  - call: clCreateBufer\n",
            '2:11: unknown call "clCreateBufer"; did you mean "clCreateBuffer"?',
        ),
        ("expct: {}\n", '1:1: unknown key "expct"; did you mean "expect"?'),
        ("devices:\n  - profile: h10\n", '2:14: unknown profile "h10"; did you mean "h100"?'),
        ("devices:\n  - memory: lots\n", '2:13: "lots"'),
        ("expect:\n  leaks: {cl.bufer: 1}\n", '2:11: unknown kind "cl.bufer"; did you mean'),
        ("faults:\n  - {call: clFinish, error: CL_INVALID_KERNEL}\n", "2:29: clFinish may not"),
        ("timeout: 1\ntimeout: 2\n", "2:1: "),
        ("version: 2\n", "1:10: "),
        ("devices: [\n", "2:1: "),
        ("a: 1\n---\nb: 2\n", "2:1: "),
    ],
)
@pytest.mark.fast
def test_a_bad_scenario_is_refused_before_anything_runs(shop, content, message):
    result = shop.run(["touch", "ran"], scenario=content)
    assert result.status == 125
    assert f"scenario.yaml:{message}" in result.last_line
    assert not (shop.folder / "ran").exists()
    assert shop.decoygpu("validate", "scenario.yaml").status == 125


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--profil", "h100"], 'did you mean "--profile"?'),
        (["--device-memory", "12 parsecs"], "--device-memory: "),
        (["--devices", "0"], "--devices: "),
        (["--allocation", "lazzy"], 'did you mean "lazy"?'),
        (["--fail", "clFinish:x"], "--fail: "),
        (["--timeout"], "--timeout needs a value"),
        (["--json", "missing/out.json"], "cannot write missing/out.json"),
        (["--suppressions", "missing"], "missing"),
        (["--update-baseline"], "needs --baseline"),
        (["-s", "missing.yaml"], "missing.yaml"),
    ],
)
@pytest.mark.fast
def test_a_bad_option_is_refused_before_anything_runs(shop, flags, message):
    result = shop.run(["touch", "ran"], *flags)
    assert result.status == 125
    assert message in result.last_line
    assert not (shop.folder / "ran").exists()


def test_options_override_the_scenario(shop):
    result = shop.run(
        "true", "--profile=gt640", "--devices=2", "--device-memory=1G", scenario=SCENARIO
    )
    assert [(device["name"], device["memory"]) for device in result.report["devices"]] == [
        ("GeForce GT 640", 1024 * MIB)
    ] * 2


def test_paths_are_from_the_scenarios_folder(shop):
    shop.write("ci/card.yaml", shop.decoygpu("profiles", "gt640").out.replace("GeForce", "My"))
    shop.write("ci/s.yaml", "devices: [{profile: card.yaml}]\nallow_no_gpu: true")
    assert shop.run("true", "-s", "ci/s.yaml").report["devices"][0]["name"] == "My GT 640"


@pytest.mark.fast
def test_the_shipped_files_are_valid(shop):
    profiles = sorted((SOURCE / "scenarios/profiles").iterdir())
    result = shop.decoygpu("validate", SOURCE / "scenarios", *profiles)
    assert result.status == 0, result.text
