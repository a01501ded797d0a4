// The sockets to the servers that a client tries in turn. One is selected and carries datagrams.
// The others go on opening meanwhile, since that can take longer than a turn.

import { Socket, type SocketObserver } from "./socket";

const maxSockets = 5;

export class Switchboard {
    private readonly sockets = new Map<string, Socket>(); // By page. The least recently selected first.
    private selected: Socket;
    private muted = false;

    constructor(
        page: URL,
        private readonly observer: SocketObserver,
    ) {
        this.selected = this.add(page);
    }

    get page(): URL {
        return this.selected.page;
    }

    get problem(): string {
        return this.selected.problem;
    }

    select(page: URL): void {
        const known = this.sockets.get(page.href);
        this.sockets.delete(page.href);
        this.selected = known ?? this.add(page);
        this.sockets.set(page.href, this.selected);
        this.muted = false;
        this.selected.hurry();
        const [oldest] = this.sockets.values();
        if (oldest && this.sockets.size > maxSockets) this.remove(oldest);
    }

    // For the turn of a server that a browser cannot reach.
    selectNone(): void {
        this.muted = true;
    }

    send(datagram: Uint8Array): void {
        if (!this.muted) this.selected.send(datagram);
    }

    update(now: number): void {
        this.selected.update(now);
    }

    reopen(): void {
        this.muted = false;
        this.selected.reopen();
    }

    closeOthers(): void {
        for (const socket of this.sockets.values()) if (socket !== this.selected) this.remove(socket);
    }

    close(): void {
        for (const socket of this.sockets.values()) socket.close();
    }

    private add(page: URL): Socket {
        const heard = (): SocketObserver | undefined => (socket === this.selected ? this.observer : undefined);
        const socket: Socket = new Socket(page, {
            onAnswer: (index) => heard()?.onAnswer(index),
            onRefused: () => heard()?.onRefused(),
            onDatagram: (datagram) => heard()?.onDatagram(datagram),
        });
        this.sockets.set(page.href, socket);
        return socket;
    }

    private remove(socket: Socket): void {
        socket.close();
        this.sockets.delete(socket.page.href);
    }
}
