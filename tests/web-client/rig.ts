// Real programs and a real browser, all of which end with their test.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";
import { Relay } from "./relay";

export const build = process.env["TICKLINE_TEST_BUILD"];
const patienceMs = 90_000; // Generous, because it only runs out in a test that has failed.

export async function eventually(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
    for (const end = Date.now() + patienceMs; !(await holds()); await sleep(25)) {
        if (Date.now() > end) throw new Error(`Waited in vain until ${what}.`);
    }
}

export function tickline(...words: string[]): string {
    return execFileSync(`${build}/bin/tickline`, words, { encoding: "utf8" }).trim();
}

export function launchBrowser(): Promise<Browser> {
    const executablePath = process.env["CHROMIUM"] ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Program {
    output = "";
    private readonly child: ChildProcess;
    private readonly ended: Promise<unknown>;

    constructor(path: string, words: string[]) {
        this.child = spawn(`${build}/${path}`, words);
        this.ended = once(this.child, "exit");
        for (const pipe of [this.child.stdout, this.child.stderr]) pipe?.on("data", (text) => (this.output += text));
    }

    get failed(): boolean {
        return (this.child.exitCode ?? 0) !== 0;
    }

    async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
        this.child.kill(signal);
        await this.ended;
    }
}

export interface Server {
    program: Program;
    data: string;
    udp: string;
    page: string;
    moves: string;
}

export class Rig {
    readonly complaints: string[] = []; // Errors, warnings and dialogs on any page.
    private readonly undo: (() => unknown)[] = [];

    constructor(private readonly browser: Browser) {}

    async close(): Promise<void> {
        for (const step of this.undo.reverse()) await step();
    }

    folder(): string {
        const made = mkdtempSync(`${tmpdir()}/tickline-`);
        this.undo.push(() => rmSync(made, { recursive: true }));
        return made;
    }

    // With `again`, in the place and on the data of a server that has stopped.
    async serve(flags: string[] = [], again?: Server): Promise<Server> {
        const data = again?.data ?? this.folder();
        const web = again ? new URL(again.page).host : "127.0.0.1:0";
        const ports = ["--listen", again?.udp ?? "127.0.0.1:0", "--http", "127.0.0.1:0"];
        if (!flags.includes("--web")) ports.push("--web", web);
        const program = this.run("bin/tickline", ["serve", "--data", data, ...ports, ...flags]);
        await eventually("the server is up", () => program.output.includes("Ports to open:") || program.failed);
        if (program.failed) throw new Error(program.output);
        const announced = (label: string): string => program.output.split(label)[1]?.trim().split(/\s/)[0] ?? "";
        const [udp, page] = [announced("Listening on UDP:"), announced("In a browser:")];
        return { program, data, udp, page, moves: announced("Moves on TCP:") };
    }

    walker(server: Server, name: string): Program {
        return this.run("tests/bin/tickline-test-walker", [server.udp, name]);
    }

    move(room: string, from: Server, to: Server): void {
        tickline("admin", "move", room, "--to", to.moves, "--data", from.data);
    }

    async relay(server: Server): Promise<Relay> {
        const relay = new Relay(Number(new URL(server.page).port));
        this.undo.push(() => relay.close());
        await relay.listening;
        return relay;
    }

    async open(url: string, touch = false): Promise<Page> {
        const page = await this.browser.newPage({ viewport: { width: 400, height: 300 }, hasTouch: touch });
        this.undo.push(() => page.close());
        page.setDefaultTimeout(patienceMs);
        page.on("pageerror", (error) => this.complaints.push(String(error)));
        page.on("dialog", (dialog) => this.complaints.push(`dialog: ${dialog.message()}`));
        page.on("console", (line) => /dropped|Content Security/.test(line.text()) && this.complaints.push(line.text()));
        await page.goto(url);
        return page;
    }

    private run(path: string, words: string[]): Program {
        const program = new Program(path, words);
        this.undo.push(() => program.stop());
        return program;
    }
}
