import { Random } from "../../sim/random";
import { decode, pack, type Functions } from "../codec";
import { PROGRAM_GLOBAL, READ_THE_CLOCK, type ToGuest } from "../protocol";
import { installGlobals } from "./globals";
import { ask, giveUp, hatch } from "./host";
import { post, receiveReply, request, takeOutbox } from "./mailbox";
import { runMicrotasks } from "./microtasks";
import { requireModule } from "./modules";
import { follow, unhandled } from "./promise";
import { clients, RedisClient } from "./redis";
import { state } from "./state";

installGlobals();

const queries = ask("methodNames").db.map((name) => [
  name,
  (...args: unknown[]) => request("db", 0, name, args),
]);
const env = { redis: new RedisClient(), db: Object.fromEntries(queries) };
const lab: { exports: Record<string, unknown> } = { exports: {} };

const hostFunctions: Functions = {
  unpack:
    (id) =>
    (...args: unknown[]) =>
      request("callback", id, "", args),
};

function call(id: number, name: string, args: unknown[]): void {
  const exported = lab.exports[name];
  if (typeof exported !== "function") {
    giveUp(`The file does not export a function named ${name}. Write: export async function ${name}(…)`);
  }
  try {
    follow(exported(env, ...args), (ok, value) => finish(id, ok, value));
  } catch (error) {
    finish(id, false, error);
  }
}

function finish(id: number, ok: boolean, value: unknown): void {
  try {
    post(["done", id, ok, pack(value)]);
  } catch {
    post(["done", id, false, pack(new TypeError("the result contains itself, so it cannot be used"))]);
  }
}

function receive(message: ToGuest): void {
  switch (message[0]) {
    case "reply":
      return receiveReply(message[1], message[2], message[3]);
    case "call":
      return call(message[1], message[2], message[3]);
    case "event":
      return clients[message[1]].receiveEvent(message[2], message[3]);
    case "start":
      state.random = new Random(message[1]);
      state.wantsStacks = message[2];
      return Reflect.get(globalThis, PROGRAM_GLOBAL)(lab, lab.exports, requireModule);
  }
}

// This runs for every step. In QuickJS, for-of and array destructuring each cost an iterator.
hatch.turn = (text) => {
  const told = decode(text, hostFunctions) as [number, ToGuest[]];
  const messages = told[1];
  state.time = told[0];
  state.hasReadClock = false;
  for (let at = 0; at < messages.length; at++) {
    try {
      receive(messages[at]);
    } catch (error) {
      post(["uncaught", messages[at][0] === "start" ? "load" : "exception", pack(error)]);
    }
  }
  runMicrotasks();
  if (unhandled.size > 0) post(["uncaught", "rejection", pack(unhandled.values().next().value)]);
  return state.hasReadClock ? READ_THE_CLOCK + takeOutbox() : takeOutbox();
};
