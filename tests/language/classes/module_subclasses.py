import types


class Plugin(types.ModuleType):
    def title(self):
        return self.__name__.title()


plugin = Plugin("plugin")
plugin.size = 1
print(plugin, plugin.title(), vars(plugin)["size"])
