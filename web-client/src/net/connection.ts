// One stay in a room: the client's module on a socket. Joining, resuming and following a move are
// the module's work. This supplies it, and replaces it if it traps.

import { Core, type Input, type Network, State, type Stats } from "../core/core";
import { fetchModule, type ModuleIndex } from "../core/modules";
import { intentToEnter } from "../page/names";
import { type Frame, none } from "../scene";
import * as wire from "../wire";
import { pageAfterMove } from "./redirect";
import { RoomState } from "./room_state";
import type { SocketObserver } from "./socket";
import { Switchboard } from "./switchboard";

const updateMs = 4;
const moduleRetryMs = 1000;

export interface Problem {
    text: string;
    reason?: wire.CloseReason;
    field?: string; // The one of the join that is at fault.
}

export interface ConnectionObserver {
    readInput(): Input;
    // `unpredicted` says why a player's keys wait for the server, and is empty if they do not.
    onWelcome(welcome: wire.WelcomeT, unpredicted: string): void;
    // Only that page, loaded afresh, can go on with the join.
    onOtherPageNeeded(page: URL): void;
    onClosed(problem: Problem): void;
}

// That of the files that this page was made of: the first that a server has named.
let release: string | undefined;

export function noteRelease(index: ModuleIndex): void {
    release ??= index.release;
}

export class Connection implements SocketObserver, Network {
    readonly room = new RoomState();
    waitingFor = "Connecting…"; // Empty while the player is in the room.
    private readonly socket: Switchboard;
    private readonly timer = setInterval(() => this.update(), updateMs);
    private first: { server: string; page: URL } | undefined; // What the module was started with.
    private index: ModuleIndex | undefined;
    private core: Core | undefined;
    private loadsAt = 0; // When to fetch a module, if there is no core.
    private gameFailed = false;
    private stopped = false;
    private updatedAt = 0;
    private welcomes = 0;
    private watched: number | undefined;

    constructor(
        page: URL,
        readonly join: wire.JoinT,
        private readonly observer: ConnectionObserver,
    ) {
        this.socket = new Switchboard(page, this);
    }

    // Of the server that the room is on now.
    get page(): URL {
        return this.socket.page;
    }

    // Reads the controls first, so that a key shows in the very next frame.
    frame(): Frame | undefined {
        this.update();
        return this.withCore((core) => {
            const frame = core.frame(performance.now());
            for (const change of core.roomChanges()) this.room.apply(change, this.page);
            this.room.gathering = core.gathering;
            this.room.startsIn = core.startsIn;
            return frame;
        });
    }

    stats(): Stats | undefined {
        return this.withCore((core) => core.stats());
    }

    watch(slot: number): void {
        this.watched = slot;
        this.withCore((core) => core.watch(slot));
    }

    command(text: string): void {
        this.request(wire.Body.Command, new wire.CommandT(0, text));
    }

    chat(text: string, toTeam: boolean): void {
        this.request(wire.Body.Chat, new wire.ChatT(text, toTeam));
    }

    ask(action: wire.PartyAction, name = ""): void {
        this.request(wire.Body.PartyRequest, new wire.PartyRequestT(action, name));
    }

    leave(): void {
        this.withCore((core) => core.leave(performance.now()));
        this.stop();
    }

    // Without giving up the slot.
    stop(): void {
        this.stopped = true;
        this.core = undefined;
        clearInterval(this.timer);
        this.socket.close();
    }

    onAnswer(index: ModuleIndex): void {
        noteRelease(index);
        this.index = index;
        if (index.release !== release) this.observer.onOtherPageNeeded(this.page);
    }

    // The server to which the room has moved may refuse this page's origin, but not its own.
    onRefused(): void {
        if (this.page.origin !== location.origin) this.observer.onOtherPageNeeded(this.page);
    }

    onDatagram(datagram: Uint8Array): void {
        const now = performance.now();
        this.withCore((core) => core.receive(datagram, now));
        if (now - this.updatedAt >= updateMs) this.update(); // A hidden tab's timers all but stop.
    }

    send(datagram: Uint8Array): void {
        this.socket.send(datagram);
    }

