import logging
import sys
import warnings

usual = logging.getLogRecordFactory()


def with_request(*args, **kwargs):
    record = usual(*args, **kwargs)
    record.request = "r1"
    record.msg = record.msg.partition("UserWarning: ")[2].partition("\n")[0] or record.msg
    return record


logging.setLogRecordFactory(with_request)
logging.basicConfig(stream=sys.stdout, format="%(request)s %(name)s %(message)s")
logging.getLogger("app").warning("slow")
warnings.simplefilter("always")
logging.captureWarnings(True)
warnings.warn("captured", stacklevel=1)
logging.captureWarnings(False)
with warnings.catch_warnings(record=True) as caught:
    warnings.warn("not captured", stacklevel=1)
print(len(caught), "app" in logging.root.manager.loggerDict)
