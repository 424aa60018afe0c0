"""The editor's server, through its own port: guards, files, drafts and jobs."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import pavage
from editing import serving

MUTILATED = "shape: 8x8\nholes: [a1, h8]\n"
ENDLESS = "shape: 30x30\npieces: {piece: hexominoes, count: any}\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With a neighbour, and links to it."""
    outside = tmp_path_factory.mktemp("editor")
    (outside / "secret.yaml").write_text("1 2\n")
    (inside := outside / "inside").mkdir()
    (inside / "link.yaml").symlink_to(outside / "secret.yaml")
    (inside / "door").symlink_to(outside)
    for name in ("dangling.yaml", "dangling.svg", "proved.proof.cnf"):
        (inside / name).symlink_to(outside / name)
    (inside / os.fsdecode(b"not-utf-8-\xff.yaml")).touch()
    return inside


@pytest.fixture(scope="module")
def server(folder):
    with serving(folder) as running:
        yield running


def test_it_listens_on_loopback_only(server):
    connections = psutil.Process(server.process.pid).net_connections()
    listening = [each.laddr for each in connections if each.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", server.port)]


def test_the_page_needs_the_token_and_does_not_pass_it_on(server):
    page = server.request("GET", f"/?token={server.token}")
    assert page.status == 200
    assert page.getheader("Referrer-Policy") == "no-referrer"
    assert "default-src 'none'" in page.getheader("Content-Security-Policy")
    assert "unsafe" not in page.getheader("Content-Security-Policy")
    for path in ("/", "/?token=", "/?token=%C3%A9", "/static/index.html"):
        assert server.request("GET", path).status == 403
    assert server.request("GET", "/static/../server.py").status == 404


def test_every_action_needs_the_token_the_host_and_the_origin(server):
    from pavage.editor.session import ACTIONS

    token = {"X_Pavage_Token": server.token}
    for headers in (
        {},
        {"X_Pavage_Token": server.token[:-1]},
        token | {"Host": f"example.org:{server.port}"},
        token | {"Origin": "http://example.org"},
        token | {"Origin": "http://127.0.0.1:1"},
        token | {"Origin": "null"},
    ):
        for action in ACTIONS:
            assert server.request("POST", f"/api/{action}", "{}", **headers).status == 403
    assert server.request("POST", "/api/close", "{}", **token).status == 404


def test_bad_requests_are_refused(server):
    token = {"X_Pavage_Token": server.token}
    assert "backend" in server.call("ask", 400, backend="cmd:true")["refusal"]
    assert "unknown key" in server.ask("shape: 2x2\nbackend: 'cmd:true'", "solve")["failure"]
    assert "length" in server.call("update", 400, text="#" * 1_000_001, home={})["refusal"]
    assert server.request("POST", "/api/update", Content_Length="5000000", **token).status == 400
    for body in (b"", b"\xff", b"[" * 100_000, b'{"text": "\xff"}'):
        assert server.request("POST", "/api/update", body, **token).status == 400
    edit = {"kind": "resize", "sides": [10**6, 10**6]}
    assert "40,000" in server.call("update", 400, text="shape: 2x2", home={}, edit=edit)["refusal"]


def test_no_file_outside_the_folder_is_read(server, folder):
    assert server.call("library")["files"] == []
    for name in (
        "../secret.yaml",
        str(folder.parent / "secret.yaml"),
        "link.yaml",
        "door/secret.yaml",
    ):
        assert "keeps to the folder" in server.call("open", 400, kind="file", name=name)["refusal"]
        server.call("open", 400, kind="example", name=name)
        server.call("open", 400, kind="address", name=name)
        server.call("update", 400, text="graph: secret.yaml", home={"file": name})
        portrait = f"set: double-2\nobjective: {{minimize: {{distance: {name}}}}}"
        for text in (f"graph: {name}", f"graph: {{edges: {name}}}", portrait):
            view = server.call("update", text=text, home={})["view"]
            assert "outside the folder" in view["mistake"]["message"]
        assert "outside the folder" in server.ask(f"graph: {name}", "count")["failure"]
    (folder / "edges.txt").write_text("1 2\n")
    assert server.ask("graph: edges.txt", "count")["answer"]["headline"] == "1 solution"


def test_no_file_outside_the_folder_is_written(server, folder):
    job = server.ask(MUTILATED, "prove")["job"]
    for what, name in (
        ("spec", "../new.yaml"),
        ("spec", "link.yaml"),
        ("spec", "dangling.yaml"),
        ("spec", "script.sh"),
        ("spec", ".hidden.yaml"),
        ("picture", "dangling.svg"),
        ("result", "door/new.json"),
        ("result", "proved.json"),
    ):
        server.call("save", 400, what=what, name=name, text=MUTILATED, home={}, job=job, force=True)
    assert {path.name for path in folder.parent.iterdir()} == {"inside", "secret.yaml"}
    assert (folder.parent / "secret.yaml").read_text() == "1 2\n"


def test_saving_replaces_only_what_was_opened(server, folder):
    def save(text, home, status=200, **more):
        return server.call("save", status, what="spec", name="a.yaml", text=text, home=home, **more)

    first = save("shape: 2x2\n", {})["home"]
    second = server.call("open", kind="file", name="a.yaml")["home"]
    save("shape: 2x3\n", first)
    for home in (second, {}):
        assert save("shape: 2x4\n", home, 400)["wouldReplace"]
    assert (folder / "a.yaml").read_text() == "shape: 2x3\n"
    save("shape: 2x4\n", second, force=True)
    assert (folder / "a.yaml").read_text() == "shape: 2x4\n"


def test_an_impossibility_has_its_reason_and_is_saved_with_its_proof(server, folder):
    news = server.ask(MUTILATED, "solve")
    assert news["answer"]["headline"] == "Impossible"
    assert "30" in news["answer"]["sentences"][0]
    saving = {"text": MUTILATED, "home": {}, "job": news["job"]}
    server.call("save", what="result", name="m.json", **saving)
    server.call("save", what="picture", name="m.svg", **saving)
    assert pavage.load_result(folder / "m.json").certificate
    assert (folder / "m.svg").read_text() == news["answer"]["picture"]
    (folder / "notes.json").write_text("{}")
    assert server.call("save", 400, what="result", name="notes.json", **saving)["wouldReplace"]


def test_an_answer_has_its_key_and_its_steps_but_no_code(server):
    text = "shape: {layers: [['##', '##'], ['##', '..']]}\npieces: L-tromino\n"
    shown = server.ask(text, "solve")["answer"]["picture"]
    assert "Step by step" in shown and "An arrowhead" in shown
    assert ", spec" in server.ask(text, "picture")["answer"]["picture"]
    assert ", spec" not in shown


def test_the_name_that_save_offers_is_of_no_other_problem(server, folder):
    for name in ("puzzle.json", "Puzzle-2.svg"):
        (folder / name).touch()
    assert server.call("free_stem", home={}) == "puzzle-3"
    assert server.call("free_stem", home={"file": "puzzle.yaml"}) == "puzzle"


def test_a_new_grid_leaves_the_old_drawing_as_a_draft(server):
    drawn = server.call("update", text=MUTILATED, home={}, keep=True)
    server.call(
        "update", text=MUTILATED, home=drawn["home"], edit={"kind": "regrid", "grid": "cubic"}
    )
    assert server.call("open", kind="draft", name=drawn["home"]["draft"])["text"] == MUTILATED


def test_solutions_come_one_at_a_time(server):
    news = server.ask("shape: 2x3", "list")
    pictures = []
    while news["answer"]:
        pictures.append(news["answer"]["picture"])
        server.call("more", job=news["job"])
        news = server.news(news["job"], len(pictures))
    assert len(set(pictures)) == len(pictures) == 3
    assert not news["hasMore"]
    assert server.ask("shape: 3x3", "list")["answer"]["headline"] == "Impossible"


def still_running(processes):
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        alive = [each for each in processes if each.is_running()]
        try:
            if not (alive := [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]):
                break
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.05)
    return alive


