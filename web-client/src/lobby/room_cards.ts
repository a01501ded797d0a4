// The list of public rooms. A card is changed in place, so nothing moves under a finger or the focus.

import { button, element, setText, show } from "../view/dom";
import { Role } from "../wire";
import { aboutLevel, type Listing, type Room } from "./listing";
import { levelPicture } from "./picture";

const closedMs = 30_000; // For which a closed room's card holds its place.
const unlimited = 256;

export function headcount({ players, max_players, spectators, gathering }: Room): string {
    const watching = spectators > 0 ? ` · ${spectators} watching` : "";
    return `${players}${max_players < unlimited ? ` of ${max_players}` : ""} ${gathering ? "waiting to start" : "playing"}${watching}`;
}

class Card {
    readonly item: HTMLElement;
    closedAt: number | undefined;
    private readonly picture = element("div", "thumb");
    private readonly facts = element("small", "");
    private readonly watch: HTMLElement;
    private readonly play: HTMLElement;

    constructor(name: string, enter: (role: Role) => void) {
        // Not `disabled`, which would drop the focus.
        const entry = (label: string, spoken: string, role: Role): HTMLElement => {
            const made = button(label, spoken, () => made.getAttribute("aria-disabled") !== "true" && enter(role));
            return made;
        };
        this.watch = entry("Watch", `Watch ${name}`, Role.spectator);
        this.play = entry("Play", `Play in ${name}`, Role.player);
        this.play.className = "primary";
        const about = element("div", "about", element("strong", "", name), this.facts);
        this.item = element("li", "room", this.picture, about, this.watch, this.play);
    }

    update(page: URL, listing: Listing, room: Room | undefined): void {
        this.closedAt = room ? undefined : (this.closedAt ?? performance.now());
        this.item.classList.toggle("closed", !room);
        this.watch.setAttribute("aria-disabled", String(!room));
        this.play.setAttribute("aria-disabled", String(!room || room.players >= room.max_players));
        setText(this.facts, room ? `${aboutLevel(listing, room.level).title} · ${headcount(room)}` : "This room has closed.");
        if (room) show(this.picture, room.level, (level) => [levelPicture(page, level)]);
    }
}

export class RoomCards {
    private readonly cards = new Map<string, Card>();

    constructor(
        private readonly page: URL,
        private readonly list: HTMLElement,
        private readonly enter: (room: string, role: Role) => void,
    ) {
        list.replaceChildren();
    }

    get empty(): boolean {
        return this.cards.size === 0;
    }

    update(listing: Listing): void {
        const open = new Map(listing.rooms.map((room) => [room.name, room]));
        for (const name of open.keys()) {
            if (this.cards.has(name)) continue;
            const card = new Card(name, (role) => this.enter(name, role));
            this.cards.set(name, card);
            this.list.append(card.item);
        }
        const inUse = this.list.matches(":hover, :focus-within");
        for (const [name, card] of this.cards) {
            card.update(this.page, listing, open.get(name));
            if (inUse || performance.now() - (card.closedAt ?? Infinity) < closedMs) continue;
            card.item.remove();
            this.cards.delete(name);
        }
    }
}
