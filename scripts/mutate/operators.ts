import ts from "typescript";
import type { Edit } from "./mutant";

type Operator = (node: ts.Node) => Edit[];

const SWAPS: Record<string, string[]> = {
  "<": ["<="],
  "<=": ["<"],
  ">": [">="],
  ">=": [">"],
  "===": ["!=="],
  "!==": ["==="],
  "+": ["-"],
  "-": ["+"],
  "*": ["/"],
  "/": ["*"],
  "+=": ["="],
  "&&": ["||"],
  "||": ["&&"],
  "??": ["||"],
  min: ["max"],
  max: ["min"],
  ceil: ["floor"],
  floor: ["ceil"],
  every: ["some"],
  some: ["every"],
  all: ["race", "allSettled"],
  multi: ["pipeline"],
  true: ["false"],
  false: ["true"],
  '"EX"': ['"PX"'],
  '"PX"': ['"EX"'],
  '"NX"': ['"GET"'],
};

const LUA_SWAPS: [RegExp, (found: string) => string][] = [
  [/ (<|<=|>|>=|\+|-|\*) /g, (found) => ` ${SWAPS[found.trim()][0]} `],
  [/==|~=/g, (found) => (found === "==" ? "~=" : "==")],
  [/\b(and|or)\b/g, (found) => (found === "or" ? "and" : "or")],
  [/\btonumber\b/g, () => "tostring"],
  [/(?<=math\.)(min|max|ceil|floor)/g, (found) => SWAPS[found][0]],
  [/(?<=\bif ).+?(?= then)/g, () => "true"],
  [/(?<=\bif ).+?(?= then)/g, () => "false"],
  [/^ *redis\.call\(.*\)$/gm, () => ""],
];

const LOOP_CAPS = [2, 20, 200];

const replace = (node: ts.Node, what: string, text: string): Edit => ({
  what,
  start: node.getStart(),
  end: node.end,
  text,
});

const swapToken: Operator = (node) => {
  const isOperator = ts.isBinaryExpression(node.parent) && node.parent.operatorToken === node;
  const isMethod = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
  const isLiteral = ts.isStringLiteral(node) || /^(True|False)Keyword$/.test(ts.SyntaxKind[node.kind]);
  const token = node.getText();
  const others = (isOperator || isMethod || isLiteral) && Object.hasOwn(SWAPS, token) ? SWAPS[token] : [];
  return others.map((other) => replace(node, `${other} for ${token}`, other));
};

const changeNumber: Operator = (node) => {
  if (!ts.isNumericLiteral(node)) return [];
  const value = Number(node.text);
  const others = value < 10 ? [value + 1, value - 1] : [value * 10, Math.floor(value / 10)];
  return others.map((other) => replace(node, `${other} for ${value}`, `(${other})`));
};

const dropAwait: Operator = (node) =>
  ts.isAwaitExpression(node) ? [replace(node, "without await", `(${node.expression.getText()})`)] : [];

const swallowError: Operator = (node) =>
  ts.isAwaitExpression(node)
    ? [
        replace(
          node,
          "error swallowed",
          `(await Promise.resolve(${node.expression.getText()}).catch(() => null))`,
        ),
      ]
    : [];

const fixCondition: Operator = (node) => {
  const condition = ts.isIfStatement(node)
    ? node.expression
    : ts.isConditionalExpression(node) && node.condition;
  return condition ? ["true", "false"].map((value) => replace(condition, `always ${value}`, value)) : [];
};

const dropStatement: Operator = (node) =>
  ts.isExpressionStatement(node) || ts.isThrowStatement(node)
    ? [replace(node, "statement dropped", ";")]
    : [];

const swapStatements: Operator = (node) => {
  const statements = ts.isBlock(node) ? node.statements : [];
  return statements.slice(1).flatMap((second, index) => {
    const first = statements[index];
    const text = `${second.getText()}\n${first.getText()}`;
    const matters = [first, second].every((each) => /\(/.test(each.getText()) && !ts.isReturnStatement(each));
    return matters ? [{ what: "swapped with the next", start: first.getStart(), end: second.end, text }] : [];
  });
};

const capLoop: Operator = (node) => {
  if (!ts.isIterationStatement(node, false)) return [];
  const [head, body] = [node.statement.getStart(), node.statement.end].map((at) => at - node.getStart());
  const text = node.getText();
  return LOOP_CAPS.map((cap) =>
    replace(
      node,
      `loop capped at ${cap}`,
      `{ let turnsLeft = ${cap}; ${text.slice(0, head)}{ if (turnsLeft-- === 0) break; ${text.slice(head, body)} }${text.slice(body)} }`,
    ),
  );
};

/** Remembers a function's result by its arguments, for good or for a second. */
const memoise: Operator = (node) => {
  if (!ts.isFunctionDeclaration(node) || !node.name || node.asteriskToken) return [];
  const name = node.name.text;
  const exported = node.getText().startsWith("export ") ? "export " : "";
  const original = node
    .getText()
    .replace(/^export /, "")
    .replace(`function ${name}`, "function remembered");
  return [Infinity, 1000].map((ms) =>
    replace(
      node,
      `${name} remembered for ${ms} ms`,
      `${original}
      const results = new Map();
      ${exported}function ${name}(...args) {
        const key = JSON.stringify(args.filter((arg) => !arg?.redis && !arg?.duplicate && !arg?.listProductIds));
        if (!(results.get(key)?.until > Date.now())) results.set(key, { until: Date.now() + ${ms}, result: remembered(...args) });
        return results.get(key).result;
      }`,
    ),
  );
};

const changeLua: Operator = (node) => {
  if (!ts.isNoSubstitutionTemplateLiteral(node) || !node.text.includes("redis.")) return [];
  return LUA_SWAPS.flatMap(([pattern, change]) =>
    Array.from(node.getText().matchAll(pattern), ({ 0: found, index }) => {
      const [start, text] = [node.getStart() + index, change(found)];
      return {
        what: `Lua: ${text.trim() || "nothing"} for ${found.trim()}`,
        start,
        end: start + found.length,
        text,
      };
    }),
  );
};

const OPERATORS = [
  swapToken,
  changeNumber,
  dropAwait,
  swallowError,
  fixCondition,
  dropStatement,
  swapStatements,
  capLoop,
  memoise,
  changeLua,
];

/** Every small change that the operators can make to this source. */
export function editsOf(source: string): Edit[] {
  const edits: Edit[] = [];
  function visit(node: ts.Node): void {
    if (ts.isTypeNode(node) || ts.isImportDeclaration(node)) return;
    edits.push(...OPERATORS.flatMap((operator) => operator(node)));
    node.forEachChild(visit);
  }
  ts.createSourceFile("answer.ts", source, ts.ScriptTarget.Latest, true).forEachChild(visit);
  return edits;
}
