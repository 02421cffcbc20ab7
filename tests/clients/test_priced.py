"""Microsoft's own queue trigger and Durable Task library, priced. The app is in priced/."""

import json

import pytest

from harness import ROOT, lazuli

APP = ("dotnet", ROOT / "build/dotnet/bin/Priced/out/Priced.dll")


def results(*arguments):
    result = lazuli("compare", "--json", *arguments, timeout=900)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["results"]


# These arrivals are the same in every seed, and meet the polls at all phases in turn. So a short
# run of the real trigger tells its mean wait as well as a far longer random one. Its own jitter
# moves that mean by about 1.2% over these spans.
@pytest.mark.parametrize("arrivals, duration, work_ms", [
    ("none", "6h", 0), ("every:3m", "2d", 0), ("every:20s", "8h", 0), ("bursts.csv", "8h", 20000)])
def test_the_functions_model_is_within_5_percent_of_the_real_trigger(
        monkeypatch, tmp_path, arrivals, duration, work_ms):
    monkeypatch.setenv("DOTNET_PROCESSOR_COUNT", "1")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bursts.csv").write_text(
        "seconds\n" + "".join(f"{240 * burst}\n" * 48 for burst in range(120)))
    traffic = ("--arrivals", arrivals, "--duration", duration, "--in-step")
    [real] = results(*traffic, "--", *APP, "trigger", work_ms)
    [model] = results(*traffic, "--strategy", "functions", "--processing", f"{work_ms}ms",
                      "--seeds", 40)
    assert real["messages"] == model["messages"]
    assert model["transactions"] == pytest.approx(real["transactions"], rel=0.05)
    assert model["latency_ms"]["mean"] == pytest.approx(real["latency_ms"]["mean"], rel=0.05)


def test_an_idle_host_renews_its_lease_five_times_a_minute():
    [host] = results("--duration", "1h", "--", *APP, "host")
    assert host["operations"]["LeaseBlob"] == pytest.approx(300, rel=0.02)


def test_an_idle_task_hub_polls_five_queues_and_renews_its_claims():
    [hub] = results("--duration", "1h", "--", *APP, "durable")
    polled = {name: count for name, count in hub["resources"].items() if name.startswith("queue/")}
    assert len(polled) == 5 and all(120 <= count <= 150 for count in polled.values())
    assert hub["resources"]["table/hubPartitions"] > 1000