    turn(webUrl: string, udpAddress: string, toHolder: boolean): void {
        const page = !webUrl && udpAddress === this.first?.server ? this.first.page : pageAfterMove(webUrl, udpAddress, this.page);
        // A page that came over TLS may not even try a socket without.
        if (page && (location.protocol !== "https:" || page.protocol === "https:")) return this.socket.select(page);
        if (!toHolder) return this.socket.selectNone();
        this.close(page ? `The room is now at ${page.href}, which has no TLS.` : "The room has moved to a server that has no page for browsers.");
    }

    private request(type: wire.Body, body: wire.MessageBody): void {
        this.withCore((core) => core.request(wire.encodeMessage(type, body)));
    }

    private update(): void {
        if (this.stopped) return;
        const now = (this.updatedAt = performance.now());
        const input = this.observer.readInput();
        const news = this.withCore((core) => {
            core.update(input, now);
            const { state, welcomes } = core;
            const welcome = welcomes !== this.welcomes ? core.welcome() : undefined;
            this.welcomes = welcomes;
            return { state, welcome, predicting: core.predicting, ending: state === State.joined ? undefined : core.ending() };
        });
        if (this.stopped) return;
        const why = wire.textOf(news?.ending?.text);
        if (news?.state === State.closed) return this.close(why, { reason: news.ending?.reason, field: wire.textOf(news.ending?.field) });
        if (news?.welcome) this.onWelcome(news.welcome, news.predicting);

        const action = this.join.ticket.length > 0 ? "Reconnecting…" : "Connecting…";
        this.waitingFor = news?.state === State.joined ? "" : `${why || this.socket.problem} ${action}`.trim();
        if (!this.core && this.index && now >= this.loadsAt) void this.load(this.index);
        this.socket.update(now);
    }

    private onWelcome(welcome: wire.WelcomeT, predicting: boolean): void {
        this.socket.closeOthers();
        this.join.room = welcome.room;
        this.join.ticket = welcome.ticket;
        if (welcome.slot !== none) this.join.role = wire.Role.player;
        // From now on the wish is for this very room, and not for a new one of its name.
        Object.assign(this.join, { intent: intentToEnter(wire.textOf(welcome.room)), level: "", settings: "", gather: false });
        this.room.onWelcome(welcome);
        const cause = this.gameFailed ? "the game's module has failed" : "the server has no module for these rules";
        this.observer.onWelcome(welcome, predicting || welcome.slot === none ? "" : `Not predicting: ${cause}.`);
    }

    private async load(index: ModuleIndex): Promise<void> {
        this.loadsAt = Infinity;
        let module: WebAssembly.Module | undefined;
        try {
            module = await fetchModule(this.page, (this.gameFailed ? undefined : index.game) ?? index.core);
            const server = `${this.page.hostname}:${this.page.port || (this.page.protocol === "https:" ? 443 : 80)}`;
            this.first = { server, page: this.page };
            const core = await Core.start(module, this.join, server, this);
            if (this.stopped) return;
            if (this.watched !== undefined) core.watch(this.watched);
            this.welcomes = 0;
            this.core = core;
        } catch (error) {
            if (module || error instanceof WebAssembly.CompileError) return this.onTrap(error);
            this.loadsAt = performance.now() + moduleRetryMs;
        }
    }

    private withCore<Result>(call: (core: Core) => Result): Result | undefined {
        try {
            return this.core && call(this.core);
        } catch (error) {
            this.onTrap(error);
            return undefined;
        }
    }

    // The client alone takes over with the ticket, on a new socket, which ends the old connection.
    private onTrap(error: unknown): void {
        if (this.stopped) return;
        console.warn("The module has failed.", error);
        if (this.gameFailed || this.index?.game === undefined) return this.close("The page's client has failed.");
        this.gameFailed = true;
        this.core = undefined;
        this.loadsAt = 0;
        this.socket.reopen();
    }

    private close(text: string, blame: Omit<Problem, "text"> = {}): void {
        this.stop();
        this.observer.onClosed({ text, ...blame });
    }
}
