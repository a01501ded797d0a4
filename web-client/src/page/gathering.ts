// The card of a room that waits for its players, and the countdown that follows.

import type { Listing } from "../lobby/listing";
import type { Connection } from "../net/connection";
import type { RoomState } from "../net/room_state";
import { byId, setHidden, setText } from "../view/dom";
import { PartyAction, type StageT, textOf } from "../wire";
import { LevelPicker, showMembers } from "./party";

const maxAwaited = 3;

function whatIsAwaited({ roster, self, slot }: RoomState): string {
    const here = [...roster.values()].filter((member) => member.connected && !member.bot);
    if (here.length < 2) return self?.host ? "Invite your friends, or start alone." : "Waiting for more players.";
    const awaited = here.filter((member) => !member.ready).map((member) => (member.slot === slot ? "you" : textOf(member.name)));
    if (awaited.length === 0) return "Everyone is ready.";
    const names = awaited.length > maxAwaited ? `${awaited.length} players` : new Intl.ListFormat("en").format(awaited);
    return `It starts when all are ready. Waiting for ${names}.`;
}

export class Gathering {
    private readonly picker: LevelPicker;

    constructor(private readonly connection: Connection) {
        this.picker = new LevelPicker(byId("gathering-level-field"), connection);
        byId("ready-button").onclick = () => connection.ask(connection.room.self?.ready ? PartyAction.not_ready : PartyAction.ready);
        byId("start-button").onclick = () => connection.ask(PartyAction.start);
    }

    update(stage: StageT | undefined, listing: Listing | undefined): void {
        const { room } = this.connection;
        const { gathering, self, startsIn } = room;
        setText(byId("countdown"), !gathering && startsIn > 0 ? String(Math.ceil(startsIn)) : "");
        const opens = gathering && byId("gathering").hidden;
        setHidden("gathering", !gathering);
        if (!gathering) return;

        setText(byId("gathering-title"), room.name);
        setText(byId("gathering-level"), textOf(stage?.title) || room.level);
        setText(byId("gathering-about"), textOf(stage?.description));
        setText(byId("awaited"), whatIsAwaited(room));
        setText(byId("ready-button"), self?.ready ? "Not ready" : "I'm ready");
        byId("ready-button").classList.toggle("primary", !self?.ready);
        setHidden("ready-button", room.spectating);
        setHidden("gathering-seat", !room.spectating);
        setHidden("gathering-level", self?.host === true);
        for (const id of ["start-button", "gathering-picker"]) setHidden(id, !self?.host);
        showMembers(byId("gathered"), this.connection);
        this.picker.update(listing);
        if (opens) byId(room.spectating ? "gathering-seat" : "ready-button").focus();
    }
}
