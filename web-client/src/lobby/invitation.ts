// What a link to a room opens on: the room, who is there, and one button.

import { faultInName, intentToEnter } from "../page/names";
import { recall, roomOfToken, tokenIn } from "../page/visit";
import { byId, element, setHidden, setText, show } from "../view/dom";
import { CloseReason, Intent, type JoinT, Role, textOf } from "../wire";
import { blame, field, hasPassed, joinAs, onSubmit, openScreen, type Screen, watchField } from "./form";
import { aboutLevel, fetchInvitation, fetchListing, type Invitation, type Listing, poll } from "./listing";
import { levelPicture } from "./picture";
import { headcount } from "./room_cards";

const maxNames = 12;

function company(name: string, listing: Listing, room: Invitation["room"]): string {
    if (listing.needs_token) return "This server is by invitation: it takes a token.";
    if (room?.locked) return "This room is private. Ask its host for the password.";
    if (room) return room.players + room.spectators > 0 ? headcount(room) : "Nobody is here yet.";
    if (intentToEnter(name) === Intent.either) return "Nobody is here yet.";
    return faultInName("room", name) ? "No room has so long a name." : "This room has closed, or is not open yet.";
}

function showRoom({ page, wish }: Screen, listing: Listing, room: Invitation["room"], closed: boolean): void {
    const level = room?.level ?? (closed || listing.needs_token ? "" : textOf(wish.level) || listing.levels[0]!);
    show(byId("invitation-level"), [level, aboutLevel(listing, level)], () => {
        const { game, title, description } = aboutLevel(listing, level);
        const words = element("span", "words", element("small", "game", game), element("strong", "", title), element("span", "", description));
        return level ? [levelPicture(page, level), words] : [];
    });
    setText(byId("company"), company(textOf(wish.room), listing, room));
    show(byId("guests"), room?.locked === false ? room.names : [], (names) => [
        ...names.slice(0, maxNames).map((name) => element("li", "", name)),
        ...(names.length > maxNames ? [element("li", "", `and ${names.length - maxNames} more`)] : []),
    ]);
    setHidden("guest-name", listing.needs_token || closed);
    if (!listing.needs_token) setHidden("guest-password", !room?.locked); // Otherwise only a refusal tells.
    setHidden("guest-token", !listing.needs_token);
    setHidden("join-button", closed);
    setHidden("watch-button", !room);
    setHidden("reopen-button", !closed || !listing.makes_rooms);
}

export function showInvitation(screen: Screen): Promise<JoinT> {
    const { page, wish, problem } = screen;
    const name = textOf(wish.room);
    return openScreen("invitation", screen.signal, (choose, signal) => {
        document.title = `Join ${name} · Tickline`;
        setText(byId("invitation-title"), `Join ${name}`);
        field("guest-name").value = textOf(wish.name) || recall("localStorage", "name");
        field("guest-password").value = textOf(wish.password);
        field("guest-token").value = textOf(wish.token);
        watchField("guest-name", "name");
        watchField("guest-password");
        watchField("guest-token");

        const blamed = ["name", "password", "token"].includes(problem?.field ?? "") ? `guest-${problem?.field}` : "";
        const isObvious = problem?.reason === CloseReason.no_such_room;
        setText(byId("invitation-problem"), blamed || isObvious ? "" : (problem?.text ?? ""));
        for (const id of ["guest-password", "guest-token"]) setHidden(id, id !== blamed);
        setHidden("guest-name", false);
        if (blamed) blame(blamed, problem!.text);
        else byId("invitation-title").focus();

        let isOpen = false;
        const enter = (role: Role): void => {
            const token = tokenIn(field("guest-token").value);
            // One that the room does not ask for would be refused, and could not be taken out of a hidden field.
            const password = isOpen && byId("guest-password").hidden ? "" : field("guest-password").value;
            const wishes = { level: isOpen ? "" : wish.level, data: wish.data, intent: token ? Intent.either : intentToEnter(name) };
            choose(joinAs("guest-name", { ...wishes, room: roomOfToken(token) || name, role, password, token }));
        };
        onSubmit("join-form", () => byId("join-button").hidden || enter(Role.player));
        byId("watch-button").onclick = () => enter(Role.spectator);
        byId("lobby-button").onclick = () => screen.go("");
        byId("reopen-button").onclick = () => {
            const fields = { new: "", room: name, level: textOf(wish.level), password: textOf(wish.password), name: textOf(wish.name) };
            screen.go(`#${new URLSearchParams(Object.entries(fields).filter(([key, value]) => key === "new" || value))}`);
        };

        let before: Invitation["room"] | undefined;
        poll(() => Promise.all([fetchListing(page), fetchInvitation(page, name)]), ([listing, answer]) => {
            if (!listing || !answer) return setText(byId("company"), "The server does not answer.");
            const { room } = answer;
            isOpen = room !== null;
            showRoom(screen, listing, room, !isOpen && !listing.needs_token && intentToEnter(name) === Intent.existing);
            if (hasPassed(problem, before, room)) setText(byId("invitation-problem"), "");
            before = room;
        }, signal);
    });
}
