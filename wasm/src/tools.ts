// The host's functions, as scripts see them.

import { checkKeys, checkList, checkName, checkType, isName } from "./checks.js";
import { escapeText } from "./literals.js";
import type { Call } from "./result.js";

/** What `this` is in a tool. */
export interface ToolContext {
  readonly call: Call;
  /** Aborts when the script cancels the call, or the cell ends without its reply. */
  readonly signal: AbortSignal;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a tool declares its own parameters
export type ToolFunction = (this: ToolContext, ...args: any[]) => unknown;

export interface ToolOptions {
  /** By default the function's, or its key among the tools. "crm.find" makes a namespace. */
  name?: string;
  /**
   * As Python writes them: `["order_id: str", "amount: float = 0"]`. With these, scripts may pass
   * any argument by keyword, and wrong calls are refused.
   */
  parameters?: readonly string[];
  /** The Python type of the result, for stubs() and help(). */
  returns?: string;
  description?: string;
  /** Whether scripts get a coroutine, which they can gather. By default, for an `async` function. */
  async?: boolean;
  /** Whether a call waits for a decision. */
  pause?: boolean | ((call: Call) => boolean);
  /** Its return finishes the cell as "ok" with that value. */
  endsRun?: boolean;
}

export interface Tool extends ToolOptions {
  function: ToolFunction;
}

/** A list, or an object by name. */
export type Tools =
  readonly (Tool | ToolFunction)[] | Readonly<Record<string, Tool | ToolFunction>>;

/** Gives a function the options of a tool. */
export function tool(function_: ToolFunction, options: ToolOptions = {}): Tool {
  return { ...options, function: function_ };
}

/** @internal */
export interface Parameter {
  name: string;
  type: string;
  isOptional: boolean;
}

const OPTIONS = "function name parameters returns description async pause endsRun".split(" ");

function parseParameter(text: string): Parameter {
  checkType("a parameter", text, "string");
  const [, name = "", type = "", equals] = /^([^:=]*)(?::([^=]*))?(=)?/.exec(text) ?? [];
  checkName("a parameter", name.trim());
  return { name: name.trim(), type: type.trim(), isOptional: equals !== undefined };
}

/** @internal A tool whose options have been checked. */
export class Definition {
  readonly name: string;
  readonly isAsync: boolean;
  readonly parameters: Parameter[] | undefined;
  readonly options: Tool;

  constructor(given: Tool | ToolFunction, key?: string) {
    const options = typeof given === "function" ? { function: given } : given;
    checkType("a tool", (options as Partial<Tool> | null)?.function ?? options, "function");
    checkKeys("tool option", options, OPTIONS);
    this.options = { ...options };
    this.name = key ?? options.name ?? options.function.name;
    checkType("the name of a tool", this.name, "string");
    if (!this.name.split(".").every(isName)) {
      throw new TypeError(`${JSON.stringify(this.name)} cannot be the name of a tool`);
    }
    if (typeof options.pause !== "function") checkType("pause", options.pause ?? false, "boolean");
    const tag = Object.prototype.toString.call(options.function);
    this.isAsync = options.async ?? tag === "[object AsyncFunction]";
    if (options.parameters !== undefined) checkList("parameters", options.parameters);
    this.parameters = options.parameters?.map(parseParameter);
    const names = this.parameters?.map(({ name }) => name) ?? [];
    if (new Set(names).size < names.length) {
      throw new TypeError(`${this.name} has two parameters with one name`);
    }
  }

  /** "(order_id: str) -> str" */
  get signature(): string {
    const { parameters = ["*args", "**keywords"], returns } = this.options;
    const list = parameters.map((text) => text.trim().replace(/^([^:=\s]+)\s*=\s*/, "$1="));
    return `(${list.join(", ")})${returns ? ` -> ${returns}` : ""}`;
  }

  get help(): string {
    return this.stub(this.name).join("\n");
  }

  stub(name: string): string[] {
    const header = `${this.isAsync ? "async " : ""}def ${name}${this.signature}:`;
    const ending =
      this.options.endsRun && "Calling it ends the script, with its result as the value.";
    const text = [this.options.description?.trim(), ending].filter(Boolean).join("\n\n");
    if (!text) return [`${header} ...`];
    const body = text
      .split("\n")
      .map(escapeText)
      .join("\n")
      .replace(/"(?="|$)/g, '\\"');
    return [header, ...indented(`"""${body}${body.includes("\n") ? "\n" : ""}"""`.split("\n"))];
  }
}

/** @internal */
export function defineTools(tools: Tools): Definition[] {
  checkType("tools", tools, "object");
  const definitions = Array.isArray(tools)
    ? tools.map((each: Tool) => new Definition(each))
    : Object.entries(tools as Record<string, Tool>).map(([key, each]) => new Definition(each, key));
  const names = new Set<string>();
  for (const { name } of definitions) {
    if (names.has(name)) throw new TypeError(`two tools have the name ${name}`);
    names.add(name);
  }
  for (const name of names) {
    for (let dot = name.indexOf("."); dot >= 0; dot = name.indexOf(".", dot + 1)) {
      const space = name.slice(0, dot);
      if (names.has(space)) throw new TypeError(`${space} cannot be both a tool and a namespace`);
    }
  }
  return definitions;
}

function indented(lines: string[]): string[] {
  return lines.map((line) => line && `    ${line}`);
}

function members(tools: Definition[], depth: number): string[][] {
  const partOf = (each: Definition): string => each.name.split(".")[depth] ?? "";
  return [...new Set(tools.map(partOf))].map((name) => {
    const group = tools.filter((each) => partOf(each) === name);
    const [first] = group;
    if (first?.name.split(".").length === depth + 1) {
      return [...(depth > 0 ? ["@staticmethod"] : []), ...first.stub(name)];
    }
    return [`class ${name}:`, ...indented(members(group, depth + 1).flat())];
  });
}

/** The tools as the text of a .pyi file, for a model's prompt. A namespace is a class. */
export function stubs(tools: Tools): string {
  return members(defineTools(tools), 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}
