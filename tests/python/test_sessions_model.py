"""Any sequence of requests and deaths, on two hosts, against a model of plain lists."""

import copy
import dataclasses

import cloche
import pytest
from cloche.stores import MemoryStore
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from store_faults import Mortal, dies

IDS = st.sampled_from("ab")
HOSTS = st.sampled_from([0, 1])
ENDINGS = {"ok": "", "error": "1 / 0", "pause": "gated(n)\nlog.append(-n)", "death": "die(n)"}


@dataclasses.dataclass
class Model:
    log: list
    paused_on: int | None = None
    before_fork: list | None = None
    unknown: list = dataclasses.field(default_factory=list)

    def end_cell(self, is_ok):
        if not is_ok and self.before_fork is not None:
            self.log = self.before_fork
        self.paused_on = self.before_fork = None


class Hosts(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.store = MemoryStore()
        self.views = [Mortal(self.store), Mortal(self.store)]
        self.hosts = [self.new_host(0, max_idle=1), self.new_host(1, max_idle=2)]
        self.models = {}
        self.number = 0
        self.is_gated_fatal = False
        self.effects, self.expected_effects, self.call_ids = [], [], []

    def new_host(self, index, max_idle):
        def effect(n):
            self.effects.append(n)

        def die(n):
            effect(n)
            self.views[index].die()

        def gated(n):
            (die if self.is_gated_fatal else effect)(n)

        return cloche.Sessions(
            self.views[index],
            [effect, die, cloche.tool(gated, pause=True)],
            key=b"key",
            lease=0.005,
            max_idle=max_idle,
            on_call=lambda call: self.call_ids.append(call.id),
        )

    def check_report(self, model, result):
        assert result.stopped_by == "crash"
        assert [(call.name, call.args["n"]) for call in result.unknown_calls] == model.unknown
        model.unknown = []
        model.end_cell(is_ok=False)

    @initialize()
    def start(self):
        self.create("a", 0)

    def create(self, id, host):
        assert self.hosts[host].run(id, "assert 'log' not in globals()\nlog = []").ok
        self.models[id] = Model([])

    @rule(id=IDS, host=HOSTS, ending=st.sampled_from([*ENDINGS]), fork=st.booleans())
    def run(self, id, host, ending, fork):
        if id not in self.models:
            self.create(id, host)
        self.number += 1
        model, n = self.models[id], self.number

        def request():
            code = f"log.append(n)\neffect(n)\n{ENDINGS[ending]}\nlog"
            return self.hosts[host].run(id, code, {"n": n}, fork=fork)

        if model.unknown:
            self.check_report(model, request())
        elif model.paused_on:
            with pytest.raises(RuntimeError, match="is paused"):
                request()
        elif ending == "death":
            with dies():
                request()
            self.views[host].revive()
            self.expected_effects += [n, n]
            model.unknown = [("effect", n), ("die", n)]
        else:
            result = request()
            self.expected_effects.append(n)
            model.before_fork = model.log if fork else None
            model.log = [*model.log, n]
            assert result.status == ("paused" if ending == "pause" else ending)
            assert result.value == (model.log if result.ok else None)
            if ending == "pause":
                model.paused_on = n
            else:
                model.end_cell(result.ok)

    @rule(id=IDS, host=HOSTS, how=st.sampled_from(["approve", "deny", "death"]))
    def resume(self, id, host, how):
        model, sessions = self.models.get(id), self.hosts[host]
        if model is None or not (model.unknown or model.paused_on):
            with pytest.raises(RuntimeError if model else KeyError):
                sessions.resume(id, {})
            return
        decision = cloche.Deny() if how == "deny" else cloche.Approve()
        decisions = {call.id: decision for call in sessions.pending(id)}
        self.is_gated_fatal = how == "death"
        if model.unknown:
            self.check_report(model, sessions.resume(id, decisions))
            return
        self.expected_effects += [model.paused_on] * (how != "deny")
        if how == "death":
            with dies():
                sessions.resume(id, decisions)
            self.views[host].revive()
            model.unknown = [("gated", model.paused_on)]
            return
        result = sessions.resume(id, decisions)
        if how == "approve":
            model.log = [*model.log, -model.paused_on]
        assert result.value == (model.log if how == "approve" else None)
        model.end_cell(result.ok)

    @rule(id=IDS, host=HOSTS)
    def abandon(self, id, host):
        if id in self.models:
            self.hosts[host].abandon(id)
            self.models[id].end_cell(is_ok=False)

    @rule(ids=st.permutations("ab"), host=HOSTS)
    def replace_by_fork(self, ids, host):
        source, target = ids
        assert self.hosts[host].delete(target) == (self.models.pop(target, None) is not None)
        if source in self.models:
            # A fork tells a dead host from a live one only once the lease has run out.
            if self.models[source].unknown:
                self.abandon(source, host)
            self.hosts[host].fork(source, target)
            self.models[target] = copy.deepcopy(self.models[source])

    @invariant()
    def agrees_with_the_model(self):
        observer = cloche.Sessions(self.store, self.hosts[0].tools, key=b"key")
        assert observer.list() == sorted(self.models)
        for id, model in self.models.items():
            is_waiting = model.paused_on and not model.unknown
            waiting = [call.args["n"] for call in observer.pending(id)]
            assert waiting == ([model.paused_on] if is_waiting else [])
            log = (
                model.before_fork if model.unknown and model.before_fork is not None else model.log
            )
            assert observer.variables(id)["log"] == f"list of {len(log)}"
        assert self.effects == self.expected_effects
        assert len(set(self.call_ids)) == len(self.call_ids)


TestHosts = Hosts.TestCase
TestHosts.settings = settings(
    max_examples=30, stateful_step_count=20, deadline=None, derandomize=True
)
