// Keeps a WebSocket open to a server, as a way for datagrams. What is sent while there is none is
// lost, as on any network, and the client sends it again.

import { fetchIndex, type ModuleIndex } from "../core/modules";

const subprotocol = "tickline.channel";
const openTimeoutMs = 10_000;
const silenceTimeoutMs = 3000;
const retryMs = 400;
const refusedRetryMs = 2000;

export interface SocketObserver {
    onAnswer(index: ModuleIndex): void; // The server is up, and a socket is about to be opened.
    onRefused(): void; // And yet the socket did not open.
    onDatagram(datagram: Uint8Array): void;
}

export class Socket {
    problem = ""; // Why there is no socket, once a try has failed.
    private socket: WebSocket | undefined;
    private attempt = 0; // Tells the answer to an abandoned fetch from that to the latest.
    private deadline = 0; // For the socket to speak, or without one, for the next try.

    // `page` is the address of the server's page.
    constructor(
        readonly page: URL,
        private readonly observer: SocketObserver,
    ) {}

    send(datagram: Uint8Array): void {
        if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(datagram);
    }

    update(now: number): void {
        if (now < this.deadline) return;
        if (this.socket) return this.retry("The server does not answer.", 0);
        void this.open();
    }

    // Cuts the wait for the next try short.
    hurry(): void {
        if (!this.socket && this.deadline !== Infinity) void this.open();
    }

    reopen(): void {
        this.close();
        void this.open();
    }

    close(): void {
        ++this.attempt;
        this.deadline = Infinity;
        if (this.socket) this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
        this.socket?.close();
        this.socket = undefined;
    }

    private retry(problem: string, afterMs: number): void {
        this.close();
        this.problem = problem;
        this.deadline = performance.now() + afterMs * (0.5 + Math.random());
    }

    // Firefox waits half as long again after each WebSocket that fails, for up to a minute. It does
    // no such thing to fetch, so that asks first.
    private async open(): Promise<void> {
        const { attempt } = this;
        this.deadline = Infinity;
        const index = await fetchIndex(this.page).catch(() => undefined);
        if (attempt !== this.attempt) return;
        if (!index) return this.retry("The server cannot be reached.", retryMs);
        this.observer.onAnswer(index);
        if (attempt !== this.attempt) return;

        const socket = (this.socket = new WebSocket(new URL("play", this.page).href.replace(/^http/, "ws"), subprotocol));
        this.deadline = performance.now() + openTimeoutMs;
        socket.binaryType = "arraybuffer";
        socket.onclose = () => {
            this.retry("The server takes no WebSocket from this page.", refusedRetryMs);
            this.observer.onRefused();
        };
        socket.onopen = () => {
            this.problem = "";
            socket.onclose = () => this.retry("", retryMs);
        };
        socket.onmessage = (event: MessageEvent<ArrayBuffer>) => {
            this.deadline = performance.now() + silenceTimeoutMs;
            this.observer.onDatagram(new Uint8Array(event.data));
        };
    }
}
