import { nodeRandom } from "../../sim/node-random";
import { virtualDelay, VirtualTimeout } from "../../sim/node-timers";
import { IMPORTABLE } from "../protocol";
import { GuestBuffer } from "./buffer";
import { ask, giveUp } from "./host";
import { setTimer } from "./mailbox";
import { now, state } from "./state";

type Callback = (...args: unknown[]) => void;

class Hash {
  private hex = "";

  constructor(private readonly algorithm: string) {}

  update(data: string | Uint8Array, encoding: string = "utf8"): this {
    if (typeof data !== "string" && !(data instanceof Uint8Array)) {
      throw new TypeError(`The "data" argument must be a string or a Buffer. Received type ${typeof data}`);
    }
    this.hex += typeof data === "string" ? ask("encode", data, encoding) : Buffer.from(data).toString("hex");
    return this;
  }

  digest(encoding?: BufferEncoding): string | Buffer {
    const hex = ask("digest", this.algorithm, this.hex);
    if (encoding === "hex") return hex;
    return encoding ? ask("decode", hex, encoding) : Buffer.from(hex, "hex");
  }
}

const random = nodeRandom(() => state.random);

export const webcrypto = { randomUUID: random.randomUUID, getRandomValues: random.getRandomValues };

export const performance = { now, timeOrigin: 0 };

export const timers = {
  setTimeout: (callback: Callback, ms?: number, ...args: unknown[]) =>
    new VirtualTimeout(setTimer, false, callback, ms, args),
  setInterval: (callback: Callback, ms?: number, ...args: unknown[]) =>
    new VirtualTimeout(setTimer, true, callback, ms, args),
  // A millisecond, or a loop that waits for the clock with it would never end.
  setImmediate: (callback: Callback, ...args: unknown[]) =>
    new VirtualTimeout(setTimer, false, callback, 1, args),
  clearTimeout: VirtualTimeout.clear,
  clearInterval: VirtualTimeout.clear,
  clearImmediate: VirtualTimeout.clear,
};

const sleep = (ms: number): Promise<unknown> => virtualDelay(setTimer, ms);

const MODULES: Record<(typeof IMPORTABLE)[number], object> = {
  cachelab: { sleep, hash: (item: string | number, seed: number = 0) => ask("hash", String(item), seed) },
  crypto: { ...random, webcrypto, createHash: (algorithm: string) => new Hash(algorithm) },
  "timers/promises": {
    setTimeout: virtualDelay.bind(undefined, setTimer),
    setImmediate: (value: unknown) => virtualDelay(setTimer, 1, value),
    scheduler: { wait: sleep },
  },
  timers,
  buffer: { Buffer: GuestBuffer },
  perf_hooks: { performance },
};

export function requireModule(specifier: string): object {
  const name = IMPORTABLE.find((each) => each === String(specifier).replace(/^node:/, ""));
  if (!name) return giveUp(`Lab code cannot import "${specifier}".`);
  const module = MODULES[name];
  return new Proxy(module, {
    get(target, member) {
      if (member in target || typeof member !== "string" || /^(__esModule|then)$/.test(member)) {
        return Reflect.get(target, member);
      }
      return giveUp(
        `Lab code cannot use ${member} from "${specifier}", only ${Object.keys(module).join(", ")}.`,
      );
    },
  });
}
