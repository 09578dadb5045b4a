import { exists, hasFlag } from "@ioredis/commands";
import commandTable from "@ioredis/commands/built/commands.json";
import { ReplyError } from "ioredis";
import { say } from "../services/sentence";
import { ALLOWED, alternativeTo, SCRIPT_RUNS, USES_CHANCE, VIRTUALISED, type RedisCommand } from "./commands";
import type { Reply } from "./link";
import { Unsupported } from "./not-graded";
import { sha1, sourceIn, type Script, type Scripts } from "./scripts";
import { RUN_COMMAND } from "./virtual-time-lua";

/** What goes to the real server for a command, and how to read its answer. */
interface Translation {
  wire: RedisCommand;
  read(reply: Reply): Reply;
}

const RUN_COMMAND_SHA = sha1(RUN_COMMAND);

const answer = (reply: Reply): Translation => ({ wire: { name: "ping", args: [] }, read: () => reply });

// The server knows no such command, so a MULTI around it aborts, as it would around the real one.
const refuse = (message: string): Translation => ({
  wire: { name: "refused", args: [] },
  read: () => new ReplyError(message),
});

function hasRightArity({ name, args }: RedisCommand): boolean {
  const { arity } = (commandTable as Record<string, { arity: number }>)[name];
  return arity < 0 ? args.length + 1 >= -arity : args.length + 1 === arity;
}

function rejectUnsupported(name: string): void {
  const alternative = alternativeTo(name);
  if (alternative)
    throw new Unsupported(
      say("The simulator cannot run {command}. Use {alternative}.", {
        command: name.toUpperCase(),
        alternative,
      }),
    );
}

/** Rewrites simulated code's commands so that they run in virtual time, and draw from the seed. */
export class Translator {
  /** No key expires before this. */
  nextDeadline = Infinity;
  private seed = 0;

  constructor(private readonly scripts: Scripts) {}

  reset(seed: number = this.seed): void {
    this.seed = seed % 2147483647;
    this.nextDeadline = Infinity;
  }

  translate(command: RedisCommand, now: number): Translation {
    const { name, args } = command;
    if (name === "script") return this.translateScriptCommand(command);
    if (!ALLOWED.has(name)) {
      rejectUnsupported(name);
      return refuse(
        exists(name)
          ? `NOPERM User lab has no permissions to run the '${name}' command`
          : `ERR unknown command '${name}'`,
      );
    }
    const isPlainSet = name === "set" && args.length === 2;
    if ((VIRTUALISED.has(name) || SCRIPT_RUNS.has(name)) && !isPlainSet && hasRightArity(command)) {
      if (SCRIPT_RUNS.has(name)) return this.translateScriptRun(command, now);
      const wire = {
        name: hasFlag(name, "readonly") ? "evalsha_ro" : "evalsha",
        args: [RUN_COMMAND_SHA, "0", name, ...args, ...this.clockArguments(now, USES_CHANCE.test(name))],
      };
      return { wire, read: (reply) => this.unwrap(reply, now) };
    }
    return { wire: command, read: (reply) => reply };
  }

  private translateScriptCommand(command: RedisCommand): Translation {
    const source = sourceIn(command);
    if (source !== undefined) {
      const { sha, loaded } = this.scripts.see(source);
      return answer(loaded instanceof Error ? loaded : Buffer.from(sha));
    }
    const [subcommand = "", ...shas] = command.args.map(String);
    if (subcommand.toLowerCase() === "exists")
      return answer(shas.map((sha) => (this.scripts.find(sha) ? 1 : 0)));
    return refuse(
      `NOPERM User lab has no permissions to run the 'script|${subcommand.toLowerCase()}' command`,
    );
  }

  private translateScriptRun(command: RedisCommand, now: number): Translation {
    const [first, keyCount, ...rest] = command.args;
    const source = sourceIn(command);
    const script = source === undefined ? this.scripts.find(String(first)) : this.scripts.see(source);
    if (!script) return answer(new ReplyError("NOSCRIPT No matching script. Please use EVAL."));
    if (script.loaded instanceof Error) return answer(script.loaded);
    // The clock's arguments would make up the number and hide this mistake.
    if (Number(keyCount) > rest.length) {
      return answer(new ReplyError("ERR Number of keys can't be greater than number of args"));
    }
    const name = command.name.endsWith("_ro") ? "evalsha_ro" : "evalsha";
    return {
      wire: {
        name,
        args: [script.loaded, keyCount, ...rest, ...this.clockArguments(now, script.usesChance)],
      },
      read: (reply) =>
        reply instanceof Error ? this.scriptError(reply, script, now) : this.unwrap(reply, now),
    };
  }

  private clockArguments(now: number, usesChance: boolean): string[] {
    if (!usesChance) return [String(now), "0"];
    this.seed = (this.seed * 48271 + 1) % 2147483647;
    return [String(now), String(this.seed)];
  }

  private unwrap(reply: Reply, now: number): Reply {
    // A script that failed could not report the deadlines that it set first; the next sweep finds them.
    const [soonest, value = null] = reply instanceof Error ? [now + 1, reply] : (reply as [number, Reply?]);
    this.nextDeadline = Math.min(this.nextDeadline, soonest);
    return value;
  }

  private scriptError(error: Error, script: Script, now: number): Reply {
    rejectUnsupported(/no permissions to run the '([\w.]+)/.exec(error.message)?.[1] ?? "");
    const message = error.message
      .replace(String(script.loaded), script.sha)
      .replace(/, on @user_script:(\d+)/, (place, line) => (Number(line) <= script.lines ? place : ""));
    return this.unwrap(new ReplyError(message), now);
  }
}
