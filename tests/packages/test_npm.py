import json
import signal

import pytest

from projects import ROOT, Project, assert_stops, package

TYPED = """
import { start, type FaultRule } from "lazuli-emulator";
const rule: FaultRule = { type: "error", times: 1 };
start().then(async (server) => {
  const hits: number = (await server.withAccount((account) => account.addFault(rule))).hits;
  // @ts-expect-error
  await server.addFault({ type: "eror", times: hits });
});
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    made = Project(tmp_path_factory.mktemp("npm é"), "examples/node/orders.test.js",
                   "tests/packages/node/tour.cjs")
    (made.folder / "package.json").write_text(json.dumps({"private": True, "type": "module"}))
    made.run("npm", "install", "--offline", "--ignore-scripts", package("*.tgz"))
    assert [each.name for each in (made.folder / "node_modules/.bin").iterdir()] == ["lazuli"]
    made.run("npm", "install", "--offline", "--ignore-scripts", package("azurite-alias-*"))
    (made.folder / "node_modules/@azure").symlink_to(ROOT / "node_modules/@azure")
    return made


def test_the_example(project):
    assert "# pass 4" in project.run("node", "--test", "--test-reporter=tap", "orders.test.js")


def test_every_helper_fits_the_api(project):
    program = project.run("node", "-p", "require('lazuli-emulator').program()").strip()
    assert program.startswith(str(project.folder))
    project.tour(program, "node", "tour.cjs")


def test_types_for_both_kinds_of_module(project):
    for name in ("typed.mts", "typed.cts"):
        (project.folder / name).write_text(TYPED)
    project.run(ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "--module", "node16",
                "--lib", "es2022", "typed.mts", "typed.cts")


def test_the_command(project):
    version = json.loads((project.folder / "node_modules/lazuli-emulator/package.json").read_text())
    said = project.run("npx", "--offline", "--no", "--", "lazuli", "--version")
    assert said == f"lazuli {version['version']}\n"
    assert "unknown" in project.run("node_modules/.bin/lazuli", "serve", "--nonsense", status=2)


def test_it_controls_a_server_with_a_new_certificate(project):
    script = ("require('lazuli-emulator').start(['--generate-cert', 'new.pem'])"
              ".then(s => s.newAccount()).then(a => console.log(a.connectionString))")
    assert "QueueEndpoint=https://127.0.0.1:" in project.run("node", "-e", script)


@pytest.mark.parametrize("ending, status", [("", 0), ("process.kill(process.pid, 9)", -9)])
def test_the_server_ends_with_a_run_that_does_not_stop_it(project, ending, status):
    script = f"require('lazuli-emulator').start().then(s => {{ console.log(s.url); {ending} }})"
    assert_stops(project.run("node", "-e", script, status=status))


@pytest.mark.parametrize("stop, status", [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_the_azurite_alias_ends_with_its_launcher(project, stop, status):
    with project.start("node_modules/.bin/azurite", "--inMemoryPersistence", "--blobPort", "0",
                       "--queuePort", "0", "--tablePort", "0") as launcher:
        line = launcher.stdout.readline()
        launcher.send_signal(stop)
        assert launcher.wait(timeout=60) == status
    assert line.startswith("Azurite Blob service is successfully listening at")
    assert_stops(line.split()[-1])


def test_the_azurite_alias_alone_says_what_it_needs(tmp_path):
    alone = Project(tmp_path)
    (tmp_path / "package.json").write_text(json.dumps({"private": True}))
    alone.run("npm", "install", "--offline", "--ignore-scripts", package("azurite-alias-*"))
    assert alone.run("node_modules/.bin/azurite", status=2) \
        == "azurite: this alias needs the package lazuli-emulator, so install that beside it\n"
