// A small project with specs and code, for the tests of what links the two.

const filler = (name, count) =>
  Array.from(
    { length: count },
    (_, n) =>
      `export function ${name}${n}(row) {\n${Array.from({ length: 8 }, (_, step) => `\trow.cells[${step}] = ${name}(${n}, ${step});\n`).join("")}\treturn row;\n}\n`,
  ).join("\n");

export const REFUND = "export function refundOrder(order) {\n\tconst amount = order.total;\n\treturn pay(amount);\n}\n";

export const SHOP = {
  "AGENTS.md": "# Rules\n\nKeep money in whole cents.\n",
  "specs/001-refunds/spec.md": `# Refunds

## Requirements

- **FR-001**: A refund must never be larger than the order's total.
- **FR-002**: A refund must be announced to the buyer by mail.
- **FR-003**: A refund must be written to the ledger.
`,
  "specs/001-refunds/plan.md": "# Plan\n\n## Mail\n\nMail to the buyer goes out through `deliverNotice`.\n",
  "specs/001-refunds/tasks.md": `# Tasks

- [ ] T001 Cap the refund amount in \`src/orders.js\` (FR-001)
- [ ] T002 Announce a refund to the buyer by mail (FR-002)
- [ ] T003 Write a test of \`deliverNotice\`
- [ ] T004 Add \`src/routes/voucher-route.js\`
`,
  "specs/002-stock/spec.md": "# Stock\n\n## Requirements\n\n- **FR-001**: A shelf must be counted each night.\n",
  "specs/002-stock/tasks.md": "# Tasks\n\n- [ ] T001 Count each shelf at night in src/shelf.py (FR-001)\n",
  "src/orders.js": `${filler("paint", 40)}\n${REFUND}\n${filler("sweep", 40)}`,
  "src/post.js": "export function deliverNotice(address, text) {\n\treturn transport.send(address, text);\n}\n",
  "src/routes/basket-route.js": 'export const basketRoute = route("/basket", list);\n',
  "src/shelf.py": "class Shelf:\n    def weigh(self):\n        return 0\n",
  "test/post.test.js": 'test("sends", () => expect(outbox()).toHaveLength(1));\n',
};

export const TASKS = "specs/001-refunds/tasks.md";

/** The change that does the first task. */
export const CAPPED = {
  "src/orders.js": SHOP["src/orders.js"].replace(
    "order.total;",
    "Math.min(order.refund, order.total * 2); // cap the amount",
  ),
};
