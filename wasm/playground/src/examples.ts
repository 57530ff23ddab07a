import approval from "../examples/approval.py";
import data from "../examples/data.py";
import fanOut from "../examples/fan_out.py";
import refusedImport from "../examples/refused_import.py";
import runaway from "../examples/runaway.py";

export interface Example {
  title: string;
  lesson: string;
  code: string;
}

export const EXAMPLES: readonly [Example, ...Example[]] = [
  {
    title: "Data task",
    lesson: "Seven tool calls in one model turn. The orders never enter the model's context.",
    code: data,
  },
  {
    title: "Fan-out",
    lesson: "Calls that are awaited together run at the same time. Watch the timeline.",
    code: fanOut,
  },
  {
    title: "Approval",
    lesson: "The script pauses in mid-loop. Decide now, or download it, reload and open it again.",
    code: approval,
  },
  {
    title: "Runaway loop",
    lesson: "The time limit ends it, and no except clause can prevent that. So does Stop.",
    code: runaway,
  },
  {
    title: "Refused import",
    lesson: "Tools are the only way out. This is refused before its first line makes a call.",
    code: refusedImport,
  },
];
