// cloche, a sandboxed Python interpreter. docs/javascript.md is the manual.

export { Approve, type Decision, type Decisions, Deny, Raise, Return } from "./decisions.js";
export { type Configuration, configure } from "./engine.js";
export type { Limits } from "./limits.js";
export type { CallState, CellOptions, SessionOptions } from "./options.js";
export { Result, ScriptError, SnapshotError } from "./result.js";
export type { Call, ErrorInfo, Problem, Status, StoppedBy, Usage } from "./result.js";
export { disassemble, run, Session } from "./session.js";
export { stubs, tool } from "./tools.js";
export type { Tool, ToolContext, ToolFunction, ToolOptions, Tools } from "./tools.js";
export { Opaque, Typed, type TypeName } from "./typed.js";