def endless_job(server):
    """Its name, and the processes that it has started."""
    process = psutil.Process(server.process.pid)
    before = set(process.children(recursive=True))
    job = server.call("ask", text=ENDLESS, home={}, question="count")["job"]
    while len(started := set(process.children(recursive=True)) - before) < 3:
        assert server.call("news", job=job, number=0)["running"]
    return job, started


def test_stop_kills_all_the_work(server):
    job, started = endless_job(server)
    server.call("stop", job=job)
    assert not server.call("news", job=job, number=0)["running"]
    assert not still_running(started)


def test_a_killed_server_leaves_its_drafts_and_no_work(tmp_path):
    (tmp_path / "a.yaml").write_text("shape: 2x2\n")
    with serving(tmp_path, "a.yaml") as server:
        home = server.call("start")["document"]["home"]
        home = server.call("update", text="shape: 2x3", home=home, keep=True)["home"]
        for text in ("shape: 2x4", "shape: [2x5"):  # a tab, and its duplicate
            server.call("update", text=text, home=home, keep=True)
        _, started = endless_job(server)
        server.stop(signal.SIGKILL)
    assert not still_running(started)
    drafts = (json.loads(path.read_text()) for path in tmp_path.glob(".pavage-drafts/*.json"))
    assert {draft["text"] for draft in drafts} == {"shape: 2x4", "shape: [2x5"}
    with serving(tmp_path, "a.yaml") as server:
        assert server.call("start")["isRestored"]
        (tmp_path / "a.yaml").write_text("shape: 9x9\n")
        assert server.call("start")["document"]["text"] == "shape: 9x9\n"
        assert len(server.call("library")["drafts"]) == 2


def test_the_command_refuses_a_busy_port_and_a_missing_spec(server, cli):
    assert "cannot be used" in cli("open", "--no-browser", "--port", server.port, status=2).stderr
    assert "no such file" in cli("open", "--no-browser", "nothing.yaml", status=2).stderr


def test_other_commands_do_not_import_the_server():
    script = "import sys, pavage.cli.editing; pavage.solve({'shape': '2x2'}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "pavage.api.solving" in modules
    assert "tornado" not in modules
