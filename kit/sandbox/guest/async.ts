import { follow, GuestPromise, later, resolve, settle } from "./promise";

type Body = (...args: unknown[]) => Generator<unknown, unknown, unknown>;

/** Runs the generator that an async function is compiled to, in which each `yield` was an `await`. */
export function runAsync(self: unknown, args: unknown[] | null, body: Body): GuestPromise {
  const promise = new GuestPromise(later);
  let generator: ReturnType<Body> | undefined;
  function resume(ok: boolean, input: unknown): void {
    try {
      // In here, because a default parameter that throws makes the call reject.
      generator ??= args ? body.apply(self, args) : body.call(self);
      const next = ok ? generator.next(input) : generator.throw(input);
      if (next.done) resolve(promise, next.value);
      else follow(next.value, resume);
    } catch (error) {
      settle(promise, false, error);
    }
  }
  resume(true, undefined);
  return promise;
}
