import structuredClone from "@ungap/structured-clone";
import { EPOCH_MS } from "../../sim/events";
import { virtualDate } from "../../sim/virtual-date";
import { pack } from "../codec";
import { ASYNC_GLOBAL } from "../protocol";
import { AbortController, AbortSignal } from "./abort";
import { fromAsync, runAsync } from "./async";
import { GuestBuffer } from "./buffer";
import { guestConsole } from "./console";
import { giveUp } from "./host";
import { post } from "./mailbox";
import { enqueue } from "./microtasks";
import { performance, timers, webcrypto } from "./modules";
import { GuestPromise } from "./promise";
import { now, state } from "./state";

function queueMicrotask(callback: (...args: unknown[]) => void, ...args: unknown[]): void {
  const run = (): void => {
    try {
      callback(...args);
    } catch (error) {
      post(["uncaught", "exception", pack(error)]);
    }
  };
  enqueue(run, true, undefined);
}

function hrtime([seconds, nanoseconds]: number[] = [0, 0]): number[] {
  const ms = now() - seconds * 1000 - nanoseconds / 1e6;
  return [Math.floor(ms / 1000), (ms % 1000) * 1e6];
}

const exit = (): never => giveUp("The code called process.exit(), which would take the whole server down.");

const process = {
  env: {},
  // As in containers, where every instance has the same one.
  pid: 1,
  exit,
  abort: exit,
  kill: exit,
  nextTick: queueMicrotask,
  uptime: (): number => now() / 1000,
  hrtime: Object.assign(hrtime, { bigint: (): bigint => BigInt(now()) * 1_000_000n }),
};

class TextEncoder {
  encode(text: string = ""): Uint8Array {
    return new Uint8Array(Buffer.from(String(text)));
  }
}

class TextDecoder {
  decode(bytes: Uint8Array): string {
    return Buffer.from(bytes).toString();
  }
}

/** Makes the guest look like Node, on the virtual clock and the seed. */
export function installGlobals(): void {
  Math.random = () => state.random.float();
  performance.timeOrigin = EPOCH_MS;
  Object.defineProperty(Array, "fromAsync", { value: fromAsync, writable: true });
  // The symbols that `using` is compiled to look for.
  Object.assign(Symbol, {
    dispose: Symbol.for("Symbol.dispose"),
    asyncDispose: Symbol.for("Symbol.asyncDispose"),
  });
  Object.assign(globalThis, timers, {
    [ASYNC_GLOBAL]: runAsync,
    global: globalThis,
    Promise: GuestPromise,
    Date: virtualDate(Date, () => EPOCH_MS + now()),
    Buffer: GuestBuffer,
    console: guestConsole,
    crypto: webcrypto,
    atob: (text: string) => Buffer.from(text, "base64").toString("latin1"),
    btoa: (text: string) => Buffer.from(text, "latin1").toString("base64"),
    fetch: () => giveUp("Lab code cannot open a connection (fetch)."),
    performance,
    process,
    queueMicrotask,
    structuredClone,
    AbortController,
    AbortSignal,
    TextEncoder,
    TextDecoder,
  });
}
