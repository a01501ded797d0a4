// One stay in a room, over as many sockets and servers as it takes.

import * as wire from "../wire";
import { Epoch, type Input } from "./epoch";
import { pageAfterMove } from "./redirect";

const subprotocol = "tickline.1";
const updateMs = 4;
const joinTimeoutMs = 15_000;
const resumeTimeoutMs = 5000; // Shorter, because another try follows.
const silenceTimeoutMs = 2000;
const retryMs = 250;
const resumeWindowMs = 32_000;
const maxRedirects = 8; // In a row, without a welcome.

export interface ConnectionObserver {
    readInput(): Input;
    onWelcome(epoch: Epoch): void;
    onReconnecting(why: string): void;
    // A server to which the room has moved does not let this page connect, or is not up.
    onUnreachable(page: URL): void;
    onClosed(why: string, reason?: wire.CloseReason): void;
}

export class Connection {
    epoch: Epoch | undefined;
    private socket: WebSocket | undefined;
    private deadline = 0; // For the socket to speak, or without one, for the next try.
    private givesUpAt: number | undefined;
    private redirects = 0;
    private watched: number | undefined;
    private readonly timer = setInterval(() => this.update(), updateMs);

    // `page` is the address of the server's page, which a move changes.
    constructor(
        public page: URL,
        readonly join: wire.JoinT,
        private readonly observer: ConnectionObserver,
    ) {}

    watch(slot: number): void {
        this.watched = slot;
        this.send(wire.Body.Watch, new wire.WatchT(slot));
    }

    leave(): void {
        this.send(wire.Body.Leave, new wire.LeaveT());
        this.stop();
    }

    // Without giving up the slot.
    stop(): void {
        clearInterval(this.timer);
        this.dropSocket();
        this.deadline = Infinity;
    }

    private update(): void {
        const now = performance.now();
        if (now >= this.deadline) return this.socket ? this.retry("The server does not answer.") : this.open();
        const inputs = this.epoch?.inputs(now, () => this.observer.readInput());
        if (inputs) this.send(wire.Body.Inputs, inputs);
    }

    private open(): void {
        const url = new URL("play", this.page);
        const socket = (this.socket = new WebSocket(url.href.replace(/^http/, "ws"), subprotocol));
        this.deadline = performance.now() + (this.givesUpAt === undefined ? joinTimeoutMs : resumeTimeoutMs);
        socket.binaryType = "arraybuffer";
        socket.onmessage = (event: MessageEvent<ArrayBuffer>) => this.receive(new Uint8Array(event.data));
        socket.onclose = () => {
            if (this.redirects > 0) this.observer.onUnreachable(this.page);
            this.retry("The server cannot be reached.");
        };
        socket.onopen = () => {
            socket.onclose = () => this.retry("The connection is lost.");
            this.send(wire.Body.Join, this.join);
        };
    }

    private send(type: wire.Body, body: wire.MessageBody): void {
        if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(wire.encodeMessage(type, body));
    }

    private receive(message: Uint8Array): void {
        const now = performance.now();
        this.deadline = now + silenceTimeoutMs;
        const body = wire.isDelta(message) ? message : wire.decodeMessage(message);
        if (body instanceof wire.CloseT) return this.onClose(body);
        if (body instanceof wire.WelcomeT) this.onWelcome(body);
        const { epoch } = this;
        if (body instanceof wire.RosterT) epoch?.onRoster(body);
        if (body instanceof wire.FullSnapshotT) epoch?.onSnapshot(epoch.decoder.decodeFull(body), now);
        if (body instanceof Uint8Array) epoch?.onSnapshot(epoch.decoder.decodeDelta(body), now);
        this.update(); // A hidden tab's timers all but stop.
    }

    private onWelcome(welcome: wire.WelcomeT): void {
        this.join.room = welcome.room;
        this.join.ticket = welcome.ticket;
        this.givesUpAt = Infinity;
        this.redirects = 0;
        if (this.watched !== undefined) this.watch(this.watched);
        this.observer.onWelcome((this.epoch = new Epoch(welcome)));
    }

    private onClose({ reason, text, redirect }: wire.CloseT): void {
        const why = wire.textOf(text);
        if (reason === wire.CloseReason.restarting) {
            this.givesUpAt ??= Infinity;
            return this.retry(why);
        }
        if (reason !== wire.CloseReason.moved) return this.close(why, reason);

        const page = pageAfterMove(wire.textOf(redirect?.webUrl), wire.textOf(redirect?.address), this.page);
        if (!page) return this.close(`${why} That server has no page for browsers.`);
        if (++this.redirects > maxRedirects) return this.close("The servers send you in a circle.");
        this.page = page;
        this.givesUpAt ??= Infinity;
        this.dropSocket();
        try {
            this.open();
        } catch {
            // A page that came over TLS may not even try a socket without.
            this.close(`The room is now at ${this.page.href}, which has no TLS.`);
        }
    }

    // A first join that fails is not tried again: the player is there to decide.
    private retry(why: string): void {
        const now = performance.now();
        if (this.givesUpAt === undefined || now >= this.givesUpAt) return this.close(why);
        this.givesUpAt = Math.min(this.givesUpAt, now + resumeWindowMs);
        this.dropSocket();
        this.deadline = now + retryMs * (0.5 + Math.random());
        this.observer.onReconnecting(why);
    }

    private close(why: string, reason?: wire.CloseReason): void {
        this.stop();
        this.observer.onClosed(why, reason);
    }

    private dropSocket(): void {
        if (this.socket) this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
        this.socket?.close();
        this.socket = this.epoch = undefined;
    }
}
