import logging
import sys
import time


def logger_with(formatter, kind=logging.Logger):
    logger = kind("recipe")
    logger.addHandler(logging.StreamHandler(sys.stdout))
    logger.handlers[0].setFormatter(formatter)
    return logger


class InUtc(logging.Formatter):
    converter = time.gmtime


record = logging.makeLogRecord({"created": 86400.0, "msg": "late"})
print(InUtc("%(asctime)s %(message)s", "%j").format(record))


class ByLevel(logging.Formatter):
    def format(self, record):
        self._style._fmt = "! %(message)s" if record.levelno > logging.INFO else "%(message)s"
        self._fmt = "not this"
        return super().format(record)


logger_with(ByLevel()).info("calm")
logger_with(ByLevel()).error("loud")


class Bracketing(logging.Logger):
    def log(self, text):
        self.info("<%s>", text)

    def error(self, text, **options):
        print("error", text, options)


bracketing = logger_with(None, Bracketing)
bracketing.log("own method")
bracketing.exception("by way of error")

names = ["a.b.c.d", "a.bc", "a.b.x", "a", "a.b.c", "a.b"]
loggers = [logging.getLogger(name) for name in names]
print([logger.parent.name for logger in loggers])
print("a.b" in logging.Logger.manager.loggerDict, logging.Logger.root is logging.root)
