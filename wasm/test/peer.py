"""The native side of snapshots.test.js: `start` turns a script into a snapshot, `finish` resumes one."""

import dataclasses
import json
import sys

import cloche


def look_up(key: object) -> object:
    return key


async def refund(amount: float) -> float:
    return 2 * amount


tools = cloche.Tools(look_up, cloche.tool(refund, pause=True))
given = sys.stdin.buffer.read()
if sys.argv[1] == "start":
    session = cloche.Session(tools, seed=1)
    session.run(given.decode())
    sys.stdout.buffer.write(session.dump(key=b"secret"))
else:
    session = cloche.Session.load(given, tools=tools, key=b"secret")
    pending = [dataclasses.asdict(call) for call in session.pending]
    result = session.resume({call.id: cloche.Approve() for call in session.pending})
    print(json.dumps({"pending": pending, "text": result.text}))
