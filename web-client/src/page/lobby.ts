// The list of public rooms, and the form for any other.

import { byId, element, setText, show } from "../view/dom";
import { JoinT, Role, textOf } from "../wire";
import { faultInName } from "./names";
import { recall, remember } from "./visit";

const refreshMs = 2000;

interface Room {
    name: string;
    level: string;
    players: number;
    max_players: number;
    spectators: number;
}

interface Listing {
    rooms: Room[];
    levels: string[];
    needs_token: boolean;
    makes_rooms: boolean;
}

function field(name: string): HTMLInputElement {
    return byId<HTMLInputElement>(`${name}-field`);
}

function fits(name: "name" | "room"): boolean {
    field(name).setCustomValidity(faultInName(name, field(name).value));
    field(name).oninput = () => field(name).setCustomValidity("");
    return field(name).reportValidity();
}

function roomCard(room: Room, choose: (join: Partial<JoinT>) => void): HTMLElement {
    const button = (label: string, role: Role): HTMLButtonElement => {
        const made = element("button", role === Role.player ? "primary" : "", label);
        made.onclick = () => choose({ room: room.name, role });
        made.disabled = role === Role.player && room.players >= room.max_players;
        return made;
    };
    const watching = room.spectators > 0 ? ` · ${room.spectators} watching` : "";
    const facts = element("small", "", `${room.level} · ${room.players} of ${room.max_players} playing${watching}`);
    const about = element("div", "about", element("strong", "", room.name), facts);
    return element("li", "room", about, button("Watch", Role.spectator), button("Play", Role.player));
}

function showListing(listing: Listing, choose: (join: Partial<JoinT>) => void): void {
    const vacant = listing.needs_token
        ? "This server is by invitation. Open your link, or paste your token below."
        : `No public room is open.${listing.makes_rooms ? " Start one below." : ""}`;
    show(byId("rooms"), { rooms: listing.rooms, vacant }, ({ rooms }) =>
        rooms.length > 0 ? rooms.map((room) => roomCard(room, choose)) : [element("li", "vacant", vacant)],
    );
    const chosen = field("level").value || field("level").dataset["wanted"];
    show(field("level"), listing.levels, (levels) => levels.map((it) => new Option(it, it, false, it === chosen)));
    field("level").parentElement!.hidden = !listing.makes_rooms;
    field("token").parentElement!.hidden = !listing.needs_token;
}

// Shows the lobby, with `wish` in its form and `problem` above it, until the player has chosen.
export function chooseRoom(page: URL, wish: JoinT, problem: string): Promise<JoinT> {
    field("name").value = textOf(wish.name) || recall("localStorage", "name");
    for (const name of ["room", "password", "token"] as const) field(name).value = textOf(wish[name]);
    field("level").dataset["wanted"] = textOf(wish.level);
    field("room").setCustomValidity("");
    setText(byId("problem"), problem);
    byId("lobby").hidden = false;

    return new Promise((resolve) => {
        const choose = (chosen: Partial<JoinT>): void => {
            if (!fits("name")) return;
            clearInterval(timer);
            byId("lobby").hidden = true;
            show(byId("rooms"), null, () => []);
            const name = field("name").value.trim();
            remember("localStorage", "name", name);
            resolve(Object.assign(new JoinT(), { name, ...chosen }));
        };
        const refresh = async (): Promise<void> => {
            try {
                const listing = (await (await fetch(new URL("rooms", page))).json()) as Listing;
                if (!byId("lobby").hidden) showListing(listing, choose);
            } catch {
                show(byId("rooms"), "silent", () => [element("li", "vacant", "The server does not answer.")]);
            }
        };
        const timer = setInterval(() => document.hidden || void refresh(), refreshMs);
        void refresh();
        byId("other-room").onsubmit = (event) => {
            event.preventDefault();
            if (!fits("room")) return;
            choose({
                room: field("room").value.trim(),
                level: field("level").value,
                password: field("password").value,
                token: field("token").value.trim(),
                role: event.submitter?.id === "watch-button" ? Role.spectator : Role.player,
            });
        };
    });
}
