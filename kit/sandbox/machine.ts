import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
} from "quickjs-emscripten-core";
import { PROGRAM_FILE, type HostHelpers } from "./protocol";

const MEMORY_MB = 32;
const WASM_STACK_BYTES = 5 * 2 ** 20;
// The worker's --stack-size must be several times this, or V8 runs out first and the learner's line is lost.
const GUEST_STACK_BYTES = 512 * 1024;
const PAGE_BYTES = 4096;

// A tick is 10,000 loop iterations or function calls, so a loop stops at the same place on any machine.
const TICKS_PER_TURN = 400;
const TICKS_PER_LIFE = 4000;
const TICKS_PER_HELPER_CALL = 0.004;
const TICKS_TO_FIND_THE_LINE = 30;

/** The parts of a machine's memory that hold its state. It can be loaded into any machine. */
export type Image = { offset: number; bytes: Uint8Array }[];

/** The guest had to be stopped. */
export class GuestStopped extends Error {
  /** The guest's, which may show where. */
  stacks = "";
}

interface Allocator {
  _malloc(bytes: number): number;
  _free(address: number): void;
}

const ENDLESS_LOOP =
  "The code ran for millions of operations without waiting for Redis, the database or a timer: " +
  "an endless loop? (The clock stands still while code runs, so a loop cannot wait for it.)";
const OUT_OF_MEMORY = `The code ran out of memory (${MEMORY_MB} MB per instance): something grows without end.`;

/** One QuickJS engine in a WebAssembly memory of its own. */
export class Machine {
  private readonly context: QuickJSContext;
  private readonly allocator: Allocator;
  private readonly heapStart: number;
  private readonly turnFunction: QuickJSHandle;
  private stop: GuestStopped | undefined;
  private ticks = 0;
  private tickLimit = Infinity;

  // Every machine makes the same allocations here, so these handles stay valid under any image.
  private constructor(
    module: QuickJSWASMModule,
    private readonly memory: WebAssembly.Memory,
    pureHelpers: Omit<HostHelpers, "giveUp">,
  ) {
    this.allocator = (module as unknown as { module: Allocator }).module;
    this.heapStart = this.allocator._malloc(8);
    // QuickJS's own limit is not enforced in this build. The memory is fixed, so any wish to grow is the end.
    memory.grow = () => {
      this.stopWith(OUT_OF_MEMORY);
      throw new RangeError("out of memory");
    };
    this.context = module.newContext();
    this.context.runtime.setMaxStackSize(GUEST_STACK_BYTES);
    this.context.runtime.setInterruptHandler(() => this.shouldInterrupt());

    const helpers: HostHelpers = {
      ...pureHelpers,
      giveUp: (message, stack) => this.stopWith(String(message).slice(0, 500), String(stack)),
    };
    const hatch = this.context.unwrapResult(this.context.evalCode("globalThis.hatch = {}"));
    const ask = this.context.newFunction("ask", (question) =>
      this.context.newString(this.answer(helpers, this.context.getString(question))),
    );
    this.context.setProp(hatch, "ask", ask);
    this.turnFunction = this.context.unwrapResult(
      this.context.evalCode("((h) => (text) => h.turn(text))(hatch)"),
    );
  }

  static async create(
    wasmModule: WebAssembly.Module,
    helpers: Omit<HostHelpers, "giveUp">,
  ): Promise<Machine> {
    const pages = MEMORY_MB * 16;
    const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const module = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmModule, wasmMemory }));
    return new Machine(module, wasmMemory, helpers);
  }

  /** After a stop, nothing in it can be trusted. */
  get isSpoilt(): boolean {
    return this.stop !== undefined;
  }

  /** Runs a script that only defines things. It is valid JavaScript, so an error here is the engine's. */
  evaluate(code: string, fileName: string): void {
    this.tickLimit = Infinity;
    this.context.unwrapResult(this.context.evalCode(code, fileName)).dispose();
  }

  /** Delivers a message, lets every promise run, and returns what the guest has to say. */
  turn(told: string): string {
    this.tickLimit = Math.min(this.ticks + TICKS_PER_TURN, TICKS_PER_LIFE);
    let said = "";
    try {
      const text = this.context.newString(told);
      said = this.textOf(this.context.callFunction(this.turnFunction, this.context.undefined, text));
      text.dispose();
    } catch (error) {
      // The engine itself trapped, which only the host's stack running out or a full heap can cause.
      const isOverflow = error instanceof RangeError && /call stack/.test(error.message);
      this.stopWith(isOverflow ? "stack overflow: endless recursion?" : OUT_OF_MEMORY);
    }
    if (this.stop) throw this.stop;
    return said;
  }

  takeImage(): Image {
    // Over half the memory can only come from the free end of the heap, so this marks where that begins.
    const heapEnd = this.allocator._malloc((MEMORY_MB / 2) * 2 ** 20);
    this.allocator._free(heapEnd);
    if (!heapEnd) throw new Error("the program is too large");
    const staticData = [0, this.heapStart - WASM_STACK_BYTES + PAGE_BYTES];
    const heap = [this.heapStart - PAGE_BYTES, heapEnd + PAGE_BYTES];
    return [staticData, heap].map(([offset, end]) => ({
      offset,
      bytes: new Uint8Array(this.memory.buffer.slice(offset, end)),
    }));
  }

  load(image: Image): void {
    const memory = new Uint8Array(this.memory.buffer);
    for (const { offset, bytes } of image) memory.set(bytes, offset);
    this.ticks = 0;
  }

  /** The first reason stands. Each stack is one more chance of finding the learner's line. */
  private stopWith(reason: string, stack: string = ""): void {
    this.stop ??= new GuestStopped(reason);
    this.stop.stacks += stack;
  }

  private textOf(result: ReturnType<QuickJSContext["evalCode"]>): string {
    const { context } = this;
    if (!result.error) return result.value.consume((value) => context.getString(value));
    const [message, stack] = ["message", "stack"].map((name) =>
      context.typeof(result.error) === "object" && !context.sameValue(result.error, context.null)
        ? context.getString(context.getProp(result.error, name))
        : "",
    );
    const cause =
      message === "stack overflow" ? "a value that contains itself, or endless recursion" : message;
    this.stopWith(`The code broke down: ${cause}`, stack);
    return "";
  }

  private answer(helpers: HostHelpers, question: string): string {
    this.ticks += TICKS_PER_HELPER_CALL;
    try {
      const [name, args] = JSON.parse(question) as [keyof HostHelpers, never[]];
      if (!Object.hasOwn(helpers, name)) throw new Error("no such helper");
      return JSON.stringify({ value: (helpers[name] as (...values: never[]) => unknown)(...args) });
    } catch (error) {
      return JSON.stringify({ error: (error as Error).message });
    }
  }

  private shouldInterrupt(): boolean {
    if (this.stop) return true;
    if (++this.ticks <= this.tickLimit) return false;
    // An async loop spends most of its time in the promise machinery: wait until the learner's code shows.
    // The padding shifts the next tick, which could otherwise fall on the same spot every time round.
    const probe = `for (let pad = 0; pad < ${Math.floor(this.ticks) % 7}; pad++); new Error().stack`;
    const stack = this.textOf(this.context.evalCode(probe));
    if (!stack.includes(PROGRAM_FILE) && this.ticks <= this.tickLimit + TICKS_TO_FIND_THE_LINE) return false;
    this.stopWith(ENDLESS_LOOP);
    return true;
  }
}
