import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { carry, mistakeIn } from "../scripts/mutate/carry";
import { Measure } from "../scripts/mutate/measure";
import { mutantOf } from "../scripts/mutate/mutant";
import { editsOf } from "../scripts/mutate/operators";
import { grader } from "./support/grading";
import { COUNTS, FORGETS_AFTER_A_MINUTE, toyLab } from "./support/toy-lab";

describe("mutation", () => {
  it("changes operators, constants, awaits, statements, loops, results and Lua", () => {
    const source = `const LUA = \`if redis.call("GET", KEYS[1]) == ARGV[1] then return end\`;
      export async function f(env: Env) { while (a() < 600) { await b(); c(); } }`;
    const names = editsOf(source).map((edit) => mutantOf("f.ts", source, edit).name);
    for (const name of [
      "f.ts:1 Lua: ~= for ==",
      "f.ts:2 <= for <",
      "f.ts:2 60 for 600",
      "f.ts:2 without await",
      "f.ts:2 statement dropped",
      "f.ts:2 swapped with the next",
      "f.ts:2 loop capped at 20",
      "f.ts:2 f remembered for 1000 ms",
    ])
      assert.ok(names.includes(name), name);
  });

  it("carries a mistake to a solution that has the same line, however it names env", () => {
    const reference = "function f({ redis }: Env) {\n  const cached = await redis.get(key);\n}";
    const mistake = mistakeIn(reference.replace("get(key)", 'getex(key, "EX", 600)'), reference);
    assert.match(
      carry(mistake, "function g(env: Env) {\n  first();\n  const cached = await env.redis.get(key);\n}")!,
      /first\(\);\nconst cached = await env\.redis\.getex\(key, "EX", 600\);/,
    );
    assert.equal(carry(mistake, "function g() {\n  other();\n}"), undefined);
  });

  const oneHistory = (checker = "countsUp") =>
    toyLab(`rule("a", { id: "a", points: 1 }, on([counting("brief", 1)], ${checker}));`, {
      "../../solutions/26-toy/toy.ts": COUNTS,
      "../../solutions/26-toy/right/same.ts": COUNTS,
      "../../solutions/26-toy/wrong/forgets.ts": FORGETS_AFTER_A_MINUTE,
    }).lab;
  const depth = { seeds: 2, rounds: 60, pin: false };

  it("finds what only a deep run catches, and pins the history so that the ordinary check does", async () => {
    const lab = oneHistory();
    const mutant = { name: "", source: FORGETS_AFTER_A_MINUTE.replace("60", "3590") };
    const measure = new Measure(grader(), lab, depth);
    assert.equal((await measure.ordinary(mutant)).fate, "survived");
    assert.equal((await measure.deep(mutant)).fate, "gap");

    assert.equal((await new Measure(grader(), lab, { ...depth, pin: true }).deep(mutant)).fate, "pinned");
    assert.equal((await measure.ordinary(mutant)).fate, "caught");
    assert.ok(JSON.parse(readFileSync(join(lab.folder, "pinned.json"), "utf8")).brief[0].actions.length <= 4);
  });

  it("does not count a crash of the spec as a catch", async () => {
    const measure = new Measure(grader(), oneHistory("({ calls }) => calls[0].value.toFixed()"), depth);
    assert.equal((await measure.ordinary({ name: "", source: "export function add() {}" })).fate, "kit");
  });
});
