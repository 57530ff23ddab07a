"""Calls that wait for a decision."""

import asyncio
import time

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")


class Bank:
    def __init__(self):
        self.events = []

    def refund(self, amount: float = 500):
        self.events.append(amount)
        return f"refunded {amount}"

    async def wire(self, amount: float):
        await asyncio.sleep(0.001)
        return self.refund(amount)

    async def audit(self):
        await asyncio.sleep(0.02)
        self.events.append("audited")


class Escalate(Exception):
    pass


class Driver:
    """A session, used through `run` and `resume` or through their async twins."""

    def __init__(self, is_async):
        bank = Bank()
        gated = [
            cloche.tool(function, pause=lambda call: call.args["amount"] > 100)
            for function in (bank.refund, bank.wire)
        ]
        self.session = cloche.Session(cloche.Tools(*gated, bank.audit, propagate=[Escalate]))
        self.events = bank.events
        self._is_async = is_async

    def run(self, code, **options):
        if self._is_async:
            return asyncio.run(self.session.arun(code, **options))
        return self.session.run(code, **options)

    def resume(self, *decisions):
        by_id = {call.id: decision for call, decision in zip(self.session.pending, decisions)}
        if self._is_async:
            return asyncio.run(self.session.aresume(by_id))
        return self.session.resume(by_id)


@pytest.fixture(params=[False, True], ids=["run", "arun"])
def driver(request):
    return Driver(request.param)


def test_a_call_waits_for_approval_and_the_result_covers_the_whole_cell(driver):
    paused = driver.run("print(refund(5))\nprint(refund(200))\n'end'")
    (call,) = paused.pending
    assert (paused.status, paused.ok, paused.value, paused.error) == ("paused", False, None, None)
    assert (call.name, call.args, call.line) == ("refund", {"amount": 200}, 2)
    assert paused.text == "refunded 5\nWaiting for approval: refund(amount=200) at line 2."
    assert (driver.events, driver.session.pending) == ([5], [call])
    with pytest.raises(cloche.ScriptError, match="Waiting for approval"):
        paused.unwrap()

    done = driver.resume(cloche.Approve())
    assert (done.value, done.stdout) == ("end", "refunded 5\nrefunded 200\n")
    assert (done.calls[1], done.pending, driver.session.pending) == (call, [], [])
    assert done.usage.steps >= paused.usage.steps > 0


@pytest.mark.parametrize("tool", ["refund", "wire"])
@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        (cloche.Deny("too much"), "PermissionError('the call of {}() was denied: too much')"),
        (cloche.Return([1]), "[1]"),
        (cloche.Raise(KeyError("id")), "KeyError('id')"),
    ],
)
def test_the_other_decisions_answer_without_the_tool(driver, tool, decision, expected):
    driver.run(f"try: seen = await {tool}(200)\nexcept Exception as e: seen = e\nrepr(seen)")
    assert (driver.resume(decision).value, driver.events) == (expected.format(tool), [])


def test_a_denied_call_is_not_listed_as_done(driver):
    driver.run("refund(200)")
    assert "Already done" not in driver.resume(cloche.Deny()).text


def test_raise_may_propagate(driver):
    driver.run("refund(200)")
    with pytest.raises(Escalate):
        driver.resume(cloche.Raise(Escalate()))
    assert driver.run("1").ok


def test_running_calls_settle_and_approvals_come_in_one_batch(driver):
    code = """
import asyncio
async def after_audit():
    await audit()
    return await wire(300)
await asyncio.gather(wire(200), wire(1), after_audit())
"""
    assert [call.args["amount"] for call in driver.run(code).pending] == [200, 300]
    assert set(driver.events) == {1, "audited"}
    assert [call.args["amount"] for call in driver.resume(cloche.Approve()).pending] == [300]
    assert driver.resume(cloche.Return(None)).value == ["refunded 200", "refunded 1", None]


