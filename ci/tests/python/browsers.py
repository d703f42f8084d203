"""Drives one tab of headless Chromium or Firefox. Both offer the same few commands."""
import json
import os
import re
import select
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
import websocket

PATIENCE = 60
# Each key's code for Chromium, and its character for WebDriver.
KEYS = {"Tab": (9, "\ue004"), "Enter": (13, "\ue006"), "Escape": (27, "\ue00c"), " ": (32, " "),
        "End": (35, "\ue010"), "Home": (36, "\ue011"), "ArrowLeft": (37, "\ue012"), "ArrowUp": (38, "\ue013"),
        "ArrowRight": (39, "\ue014"), "ArrowDown": (40, "\ue015")}


def installed(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on PATH")


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.01)
    return result


class Browser:
    def __init__(self):
        self.events = []

    def call(self, method, **params):
        self.send({"id": 1, "method": method, "params": params})
        while "id" not in (answer := self.receive()):
            self.events.append(answer)
        assert "result" in answer, answer
        return answer["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def end_process(self):
        try:
            self.process.wait(10)
        finally:
            self.process.kill()


class Chromium(Browser):
    """Through the DevTools pipe."""

    def __init__(self, profile):
        super().__init__()
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                 # One process draws every page and frame, which is quicker and needs one session.
                 "--disable-features=IsolateSandboxedIframes,BackForwardCache,RenderDocument",
                 "--disable-site-isolation-trials",
                 "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium takes the pipe as descriptors 3 and 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", installed("chromium"),
             *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.session, self.world = b"", {}, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self.process.stdin.close()
        self.end_process()
        self.process.stdout.close()

    def send(self, message):
        self.process.stdin.write(json.dumps(message | self.session).encode() + b"\0")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium does not answer"
            chunk = self.process.stdout.read(1 << 20)
            assert chunk, "Chromium has ended"
            self.unread += chunk
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def load(self, method, **params):
        self.world = {}
        loads = len(self.heard("Page.loadEventFired"))
        self.call(method, **params)
        while len(self.heard("Page.loadEventFired")) == loads:
            self.events.append(self.receive())

    def navigate(self, url):
        self.load("Page.navigate", url=url)

    def reload(self):
        self.load("Page.reload")

    def enter_frame(self):
        frame = self.call("Page.getFrameTree")["frameTree"]["childFrames"][0]["frame"]["id"]
        self.world = {"contextId": self.call("Page.createIsolatedWorld", frameId=frame)["executionContextId"]}

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                  mobile=False)

    @contextmanager
    def preferring_dark(self):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
        try:
            yield
        finally:
            self.call("Emulation.setEmulatedMedia", features=[])

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, **self.world)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def press(self, key):
        fields = {"key": key, "windowsVirtualKeyCode": KEYS.get(key, [0])[0]}
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **fields)
        self.call("Input.dispatchKeyEvent", type="keyUp", **fields)

    def click(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def errors(self):
        logged = [one for one in self.heard("Log.entryAdded") if one["entry"]["level"] == "error"]
        return self.heard("Runtime.exceptionThrown") + logged

    def requests(self):
        return [one["request"]["url"] for one in self.heard("Network.requestWillBeSent")]


class Firefox(Browser):
    """Through WebDriver BiDi, on a port of the loopback that Firefox chooses."""

    PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "fission.autostart": False,
                   "dom.ipc.processPrelaunch.enabled": False, "general.smoothScroll": False}
    # Firefox 140 logs this when a sandboxed frame may not change its address, even if the script catches the
    # exception. One that is not caught is logged apart.
    REFUSED_ADDRESS = re.compile(r"Security Error: .* may not load data from file:.*\.html#.*")

    def __init__(self, profile):
        super().__init__()
        (profile / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                                 for name, value in self.PREFERENCES.items()))
        self.process = subprocess.Popen(
            [installed("firefox-esr"), "--headless", "--no-remote", "--profile", profile,
             "--remote-debugging-port", "0"], env={**os.environ, "HOME": str(profile)},
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            self.connect(profile / "WebDriverBiDiServer.json")
        except BaseException:
            self.process.kill()
            raise

    def connect(self, file):
        wait_for(lambda: file.exists() and "}" in file.read_text(), "Firefox to listen")
        self.socket = websocket.create_connection(
            "ws://{ws_host}:{ws_port}/session".format(**json.loads(file.read_text())), timeout=PATIENCE,
            suppress_origin=True, http_no_proxy=["*"], skip_utf8_validation=True)
        self.call("session.new", capabilities={})
        self.tab = self.context = self.call("browsingContext.create", type="tab")["context"]
        self.call("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"],
                  contexts=[self.tab])

    def close(self):
        self.socket.shutdown()
        self.process.terminate()
        self.end_process()

    def send(self, message):
        self.socket.send(json.dumps(message))

    def receive(self):
        return json.loads(self.socket.recv())

    def navigate(self, url):
        self.context = self.tab
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def reload(self):
        self.call("browsingContext.reload", context=self.tab, wait="complete")

    def enter_frame(self):
        tree = self.call("browsingContext.getTree", root=self.tab)
        self.context = tree["contexts"][0]["children"][0]["context"]

    def resize(self, width, height):
        self.call("browsingContext.setViewport", context=self.tab,
                  viewport={"width": width, "height": height})

    def evaluate(self, expression):
        answer = self.call("script.evaluate", expression=expression, awaitPromise=False,
                           target={"context": self.context, "sandbox": "tests"})
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def perform(self, kind, *actions):
        self.call("input.performActions", context=self.context,
                  actions=[{"type": kind, "id": kind, "actions": actions}])

    def press(self, key):
        value = KEYS.get(key, key)[-1]
        self.perform("key", {"type": "keyDown", "value": value}, {"type": "keyUp", "value": value})

    def click(self, x, y):
        self.perform("pointer", {"type": "pointerMove", "x": int(x), "y": int(y)},
                     {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def errors(self):
        return [one for one in self.heard("log.entryAdded")
                if one["level"] == "error" and not self.REFUSED_ADDRESS.fullmatch(one["text"])]

    def requests(self):
        return [one["request"]["url"] for one in self.heard("network.beforeRequestSent")]
