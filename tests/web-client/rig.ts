// Real programs and a real browser, all of which end with their test.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { type Browser, type BrowserContext, launch } from "puppeteer-core";
import { build, eventually, patienceMs, Program, tickline } from "./programs";
import { Relay, relayHost } from "./relay";
import { Tab } from "./tab";

function installed(variable: string, program: string): string {
    return process.env[variable] ?? execFileSync("which", [program], { encoding: "utf8" }).trim();
}

export function launchBrowser(name: string | undefined): Promise<Browser> {
    const limits = { timeout: patienceMs };
    if (name === "firefox") {
        const extraPrefsFirefox = { "network.dns.localDomains": relayHost, "network.proxy.type": 0 };
        return launch({ ...limits, browser: "firefox", executablePath: installed("FIREFOX", "firefox-esr"), extraPrefsFirefox });
    }
    // Its sandbox does not start for root, as in a container.
    const args = ["--no-sandbox", "--disable-gpu", "--disable-quic", "--no-proxy-server", `--host-resolver-rules=MAP ${relayHost} 127.0.0.1`];
    return launch({ ...limits, executablePath: installed("CHROMIUM", "chromium"), args });
}

// As much of each screen as a browser leaves to the page. Tests that do not look use the cheapest.
export const screens = {
    desktop: { width: 1280, height: 720, hasTouch: false },
    upright: { width: 390, height: 664, hasTouch: true },
    sideways: { width: 844, height: 340, hasTouch: true },
};
const smallScreen = { width: 560, height: 330, hasTouch: false };

interface Opening {
    screen?: typeof smallScreen;
    prepare?: () => void; // Runs in the page ahead of its script.
    profile?: BrowserContext; // By default, one of its own.
}

export interface Server {
    program: Program;
    data: string;
    udp: string;
    page: string;
    moves: string;
    operator: string;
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

    // An installation of `program` with the stock page and art, the ship's level and perhaps a module.
    install(program: string, module?: string): string {
        const prefix = this.folder();
        const [share, stock] = [`${prefix}/share/tickline`, `${build}/share/tickline`];
        for (const folder of [`${prefix}/bin`, `${share}/levels`]) mkdirSync(folder, { recursive: true });
        for (const name of ["web", "assets", "levels/ship.toml"]) symlinkSync(`${stock}/${name}`, `${share}/${name}`);
        if (module !== undefined) copyFileSync(module, `${share}/game.wasm.gz`);
        copyFileSync(program, `${prefix}/bin/tickline`);
        return prefix;
    }

    // With `again`, in the place and on the data of a server that has stopped.
    async serve(flags: string[] = [], again?: Server, prefix = build): Promise<Server> {
        const data = again?.data ?? this.folder();
        const web = again ? new URL(again.page).host : "127.0.0.1:0";
        const ports = ["--listen", again?.udp ?? "127.0.0.1:0", "--http", "127.0.0.1:0"];
        if (!flags.includes("--web")) ports.push("--web", web);
        const program = this.run(`${prefix}/bin/tickline`, ["serve", "--data", data, "--max-load", "2", ...ports, ...flags]);
        await eventually("the server is up", () => program.output.includes("Ports to open:") || program.failed);
        if (program.failed) throw new Error(program.output);
        const announced = (label: string): string => program.output.split(label)[1]?.trim().split(/\s/)[0] ?? "";
        const [udp, page] = [announced("Listening on UDP:"), announced("On this machine:") || announced("In a browser:")];
        return { program, data, udp, page, moves: announced("Moves on TCP:"), operator: announced("Operator HTTP:") };
    }

    // Gives its URL. Each test process has a loopback address of its own for it.
    async etcd(): Promise<string> {
        const host = `127.${64 + (process.pid >> 16)}.${(process.pid >> 8) & 255}.${process.pid & 255}`;
        const [url, peers] = [`http://${host}:23790`, `http://${host}:23800`];
        const urls = ["--listen-client-urls", url, "--advertise-client-urls", url, "--listen-peer-urls", peers];
        const itself = ["--initial-advertise-peer-urls", peers, "--initial-cluster", `default=${peers}`];
        const program = this.run("etcd", ["--data-dir", this.folder(), "--unsafe-no-fsync", ...urls, ...itself]);
        await eventually("etcd is up", () => fetch(`${url}/health`).then((reply) => reply.ok, () => false), () => program.output);
        return url;
    }

    walker(server: Server, name: string): Program {
        return this.run(`${build}/tests/bin/tickline-test-walker`, [server.udp, name]);
    }

    // Gives the link to its viewer.
    async showRecording(file: string): Promise<string> {
        const program = this.run(`${build}/bin/tickline`, ["replay", "serve", file, "--web", "127.0.0.1:0"]);
        await eventually("the viewer is up", () => /In a browser: .*\n/.test(program.output) || program.failed);
        if (program.failed) throw new Error(program.output);
        return /In a browser: (.*)/.exec(program.output)![1]!;
    }

    move(room: string, from: Server, to: Server): void {
        tickline("admin", "move", room, "--to", to.moves, "--data", from.data);
    }

    async relay(server: Server, delayMs = 0): Promise<Relay> {
        const relay = new Relay(Number(new URL(server.page).port), delayMs);
        this.undo.push(() => relay.close());
        await relay.listening;
        return relay;
    }

    async open(url: string, { screen = smallScreen, prepare = (): void => undefined, profile }: Opening = {}): Promise<Tab> {
        const context = profile ?? (await this.browser.createBrowserContext());
        if (!profile) this.undo.push(() => context.close());
        const page = await context.newPage({ type: "window" }); // A tab behind another is not drawn.
        await page.setViewport(screen);
        page.setDefaultTimeout(patienceMs);
        // Firefox reports a WebSocket that fails as an error of the page.
        page.on("pageerror", (error) => /connection to .*ws:/.test(String(error)) || this.complaints.push(String(error)));
        page.on("dialog", (dialog) => this.complaints.push(`dialog: ${dialog.message()}`));
        page.on("console", (line) => /module has failed|Content.Security/.test(line.text()) && this.complaints.push(line.text()));
        await page.evaluateOnNewDocument(prepare);
        // Firefox cannot be told that its pointer is coarse, and learns it from a first touch.
        if (screen.hasTouch && process.argv[2] === "firefox") {
            await page.evaluateOnNewDocument(() => addEventListener("DOMContentLoaded", () => document.querySelector("#play")?.classList.add("touch")));
        }
        await page.goto(url);
        return new Tab(page);
    }

    // Every process of the browser stands still, as on a phone that is locked.
    async frozen(meanwhile: () => Promise<unknown>): Promise<void> {
        const group = -this.browser.process()!.pid!;
        process.kill(group, "SIGSTOP");
        await meanwhile().finally(() => process.kill(group, "SIGCONT"));
    }

    private run(path: string, words: string[]): Program {
        const program = new Program(path, words);
        this.undo.push(() => program.stop());
        return program;
    }
}
