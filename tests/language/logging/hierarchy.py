# ruff: noqa: LOG015
import io
import logging
import sys


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


sys.stderr = sys.stdout
child = logging.getLogger("app.db.pool")
child.warning("no handler yet: %d", 1)
logging.info("hidden")
logging.warning("default %(key)s", {"key": "format"})
logging.basicConfig(level="INFO", format="%(levelname)-8s %(name)s %(funcName)s:%(lineno)d %(message)s", force=True)
app = logging.getLogger("app")
print(child.parent, child, logging.root, app.getChild("db.pool") is child, app.hasHandlers())
text = io.StringIO()
handler = logging.StreamHandler(text)
handler.setFormatter(logging.Formatter("{name}|{user}|{message}", style="{", defaults={"user": "-"}))
handler.addFilter(logging.Filter("app.db"))
app.addHandler(handler)
app.setLevel(logging.DEBUG)
child.addFilter(lambda record: "secret" not in record.getMessage())

def work():
    child.debug("query %r", "q", extra={"user": "ann"})
    child.error("a %s", "secret")
    logging.LoggerAdapter(child, {"user": "bo"}).info("adapted")
    app.log(25, "odd level")

work()
app.propagate = False
child.critical("only in the text")
logging.disable(logging.CRITICAL)
child.critical("nowhere")
logging.disable(logging.NOTSET)
try:
    raise KeyError("k")
except KeyError:
    child.exception("failed")
print([line for line in text.getvalue().splitlines() if line[0] != " "])
logging.addLevelName(5, "TRACE")
print([logging.getLevelName(level) for level in (5, 30, 50, "TRACE", "WARN", 7)])
record = logging.makeLogRecord({"msg": "m", "created": 1e9, "msecs": 7})
print(logging.Formatter("%(asctime)s %(message)s", "%Y").format(record))
print(logging.Formatter("$asctime", style="$").format(record)[-7:])
attempt(lambda: app.setLevel("LOUD"))
attempt(lambda: logging.Formatter("plain"))
attempt(lambda: app.info("x", extra={"name": 1}))
