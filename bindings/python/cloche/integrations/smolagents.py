"""An executor for smolagents: `CodeAgent(tools, model, executor=ClocheExecutor())`."""

from collections.abc import Mapping
from typing import Any

import cloche
from cloche._values import identifier
from cloche.integrations._shared import Settings, check_printable, needs_extra

with needs_extra("smolagents"):
    from smolagents.local_python_executor import CodeOutput, InterpreterError, PythonExecutor
    from smolagents.utils import truncate_content

__all__ = ["ClocheExecutor"]

_FINAL = "final_answer"
_KEPT = "__tool_"  # starts the name of a hidden variable


def _prints(result: cloche.Result) -> str:
    """The start of `result.text` that the script printed."""
    parts = [part.removesuffix("\n") + "\n" for part in (result.stdout, result.stderr) if part]
    return "".join(parts).encode(errors="backslashreplace").decode()


class ClocheExecutor(PythonExecutor):
    """Runs the code of one `CodeAgent`.

    The agent does not tell its executor whether a run goes on with the last one, so each run has a
    new session unless `keep_variables` is set. `max_chars` cuts what the model reads of prints and
    of a value, and `options` are `Session`'s.
    """

    def __init__(
        self, *, keep_variables: bool = False, max_chars: int = 8000, **options: Any
    ) -> None:
        self.state = {"_print_outputs": ""}  # where the agent looks for prints after an error
        self._keep_variables = keep_variables
        self._settings = Settings(max_chars, options)
        self._session: cloche.Session | None = None
        self._tools: dict[str, Any] = {}
        self._inputs: dict[str, Any] = {}
        self._is_running = False
        self._has_answered = False

    def send_tools(self, tools: Mapping[str, Any]) -> None:
        """The agent calls this at the start of each run, with its tools and managed agents."""
        self._refuse_sharing()
        self._tools = dict(tools)
        if self._session is None or not self._keep_variables:
            self._session = self._settings.session()
        known = {tool.name for tool in self._session.tools}
        for name in tools:
            if name not in known:
                self._add(self._session.tools, name)

    def send_variables(self, variables: Mapping[str, Any]) -> None:
        """Sets variables before the next code runs. An image or the like becomes a handle."""
        self._refuse_sharing()
        renamed = {identifier(name): value for name, value in variables.items()}
        self._inputs |= renamed | {name: variables[name] for name in variables if name in renamed}

    def __call__(self, code_action: str) -> CodeOutput:
        self._refuse_sharing()
        self._session = self._session or self._settings.session()
        inputs, self._inputs = self._inputs, {}
        self.state["_print_outputs"] = ""
        self._is_running, self._has_answered = True, False
        try:
            self._keep_tools(self._session)
            result = self._session.run(code_action, inputs)
            notes = self._restore_tools(self._session)
        finally:
            self._is_running = False
        prints = _prints(result)
        logs = self.state["_print_outputs"] = truncate_content(prints, self._settings.max_chars)
        rest = truncate_content(result.text[len(prints) :], self._settings.max_chars)
        if not result.ok:
            raise InterpreterError("\n".join([rest, *notes]))
        logs += "".join(f"{note}\n" for note in notes)
        if self._has_answered:
            return CodeOutput(result.value, logs, is_final_answer=True)
        # The agent only shows this output, and would take str() of a value of any size.
        is_empty = not rest or (result.value is None and not prints and rest == "(no output)")
        return CodeOutput(None if is_empty else rest, logs, is_final_answer=False)

    def cleanup(self) -> None:
        """Drops the session and its variables."""
        self._session = None

    def _keep_tools(self, session: cloche.Session) -> None:
        """Gives each tool a second name, which no script assigns to."""
        variables = session.variables()
        names = [tool.name for tool in session.tools if tool.name.isidentifier()]
        session._run(
            "\n".join(f"{_KEPT}{name} = {name}" for name in names if name not in variables)
        )

    def _restore_tools(self, session: cloche.Session) -> list[str]:
        """Models write `final_answer = ...`, and a run that has lost that tool can never end."""
        notes, variables = [], session.variables()
        for name in (tool.name for tool in session.tools if tool.name in variables):
            if session._run(f"{name}_variable, {name} = {name}, {_KEPT}{name}").ok:
                notes.append(f"{name} is a tool, so your variable is now called {name}_variable.")
        return notes

    def _refuse_sharing(self) -> None:
        if self._is_running:
            raise RuntimeError("this executor is running code already: give each agent its own")

    def _add(self, tools: cloche.Tools, name: str) -> None:
        def call(**arguments: Any) -> Any:
            if name not in self._tools:
                raise NameError(f"the agent no longer has the tool {name}")
            check_printable(arguments)
            value = self._tools[name](**arguments)
            self._has_answered |= name == _FINAL
            return value

        # Types are left out, as "object" and "image" stand for any class. The tool reports what
        # is missing, since only it knows its defaults.
        tool = self._tools[name]
        properties = {
            key: {"description": field["description"]} for key, field in tool.inputs.items()
        }
        schema = {"description": tool.description, "properties": properties}
        tools.add_schema(name, schema, call, ends_run=name == _FINAL)
