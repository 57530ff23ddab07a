import cloche
import pytest
from cloche.integrations.smolagents import ClocheExecutor
from PIL import Image
from shop import BROKEN, EXPLOSION, MENDED
from smolagents import ChatMessage, CodeAgent, LogLevel, Model, tool


class Scripted(Model):
    def __init__(self, *scripts):
        super().__init__()
        self.scripts = iter(scripts)
        self.told = ""

    def generate(self, messages, **options):
        self.told = "\n".join(part["text"] for message in messages[1:] for part in message.content)
        return ChatMessage("assistant", f"<code>{next(self.scripts)}</code>")


def make_agent(*scripts, executor=None, tools=(), **options):
    executor = executor or ClocheExecutor()
    options["verbosity_level"] = LogLevel.OFF
    return CodeAgent(list(tools), Scripted(*scripts), executor=executor, **options)


def steps(agent):
    return agent.memory.steps[1:]


@pytest.fixture
def tools(shop):
    @tool
    def get_orders(customer_id: int) -> list:
        """The orders of one customer.

        Args:
            customer_id: The customer.
        """
        return shop.get_orders(customer_id)

    @tool
    def send_email(to: str, subject: str = "Hello") -> str:
        """Sends an email.

        Args:
            to: The address.
            subject: The subject.
        """
        return shop.send_email(to, subject)

    return [get_orders, send_email]


def test_the_model_sees_partial_prints_and_mends_the_script(shop, tools, options):
    scripts = BROKEN.replace("await ", ""), f"final_answer({MENDED})"
    agent = make_agent(*scripts, tools=tools, executor=ClocheExecutor(**options))
    assert agent.run("Total?") == 670
    assert shop.log == ["orders 7", "email amber@example.com"]
    assert steps(agent)[0].observations == "Execution logs:\nso far 3\n"
    assert steps(agent)[0].error.message.startswith("KeyError: 'Total' at line 4")
    assert "do not repeat: get_orders(customer_id=7) at line 1" in agent.model.told


@pytest.mark.parametrize("handler", ["except Exception", "except BaseException", "finally"])
def test_final_answer_survives_handlers(shop, tools, handler):
    code = f"try:\n    final_answer(answer=[1, 2])\n{handler}:\n    send_email('a@example.com')"
    assert make_agent(code, tools=tools).run("Go") == [1, 2]
    assert not shop.log


def test_steps_that_do_not_answer_show_their_prints_and_value():
    agent = make_agent("print('a')\n{'b': 1}", "x = 1", "1/0", "final_answer()", "final_answer(x)")
    assert agent.run("Go") == 1
    shown, silent, failed, empty, _ = steps(agent)
    assert shown.observations == "Execution logs:\na\nLast output from code snippet:\n{'b': 1}"
    assert silent.observations.endswith("snippet:\nNone")
    assert failed.observations is None
    assert empty.error.message.startswith("TypeError")


def test_images_pass_through_as_handles(options):
    @tool
    def shrink(picture: Image.Image) -> Image.Image:
        """Halves a picture.

        Args:
            picture: The picture.
        """
        return picture.reduce(2)

    scripts = "small = shrink(photo)\nsmall.save('x.png')", "final_answer(shrink(small))"
    agent = make_agent(*scripts, tools=[shrink], executor=ClocheExecutor(**options))
    answer = agent.run("Shrink", additional_args={"photo": Image.new("RGB", (8, 4), "red")})
    assert steps(agent)[0].error.message.startswith("AttributeError")
    assert (answer.to_raw().size, answer.to_raw().getpixel((0, 0))) == ((2, 1), (255, 0, 0))


def test_a_managed_agent_is_a_function():
    helper = make_agent("final_answer(6 * 7)", name="helper", description="Multiplies.")
    agent = make_agent("final_answer('42' in helper(task='Multiply'))", managed_agents=[helper])
    assert agent.run("Go") is True


def test_two_agents_cannot_run_in_one_executor():
    executor = ClocheExecutor()
    helper = make_agent("final_answer(x)", executor=executor, name="helper", description="Helps.")
    scripts = "x = 1\nhelper('Go')", "final_answer(x + 1)"
    agent = make_agent(*scripts, executor=executor, managed_agents=[helper])
    assert agent.run("Go") == 2
    assert "give each agent its own" in steps(agent)[0].error.message


@pytest.mark.parametrize("keep_variables, second", [(False, 1), (True, 2)])
def test_runs_share_variables_only_on_request(keep_variables, second):
    code = "x = globals().get('x', 0) + 1\nfinal_answer(x)"
    agent = make_agent(code, code, executor=ClocheExecutor(keep_variables=keep_variables))
    assert [agent.run("Go"), agent.run("Again", reset=False)] == [1, second]


def test_a_tool_that_the_agent_lost_is_gone_from_a_kept_session(shop, tools):
    scripts = "final_answer(1)", "get_orders(1)", "final_answer(2)"
    agent = make_agent(*scripts, tools=tools, executor=ClocheExecutor(keep_variables=True))
    agent.run("Go")
    del agent.tools["get_orders"]
    agent.run("Go")
    assert "no longer has the tool get_orders" in agent.model.told and not shop.log


def test_limits_and_large_values_leave_the_agent_running():
    executor = ClocheExecutor(limits=cloche.Limits(steps=100_000), max_chars=500)
    scripts = ["while True: print('x')", f"{EXPLOSION}big", "final_answer(big)"]
    agent = make_agent(*scripts, "final_answer(10**9000)", "final_answer(0)", executor=executor)
    assert agent.run("Go") == 0
    stopped, shown, large, long, _ = steps(agent)
    assert stopped.error.message.startswith("Stopped") and len(stopped.observations) < 700
    assert "[[[[" in shown.observations and len(shown.observations) < 700
    assert "too large" in large.error.message and "too long" in long.error.message


def test_a_variable_does_not_take_a_tools_name_for_good(options):
    scripts = "final_answer = 42", "final_answer(final_answer_variable)"
    agent = make_agent(*scripts, executor=ClocheExecutor(**options))
    assert agent.run("Go") == 42
    assert "now called final_answer_variable" in steps(agent)[0].observations


def test_an_argument_whose_name_is_no_identifier_gets_the_nearest_free_one():
    arguments = {"my file": 1, "a_b": 2, "a-b": 3}
    agent = make_agent("final_answer([my_file, a_b])")
    assert agent.run("Go", additional_args=arguments) == [1, 2]
