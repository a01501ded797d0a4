// The lobby: play at once, start a room for friends, or enter one that is open.

import { defaultRoom, nameKey } from "../page/names";
import { invitation, recall, roomOfToken, tokenIn } from "../page/visit";
import { byId, element, setHidden, setText, show } from "../view/dom";
import { CloseReason, Intent, JoinT, textOf } from "../wire";
import { blame, field, fits, hasPassed, joinAs, onSubmit, openScreen, type Screen, watchField } from "./form";
import { aboutLevel, fetchListing, type Listing, poll, type Room } from "./listing";
import { levelPicture } from "./picture";
import { RoomCards } from "./room_cards";

let linked = new JoinT(); // What the link has asked for that the forms have no field for.

function suggestedRoom(): string {
    const pick = (words: string): string => words.split(" ")[Math.floor(Math.random() * words.split(" ").length)]!;
    const number = 10 + Math.floor(Math.random() * 90);
    return `${pick("amber brisk cosy dusky jolly lucky mossy nimble sunny wild")}-${pick("badger comet falcon harbour lantern maple otter pebble rocket walrus")}-${number}`;
}

function chosenLevel(): string {
    return document.querySelector<HTMLInputElement>("#levels :checked")?.value ?? textOf(linked.level);
}

function levelCard(page: URL, listing: Listing, level: string, chosen: boolean): HTMLElement {
    const { game, title, description } = aboutLevel(listing, level);
    const radio = Object.assign(element("input", ""), { type: "radio", name: "level", value: level, checked: chosen });
    radio.dataset["key"] = level;
    const words = element("span", "words", element("small", "game", game), element("strong", "", title), element("span", "", description));
    return element("label", "level", radio, levelPicture(page, level), words);
}

function showListing(page: URL, listing: Listing): void {
    const { levels, about_levels, needs_token, makes_rooms } = listing;
    const chosen = levels.includes(chosenLevel()) ? chosenLevel() : levels[0];
    show(byId("levels"), { levels, about_levels }, () => levels.map((level) => levelCard(page, listing, level, level === chosen)));
    setHidden("by-token", !needs_token);
    setHidden("open-rooms", needs_token);
    setHidden("play-now", needs_token);
    setHidden("new-room", needs_token || !makes_rooms);
    setHidden("play-button", !makes_rooms && !listing.rooms.some((room) => room.name === defaultRoom));
}

function newRoom(): JoinT | undefined {
    const room = field("room").value.trim() || field("room").placeholder;
    if (nameKey(room) === defaultRoom) return void blame("room", `"${defaultRoom}" is everyone's room. Pick another name for yours.`);
    if (!fits("room", "room")) return undefined;
    const { settings, data } = linked;
    return joinAs("name", { room, level: chosenLevel(), password: field("password").value, settings, data, intent: Intent.create, gather: true });
}

function byToken(): JoinT | undefined {
    const token = tokenIn(field("token").value);
    if (token === "") return void blame("token", "Paste the token that you were given.");
    return Object.assign(new JoinT(), { token, room: roomOfToken(token), level: linked.level, data: linked.data });
}

function showProblem({ wish, problem }: Screen): void {
    const blamed = problem?.field ?? "";
    const fields = wish.intent === Intent.create ? ["name", "room", "password"] : textOf(wish.token) ? ["token"] : ["name"];
    const closed = problem?.reason === CloseReason.no_such_room;
    const text = closed ? `The room ${textOf(wish.room) || defaultRoom} is not open any more.` : (problem?.text ?? "");
    setText(byId("problem"), fields.includes(blamed) ? "" : text);
    if (fields.includes(blamed)) return blame(blamed, text);
    byId(problem ? "problem" : "lobby-title").focus();
}

// With what a link says. An invitation's room is not one to make.
export function fillLobby(wish: JoinT, invited: boolean): void {
    linked = invited ? new JoinT() : Object.assign(new JoinT(), wish);
    field("name").value = textOf(wish.name) || recall("localStorage", "name");
    for (const name of ["room", "password", "token"] as const) field(name).value = textOf(linked[name]);
    if (linked.level) show(byId("levels"), null, () => []);
}

export function showLobby(screen: Screen): Promise<JoinT> {
    const { page, wish, problem } = screen;
    return openScreen("lobby", screen.signal, (choose, signal) => {
        document.title = "Tickline";
        field("room").placeholder = suggestedRoom();
        field("name").value ||= recall("localStorage", "name");
        if (textOf(wish.token)) setHidden("by-token", false);
        watchField("name", "name");
        for (const name of ["room", "find"]) watchField(name, "room");
        for (const name of ["password", "token"]) watchField(name);
        showProblem(screen);
        byId("lobby").oninput = () => setText(byId("problem"), "");

        onSubmit("play-now", () => choose(joinAs("name", { data: linked.data })));
        onSubmit("new-room", () => choose(newRoom()));
        onSubmit("by-token", () => choose(byToken()));
        onSubmit("find-room", () => {
            const room = field("find").value.trim();
            if (room === "") return blame("find", "Type the room's name.");
            const join = fits("find", "room") && joinAs("name", { room });
            if (join) screen.go(invitation(join));
        });

        const cards = new RoomCards(page, byId("rooms"), (room, role) =>
            choose(joinAs("name", { room, role, data: linked.data, intent: Intent.existing })),
        );
        let refuser: Room | null | undefined;
        poll(() => fetchListing(page), (listing) => {
            if (!listing) return setText(byId("vacant"), "The server does not answer.");
            showListing(page, listing);
            cards.update(listing);
            setText(byId("vacant"), cards.empty ? "No public room is open." : "");
            const before = refuser;
            refuser = listing.rooms.find((room) => nameKey(room.name) === (nameKey(textOf(wish.room)) || defaultRoom)) ?? null;
            if (!hasPassed(problem, before, refuser)) return;
            setText(byId("problem"), "");
            watchField("room", "room");
        }, signal);
    });
}
