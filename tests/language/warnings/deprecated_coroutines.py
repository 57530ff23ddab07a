import inspect
import warnings


@warnings.deprecated("use another")
async def fetch():
    pass


print(inspect.iscoroutinefunction(fetch))
