import type { MethodCall } from "../protocol";
import { Emitter } from "./emitter";
import { ask } from "./host";
import { post, request } from "./mailbox";
import { ScanStream, type ScanOptions } from "./scan-stream";

type Callback = (error: unknown, value?: unknown) => void;
type Pair = [error: unknown, value?: unknown];

const commandNames = new Set(ask("methodNames").redis);
const STATUS_AFTER: Record<string, string> = { ready: "ready", reconnecting: "reconnecting" };

export const clients: RedisClient[] = [];

const takeCallback = (args: unknown[]): Callback | undefined =>
  typeof args[args.length - 1] === "function" ? (args.pop() as Callback) : undefined;

function withCallback(promise: Promise<unknown>, callback: Callback | undefined): Promise<unknown> {
  if (callback) promise.then((value) => callback(null, value), callback);
  return promise;
}

interface Sender {
  scripts: Set<string>;
  forward(method: string, args: unknown[]): unknown;
}

// Made on demand: a thousand ready-made methods would have to be copied into every instance.
function withCommands(base: object): object {
  return new Proxy(base, {
    has: (target, name) => name in target || commandNames.has(name as string),
    get(target, name, sender: Sender) {
      if (typeof name !== "string" || name in target) return Reflect.get(target, name, sender);
      const command = name.endsWith("Buffer") ? name.slice(0, -"Buffer".length) : name;
      if (!commandNames.has(command) && !(Object.hasOwn(sender, "scripts") && sender.scripts.has(command))) {
        return undefined;
      }
      function method(this: Sender, ...args: unknown[]): unknown {
        return this.forward(name as string, args);
      }
      if (commandNames.has(command))
        Object.defineProperty(Object.getPrototypeOf(sender), name, { value: method, writable: true });
      return method;
    },
  });
}

/** A pipeline or a MULTI: it collects calls, which the host then makes on real ioredis. */
class Batch implements Sender {
  readonly scripts: Set<string>;
  private readonly calls: MethodCall[] = [];
  private readonly callbacks: (Callback | undefined)[] = [];
  private openTransactions = 0;
  private sent: Promise<unknown> | undefined;

  constructor(
    private readonly client: RedisClient,
    private readonly kind: "pipeline" | "multi",
    commands: [string, ...unknown[]][] = [],
  ) {
    this.scripts = client.scripts;
    for (const [method, ...args] of commands) this.forward(method, args);
  }

  get length(): number {
    return this.calls.length + (this.kind === "multi" ? 1 : 0);
  }

  forward(method: string, args: unknown[]): this {
    if (method === "multi") this.openTransactions++;
    this.callbacks.push(takeCallback(args));
    this.calls.push([method, args]);
    return this;
  }

  exec(callback?: Callback): unknown {
    if (this.openTransactions > 0) {
      this.openTransactions--;
      return this.forward("exec", []);
    }
    this.sent ??= request("batch", this.client.number, this.kind, this.calls).then((results) => {
      this.callbacks.forEach((each, index) => results && each?.(...(results as Pair[])[index]));
      return results;
    });
    return withCallback(this.sent, callback);
  }
}
Object.setPrototypeOf(Batch.prototype, withCommands({}));

/** `env.redis`. Every call is forwarded to a real ioredis client on the host. */
export class RedisClient extends Emitter implements Sender {
  readonly number: number = clients.push(this) - 1;
  readonly scripts = new Set<string>();
  status = "ready";

  constructor(readonly options: { keyPrefix?: string } = { keyPrefix: "" }) {
    super();
  }

  forward(method: string, args: unknown[]): Promise<unknown> {
    const callback = takeCallback(args);
    return withCallback(request("redis", this.number, method, args), callback);
  }

  pipeline(commands?: [string, ...unknown[]][]): Batch {
    return new Batch(this, "pipeline", commands);
  }

  multi(commands?: [string, ...unknown[]][] | { pipeline?: boolean }): unknown {
    if (Array.isArray(commands)) return new Batch(this, "multi", commands);
    return commands?.pipeline === false ? this.forward("multi", [commands]) : new Batch(this, "multi");
  }

  defineCommand(name: string, { lua, numberOfKeys }: { lua: string; numberOfKeys?: number }): void {
    this.scripts.add(name);
    post(["define", this.number, name, String(lua), numberOfKeys]);
    // As own properties, so that `name in redis` holds and a built-in command can be shadowed.
    Object.assign(this, { [name]: (...args: unknown[]) => this.forward(name, args) });
  }

  duplicate({ keyPrefix = this.options.keyPrefix }: { keyPrefix?: string } = {}): RedisClient {
    const copy = new RedisClient({ keyPrefix });
    post(["duplicate", this.number, copy.number, keyPrefix]);
    return copy;
  }

  scanStream(options?: ScanOptions): ScanStream {
    return new ScanStream((...args) => this.forward("scan", args), options);
  }

  connect(): Promise<void> {
    return Promise.resolve();
  }

  disconnect(): void {
    this.status = "end";
    post(["disconnect", this.number]);
  }

  receiveEvent(event: string, args: unknown[]): void {
    this.status = STATUS_AFTER[event] ?? this.status;
    this.emit(event, ...args);
  }

  protected override startListening(event: string): void {
    post(["listen", this.number, event]);
  }
}
Object.setPrototypeOf(RedisClient.prototype, withCommands(Emitter.prototype));
