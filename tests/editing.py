"""The editor's real server, and its page as a user works it."""

import json
import signal
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlsplit

from conftest import PAVAGE

# Where a cell of a sheet is in the window, once it has been scrolled into view.
SPOTS = """async ([module, cells]) => {
    const { sheet } = await import(`/static/${module}.js`);
    sheet.top.scrollIntoView({ block: "center" });
    const { left, top } = sheet.top.getBoundingClientRect();
    const pixels = cells.map((cell) => sheet.pixelsOf(sheet.numberOf(cell)));
    return pixels.map(([x, y]) => [left + x, top + y]);
}"""


class Server:
    def __init__(self, folder, *arguments):
        self.process = subprocess.Popen(
            [*PAVAGE, "open", "--no-browser", *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.stderr.read()
        parts = urlsplit(self.address)
        self.port, (self.token,) = parts.port, parse_qs(parts.query)["token"]

    def request(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=100)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, named)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def call(self, action, status=200, /, **fields):
        sent = json.dumps(fields)
        response = self.request("POST", f"/api/{action}", sent, X_Pavage_Token=self.token)
        assert response.status == status, response.body
        return json.loads(response.body)

    def news(self, job, number=0):
        while (news := self.call("news", job=job, number=number))["running"]:
            pass
        return news | {"job": job}

    def ask(self, text, question):
        return self.news(self.call("ask", text=text, home={}, question=question)["job"])

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        _, errors = self.process.communicate(timeout=30)
        assert "Traceback" not in errors, errors


@contextmanager
def serving(folder, *arguments):
    server = Server(folder, *arguments)
    try:
        yield server
    finally:
        if server.process.returncode is None:
            server.stop()


class Editor:
    """A Playwright page. Script errors, and requests to anywhere else, are `problems`."""

    def __init__(self, page, server):
        self.page, self.problems = page, []
        home = f"http://127.0.0.1:{server.port}/"
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", lambda sent: home in sent.url or self.problems.append(sent.url))
        page.on(
            "console",
            lambda line: "Content Security" in line.text and self.problems.append(line.text),
        )
        page.goto(server.address)
        self.settle()

    def settle(self):
        self.page.wait_for_selector('body[aria-busy="false"]')

    @property
    def text(self):
        self.settle()
        return self.page.input_value("#text")

    def type(self, text):
        self.page.fill("#text", text)
        self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def click(self, selector):
        self.page.click(selector)
        self.settle()

    def spots(self, *cells, sheet="board"):
        return self.page.evaluate(SPOTS, [sheet, [list(cell) for cell in cells]])

    def drag(self, *cells, sheet="board"):
        """With one cell, it is a click."""
        first, *others = self.spots(*cells, sheet=sheet)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for spot in others:
            self.page.mouse.move(*spot)
        self.page.mouse.up()
        self.settle()

    def answer(self):
        self.settle()
        self.page.wait_for_selector("#working", state="hidden", timeout=100_000)
        return self.page.inner_text("#headline")

    def ask(self, question):
        self.click(f'[data-question="{question}"]')
        return self.answer()
