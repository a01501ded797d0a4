// All that a room tells the page besides the picture.

import { none } from "../scene";
import * as wire from "../wire";

const keptLines = 100;

export class RoomState {
    name = "";
    level = "";
    slot = none; // The own one.
    readonly roster = new Map<number, wire.MemberT>();
    widgets: wire.WidgetT[] = [];
    lines: wire.LineT[] = []; // Oldest first.
    party: wire.PartyStateT | undefined; // Of a room that has a host.
    results: wire.RoundOverT | undefined; // Until the next round begins.
    replay = ""; // The link of the last round that had one.
    gathering = false;
    startsIn = 0; // Seconds of the countdown.

    get self(): wire.MemberT | undefined {
        return this.roster.get(this.slot);
    }

    get spectating(): boolean {
        return this.name !== "" && this.slot === none;
    }

    onWelcome(welcome: wire.WelcomeT): void {
        this.name = wire.textOf(welcome.room);
        this.level = wire.textOf(welcome.levelName);
        this.slot = welcome.slot;
    }

    apply(change: wire.MessageBody, page: URL): void {
        // A welcome empties the list for a moment, which would make every menu flicker.
        if (change instanceof wire.RosterT && (change.members.length > 0 || this.spectating)) {
            this.roster.clear();
            for (const member of change.members) this.roster.set(member.slot, member);
        } else if (change instanceof wire.WidgetsT) {
            this.widgets = change.added;
        } else if (change instanceof wire.PartyStateT) {
            this.party = change;
        } else if (change instanceof wire.RoundOverT) {
            this.results = change;
            // This browser knows better than the server by which address it reaches the page.
            const id = wire.textOf(change.replay).split("#")[1];
            if (id) this.replay = new URL(`replay.html#${id}`, page).href;
        } else if (change instanceof wire.LineT) {
            this.lines = [...this.lines.slice(1 - keptLines), change];
        }
    }
}