@pytest.mark.parametrize("other", ["audit()", "wire('wrong')"])
def test_a_sync_call_pauses_once_the_others_have_settled(driver, other):
    code = (
        f"import asyncio\ntask = asyncio.create_task({other})\nawait asyncio.sleep(0)\nrefund(200)"
    )
    assert driver.run(code, limits=cloche.Limits(wall=10)).status == "paused"
    assert driver.events == ["audited"] * (other == "audit()")


def test_a_script_that_polls_still_pauses(driver):
    code = """
import asyncio
task = asyncio.create_task(wire(200))
while not task.done():
    await asyncio.sleep(0)
task.result()
"""
    assert driver.run(code).status == "paused"
    assert driver.resume(cloche.Approve()).value == "refunded 200"


def test_a_call_that_the_script_has_cancelled_needs_no_decision(driver):
    code = """
import asyncio
task = asyncio.create_task(wire(200))
await audit()
task.cancel()
await asyncio.sleep(0.001, 'end')
"""
    assert (driver.run(code).value, driver.events) == ("end", ["audited"])


def test_paused_time_counts_toward_neither_wall_nor_the_scripts_timeouts(driver):
    driver.run("import asyncio\nawait asyncio.wait_for(audit(), 60)")
    code = "await asyncio.wait_for(wire(200), 0.5)"
    assert driver.run(code, limits=cloche.Limits(wall=0.5)).status == "paused"
    time.sleep(0.6)
    assert driver.resume(cloche.Approve()).unwrap() == "refunded 200"


def test_the_predicate_sees_defaults_and_only_checked_arguments(driver):
    assert driver.run("refund('200')").error.type == "TypeError"
    assert driver.run("refund()").pending[0].args["amount"] == 500


def test_earlier_calls_that_did_not_pause_let_no_later_one_through(driver):
    assert driver.run("for n in (1, 2, 3, 200): refund(n)").status == "paused"
    assert driver.events == [1, 2, 3]


def test_a_keyword_cannot_pass_for_a_positional_only_parameter():
    def pay(amount: int, /, **notes): ...

    tools = [cloche.tool(pay, pause=lambda call: call.args["amount"] > 100)]
    assert cloche.run("pay(200, amount=1)", tools=tools).status == "paused"


def test_a_predicate_that_raises_reaches_the_caller():
    bank = Bank()
    with pytest.raises(KeyError):
        cloche.run("refund(1)", tools=[cloche.tool(bank.refund, pause=lambda c: c.args["sum"])])
    assert bank.events == []


def test_abandon_keeps_the_variables_and_runs_no_handler(driver):
    driver.run("kept = [1]\ntry: refund(200)\nfinally: refund(1)")
    assert (driver.session.variables(), driver.session.get("kept")) == ({"kept": "list of 1"}, [1])
    assert repr(driver.session) == "<Session paused, 3 tools>"
    driver.session.abandon()
    assert (driver.session.pending, driver.run("kept").text, driver.events) == ([], "[1]", [])


def test_an_interrupt_during_the_pause_stops_the_cell_before_the_tool(driver):
    driver.run("refund(200)")
    driver.session.interrupt()
    assert (driver.resume(cloche.Approve()).stopped_by, driver.events) == ("interrupt", [])


def test_mistakes_raise_and_leave_the_pause_as_it_was(driver):
    session = driver.session
    with pytest.raises(RuntimeError, match="not paused"):
        session.resume({})
    (call,) = driver.run("refund(200)").pending
    with pytest.raises(RuntimeError, match="is paused"):
        driver.run("1")
    with pytest.raises(ValueError, match="no pending call"):
        session.resume({call.id: cloche.Approve(), "other": cloche.Approve()})
    with pytest.raises(TypeError):
        session.resume({call.id: True})
    assert (driver.resume().pending, driver.events) == ([call], [])
    assert driver.resume(cloche.Approve()).ok
