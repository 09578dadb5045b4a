import type { Redis } from "ioredis";
import { REDIS_METHODS } from "./helpers";
import type { MethodCall } from "./protocol";

type Methods = Record<string, (...args: unknown[]) => unknown>;

const MOST_CLIENTS = 200;
const STATUS_EVENTS = ["ready", "reconnecting"];
const OPTIONAL_EVENTS = /^(p?message(Buffer)?|connect|close)$/;

/** Makes a guest's Redis calls on the instance's ioredis clients. Nothing but commands is reachable. */
export class RedisForwarder {
  private readonly clients: { redis: Redis; scripts: Set<string> }[] = [];

  constructor(
    redis: Redis,
    private readonly emit: (client: number, event: string, args: unknown[]) => void,
  ) {
    this.adopt(redis);
  }

  call(client: number, call: MethodCall): unknown {
    return this.apply(client, this.clients[client].redis, call);
  }

  batch(client: number, kind: string, calls: MethodCall[]): unknown {
    const { redis } = this.clients[client];
    const batch = kind === "multi" ? redis.multi() : redis.pipeline();
    for (const call of calls) this.apply(client, batch, call);
    return batch.exec();
  }

  define(client: number, name: string, lua: string, numberOfKeys: number | undefined): void {
    const { redis, scripts } = this.clients[client];
    scripts.add(name);
    // Under another name, so that a script cannot replace one of the client's own methods.
    redis.defineCommand(`lua ${name}`, { lua, numberOfKeys: numberOfKeys ?? undefined });
  }

  duplicate(client: number, keyPrefix: string | undefined): void {
    if (this.clients.length >= MOST_CLIENTS) {
      throw new Error(`one instance opened over ${MOST_CLIENTS} connections to Redis`);
    }
    this.adopt(this.clients[client].redis.duplicate({ keyPrefix: String(keyPrefix ?? "") }));
  }

  listen(client: number, event: string): void {
    if (OPTIONAL_EVENTS.test(event)) this.forwardEvent(client, event);
  }

  disconnect(client: number): void {
    this.clients[client].redis.disconnect();
  }

  private adopt(redis: Redis): void {
    const client = this.clients.push({ redis, scripts: new Set() }) - 1;
    for (const event of STATUS_EVENTS) this.forwardEvent(client, event);
  }

  private forwardEvent(client: number, event: string): void {
    this.clients[client].redis
      .removeAllListeners(event)
      .on(event, (...args) => this.emit(client, event, args));
  }

  private apply(client: number, target: object, [method, args]: MethodCall): unknown {
    const command = method.replace(/Buffer$/, "");
    const isScript = this.clients[client].scripts.has(command);
    if (!isScript && !REDIS_METHODS.has(command)) throw new TypeError(`redis.${method} is not a function`);
    return (target as Methods)[isScript ? `lua ${method}` : method](...args);
  }
}
