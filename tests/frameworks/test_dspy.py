import asyncio

import cloche
import dspy
import pytest
from cloche.integrations.dspy import InterpreterFactory
from dspy.primitives.code_interpreter import (
    CodeExecutionError,
    CodeInterpreter,
    CodeInterpreterError,
    FinalOutput,
)
from dspy.utils import DummyLM
from pydantic import BaseModel
from shop import BROKEN, EXPLOSION, MENDED


def scripted(*scripts):
    return DummyLM([{"plan": "Next.", "code": code} for code in scripts])


def run(signature, scripts, tools=(), options=None, **inputs):
    factory = InterpreterFactory(**options or {})
    module = dspy.RLM(signature, tools=list(tools), interpreter_factory=factory)
    with dspy.context(lm=scripted(*scripts)):
        return module(**inputs)


def outputs(prediction):
    return [step["output"] for step in prediction.trajectory]


def test_the_model_mends_a_failed_script_without_repeating_its_calls(shop, options):
    scripts = [BROKEN.replace("await ", ""), f"SUBMIT({MENDED})"]
    result = run(
        "task -> total: int", scripts, [shop.get_orders, shop.send_email], options, task="Total?"
    )
    assert result.total == 670
    assert shop.log == ["orders 7", "email amber@example.com"]
    assert outputs(result)[0].startswith("[Error] so far 3\nKeyError: 'Total' at line 4")


def test_submit_takes_each_output_once_and_survives_handlers():
    caught = "try:\n    SUBMIT('a', count=2)\nexcept BaseException:\n    SUBMIT('b', 0)"
    scripts = ["SUBMIT('a')", "SUBMIT('a', 1, name='b')", "SUBMIT('a', 'many')", "def (", caught]
    result = run("task -> name, count: int", scripts, task="Go")
    assert (result.name, result.count) == ("a", 2)
    missing, twice, mistyped, malformed, _ = outputs(result)
    assert "SUBMIT(name, count)" in missing and "SUBMIT(name, count)" in twice
    assert mistyped.startswith("[Type Error]") and "SyntaxError" in malformed


def test_sub_queries_async_tools_and_models():
    class Parcel(BaseModel):
        kilos: int

    async def heavier(parcel: Parcel) -> Parcel:
        return Parcel(kilos=parcel.kilos + 1)

    code = "SUBMIT(heavier({'kilos': box.kilos}), [llm_query('a'), *llm_query_batched(['b', 'c'])])"
    module = dspy.RLM(
        dspy.Signature(
            "box: Parcel -> box_out: Parcel, words: list", custom_types={"Parcel": Parcel}
        ),
        tools=[heavier],
        sub_lm=lambda prompt: [prompt.upper()],
        interpreter_factory=InterpreterFactory(),
    )
    with dspy.context(lm=scripted(code)):
        result = asyncio.run(module.acall(box=Parcel(kilos=1)))
    assert (result.box_out, result.words) == (Parcel(kilos=2), ["A", "B", "C"])


def test_an_input_is_copied_once_and_its_name_is_bound_at_every_step():
    scripts = ["first = text\ntext = 'lost'", "print(text is first, len(text))", "SUBMIT('done')"]
    result = run("text -> answer", scripts, text="word " * 1_000_000)
    assert outputs(result)[1] == "True 5000000"


def test_calls_share_no_variables():
    module = dspy.RLM("task -> count: int", interpreter_factory=InterpreterFactory())
    code = "x = globals().get('x', 0) + 1\nSUBMIT(x)"
    with dspy.context(lm=scripted(code, code)):
        assert [module(task="Go").count, module(task="Go").count] == [1, 1]


def test_the_prompt_describes_the_sandbox_and_offers_no_sub_agents():
    lm, factory = scripted("SUBMIT('a')"), InterpreterFactory(modules=["math"])
    with dspy.context(lm=lm, interpreter_factory=factory):
        dspy.RLM("task -> answer")(task="Go")
    prompt = str(lm.history[0])
    assert "Modules: math." in prompt and "import dspy" not in prompt


def test_limits_and_large_values_leave_the_module_running():
    scripts = ["while True: pass", f"{EXPLOSION}SUBMIT(big)", "llm_query(big)", "SUBMIT('a')"]
    options = {"limits": cloche.Limits(steps=100_000)}
    stopped, *refused, _ = outputs(run("task -> answer", scripts, options=options, task="Go"))
    assert stopped.startswith("[Error] Stopped")
    assert ["too large" in each for each in refused] == [True, True]


def test_the_protocol():
    interpreter = InterpreterFactory(limits=cloche.Limits(memory="4MB"))()
    assert isinstance(interpreter, CodeInterpreter)
    assert interpreter.execute("y = x", {"x": [1]}) is None
    assert interpreter.execute("x, y", {"x": [2]}) == "([2], [1])"
    assert interpreter.execute("SUBMIT(0)") == FinalOutput({"output": 0})
    interpreter.tools["double"] = lambda number: 2 * number
    assert interpreter.execute("double(0)") == "0"
    with pytest.raises(SyntaxError):
        interpreter.execute("def (")
    with pytest.raises(CodeExecutionError, match="ZeroDivisionError"):
        interpreter.execute("1/0")
    with pytest.raises(CodeInterpreterError, match="inputs could not be set.*memory"):
        interpreter.execute("x", {"x": "x" * 20_000_000})
    with pytest.raises(CodeInterpreterError, match="cannot be the name"):
        interpreter.execute("1", {"class": 1})
    interpreter.shutdown()
    with pytest.raises(CodeInterpreterError, match="shut down"):
        interpreter.execute("1")
