"""A code interpreter for DSPy: `dspy.RLM(signature, interpreter_factory=InterpreterFactory())`."""

import inspect
import keyword
from collections.abc import Callable, Mapping
from typing import Any

import cloche
from cloche.integrations._shared import Settings, check_printable, needs_extra

with needs_extra("dspy"):
    from dspy.primitives.code_interpreter import (
        CodeExecutionError,
        CodeInterpreterError,
        FinalOutput,
    )

__all__ = ["InterpreterFactory"]

_SUBMIT = "SUBMIT"
_KEPT = "__input_"  # starts the name of a hidden variable, which keeps an input


class InterpreterFactory:
    """Makes an interpreter, with a session of its own, for each call of a module.

    `max_chars` cuts what the model reads of a step, and `options` are `Session`'s.
    """

    def __init__(self, *, max_chars: int = 100_000, **options: Any) -> None:
        self._settings = Settings(max_chars, options)
        self.execution_instructions = self._settings.describe(cloche.Tools())  # for RLM's prompt

    def __call__(self) -> "_Interpreter":
        return _Interpreter(self._settings)


class _Interpreter:
    """DSPy's CodeInterpreter. The module fills `tools` and `output_fields`."""

    def __init__(self, settings: Settings) -> None:
        self.tools: dict[str, Callable[..., Any]] = {}
        self.output_fields: list[dict[str, Any]] | None = None
        self._settings = settings
        self._session: cloche.Session | None = None
        self._is_shut_down = False
        self._sent: dict[str, object] = {}
        self._final: FinalOutput | None = None

    def start(self) -> None:
        if self._is_shut_down:
            raise CodeInterpreterError("this interpreter has been shut down")
        if self._session is None:
            submit = cloche.tool(self._submit, name=_SUBMIT, ends_run=True)
            self._session = self._settings.session([submit])

    def provide_dspy(self) -> None:
        """RLM takes this error to mean that it must not offer sub-agents to the model."""
        raise CodeExecutionError("scripts in cloche cannot import dspy")

    def execute(self, code: str, variables: Mapping[str, Any] | None = None) -> Any:
        self.start()
        session = self._session
        assert session is not None
        known = {tool.name for tool in session.tools}
        session.tools.add(*(self._tool(name) for name in self.tools if name not in known))
        if variables:
            self._set(session, variables)
        self._final = None
        result = session.run(code)
        if result.ok and self._final is not None:
            return self._final
        if result.ok:
            is_silent = result.value is None and not (result.stdout or result.stderr)
            return None if is_silent else self._settings.text(result)
        is_syntax = result.error is not None and result.error.type == "SyntaxError"
        raise (SyntaxError if is_syntax else CodeExecutionError)(self._settings.text(result))

    def shutdown(self) -> None:
        self._session, self._sent, self._is_shut_down = None, {}, True

    def _set(self, session: cloche.Session, variables: Mapping[str, Any]) -> None:
        """RLM sends its inputs at every step. An object that was sent before is not copied again."""
        for name in variables:
            if not name.isidentifier() or keyword.iskeyword(name):
                raise CodeInterpreterError(f"{name!r} cannot be the name of a variable")
        new = {k: v for k, v in variables.items() if k not in self._sent or self._sent[k] is not v}
        code = "\n".join(f"{name} = {_KEPT}{name}" for name in variables)
        result = session._run(code, {_KEPT + name: value for name, value in new.items()})
        if not result.ok:
            raise CodeInterpreterError(f"the inputs could not be set. {result.for_model(500)}")
        self._sent.update(new)

    def _tool(self, name: str) -> cloche.Tool:
        """It is never async to scripts, since RLM's prompt does not tell them to await."""

        def call(*args: Any, **keywords: Any) -> Any:
            if name not in self.tools:
                raise NameError(f"the module no longer has the tool {name}")
            check_printable((args, keywords))
            return self.tools[name](*args, **keywords)

        # DSPy checks and converts the arguments itself.
        parameters = cloche.tool(self.tools[name], name=name).signature.parameters.values()
        untyped = [each.replace(annotation=each.empty) for each in parameters]
        vars(call)["__signature__"] = inspect.Signature(untyped)
        call.__doc__ = self.tools[name].__doc__
        return cloche.tool(call, name=name)

    def _submit(self, /, *values: Any, **fields: Any) -> None:
        """Ends the task with these outputs, given in order or by name."""
        names = [field["name"] for field in self.output_fields or [{"name": "output"}]]
        outputs = {**dict(zip(names, values)), **fields}
        if len(values) + len(fields) != len(names) or outputs.keys() != set(names):
            raise TypeError(f"give each output once: {_SUBMIT}({', '.join(names)})")
        check_printable(outputs)
        self._final = FinalOutput(outputs)
