// The built programs, as processes.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

export const build = process.env["TICKLINE_TEST_BUILD"];
export const patienceMs = 90_000; // Generous, because it only runs out in a test that has failed.

export async function eventually(
    what: string,
    holds: () => boolean | Promise<boolean>,
    instead: () => string | Promise<string> = () => "",
): Promise<void> {
    for (const end = Date.now() + patienceMs; !(await holds()); await sleep(40)) {
        if (Date.now() > end) throw new Error(`Waited in vain until ${what}. ${await instead()}`);
    }
}

export function tickline(...words: string[]): string {
    return execFileSync(`${build}/bin/tickline`, words, { encoding: "utf8" }).trim();
}

export class Program {
    output = "";
    private readonly child: ChildProcess;
    private readonly ended: Promise<unknown>;

    constructor(path: string, words: string[]) {
        this.child = spawn(path, words);
        this.ended = once(this.child, "exit");
        for (const pipe of [this.child.stdout, this.child.stderr]) pipe?.on("data", (text) => (this.output += String(text)));
    }

    get failed(): boolean {
        return (this.child.exitCode ?? 0) !== 0;
    }

    async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
        this.child.kill(signal);
        await this.ended;
    }
}
