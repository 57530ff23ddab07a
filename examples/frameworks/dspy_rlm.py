"""DSPy's RLM with cloche as its interpreter. Needs `pip install 'cloche[dspy]'`."""

import dspy
from cloche.integrations.dspy import InterpreterFactory
from dspy.utils import DummyLM

log = "INFO served\n" * 100_000 + "ERROR disk full\n" * 3

# Stands in for a real model.
model = DummyLM(
    [
        {"plan": "Look first.", "code": "lines = log.splitlines()\nprint(len(lines), lines[-1])"},
        {"plan": "Count.", "code": "SUBMIT(sum(line.startswith('ERROR') for line in lines))"},
    ]
)

if __name__ == "__main__":
    count_errors = dspy.RLM("log -> errors: int", interpreter_factory=InterpreterFactory())
    with dspy.context(lm=model):
        print(count_errors(log=log).errors)
