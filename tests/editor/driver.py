"""The browser's side of the private protocol, for testing a controller without one."""

import time

import sparselife as sl
from sparselife.editor.controller import Controller
from sparselife.editor.messages import Message
from sparselife.pattern import document_of

PATIENCE = 120  # seconds; the first heavy step may have to compile an engine
GLIDER = sl.named("glider")
# Chaos that fills the plane, so that no engine ever gets to the end of a long jump.
ENDLESS = b"x = 4, y = 2, rule = B2/S\n2obo$ob2o!"


class Clock:
    """It stands still, but for `creep` seconds at each reading."""

    def __init__(self, creep=0):
        self.now, self.creep = 0, creep

    def __call__(self):
        self.now += self.creep
        return self.now


class Driver:
    """`exchange` takes a packed message, and gives the packed answers."""

    def __init__(self, exchange):
        self.exchange = exchange
        self.latest, self.replies, self.last_id = {}, {}, 0

    def send(self, command, payload=b"", **fields):
        self.last_id += 1
        header = {"do": command, "id": self.last_id, "pixels": [0, 0, 0, 0], "shift": 0, **fields}
        for data in self.exchange(Message(header, payload).pack()):
            answer = Message.unpack(data)
            message = {**answer.header, "payload": answer.payload}
            self.latest[message["kind"]] = message
            if message["kind"] == "reply":
                self.replies[message["id"]] = message
        return self.last_id

    def ask(self, command, payload=b"", **fields):
        asked, deadline = self.send(command, payload, **fields), time.monotonic() + PATIENCE
        while asked not in self.replies:
            assert time.monotonic() < deadline, "no reply came"
            time.sleep(self.frame["wait"])
            self.send("tick")
        return self.replies[asked]

    def do(self, command, payload=b"", **fields):
        reply = self.ask(command, payload, **fields)
        assert "error" not in reply
        return reply

    def load(self, pattern):
        self.do("text", sl.dumps(pattern).encode())

    def board(self, shape="torus", width="", height=""):
        return self.ask("board", shape=shape, width=width, height=height)

    def start_endless_jump(self):
        self.do("text", ENDLESS)
        jump = self.send("go", target="1e30")
        while not self.generation:
            self.send("tick")
        return jump

    def pattern(self):
        return sl.loads(self.do("download")["payload"].decode())

    @property
    def frame(self):
        return self.latest["frame"]

    @property
    def generation(self):
        return int(self.frame["generation"])

    @property
    def population(self):
        return int(self.frame["population"])


def editor_on(pattern=GLIDER, clock=time.monotonic, **kept):
    controller = Controller(document_of(pattern), clock)
    driver = Driver(lambda data: [each.pack() for each in controller.handle(Message.unpack(data))])
    driver.hello = driver.ask("hello", **kept)
    return driver
