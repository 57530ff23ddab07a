// The tools of a made-up shop. Each takes a moment, as a real service would.

import { tool, type Tools } from "cloche";

const LARGEST_UNCHECKED_REFUND = 100;
const SKIES = ["clear", "cloudy", "rain", "windy"];
const CUSTOMERS = ["Amber", "Basalt", "Cedar", "Dune", "Ember", "Fjord"].map((name, index) => ({
  id: index + 1,
  name: `${name} Ltd`,
}));

function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A number that looks random, and is always the same for `text`. */
function scatter(text: string): number {
  let hash = 7;
  for (const character of text) hash = (hash * 131 + character.charCodeAt(0)) % 100_003;
  return hash;
}

async function listCustomers(): Promise<object[]> {
  await delay(90);
  return CUSTOMERS;
}

async function getOrders(customerId: number): Promise<object[]> {
  await delay(40 + 15 * (Number(String(customerId).at(-1)) % 4));
  if (!CUSTOMERS.some(({ id }) => id === customerId)) {
    throw new RangeError(`there is no customer ${customerId}`);
  }
  return Array.from({ length: 5 + ((customerId * 7) % 11) }, (_, index) => ({
    id: `A-${customerId}${String(index).padStart(2, "0")}`,
    total: 19.5 + ((customerId * 23 + index * 47) % 260),
    damaged: index % 6 === 0 || index === 3,
  }));
}

async function getWeather(city: string): Promise<object> {
  const number = scatter(city);
  await delay(250 + (number % 450));
  return { celsius: 4 + (number % 29), sky: SKIES[number % SKIES.length] };
}

async function issueRefund(orderId: string, amount: number): Promise<string> {
  await delay(120);
  return `Refunded ${amount} for ${orderId}`;
}

export const TOOLS: Tools = {
  list_customers: tool(listCustomers, {
    async: false,
    parameters: [],
    returns: "list[dict]",
    description: "With id and name.",
  }),
  get_orders: tool(getOrders, {
    async: false,
    parameters: ["customer_id: int"],
    returns: "list[dict]",
    description: "With id, total, damaged.",
  }),
  get_weather: tool(getWeather, {
    parameters: ["city: str"],
    returns: "dict",
    description: "With celsius and sky.",
  }),
  issue_refund: tool(issueRefund, {
    async: false,
    parameters: ["order_id: str", "amount: float"],
    returns: "str",
    description: `Over ${LARGEST_UNCHECKED_REFUND} needs approval.`,
    pause: (call) => !(call.args.amount <= LARGEST_UNCHECKED_REFUND),
  }),
};
