// What Escape opens. The match goes on behind it.

import type { Listing } from "../lobby/listing";
import type { Connection } from "../net/connection";
import { button, byId, setHidden, setText, show } from "../view/dom";
import { showReplayLink } from "../view/results";
import { PartyAction, textOf, WidgetKind } from "../wire";
import type { Chat } from "./chat";
import { LevelPicker, showMembers } from "./party";

export class Menu {
    private readonly dialog = byId<HTMLDialogElement>("menu");
    private readonly picker: LevelPicker;

    constructor(
        private readonly connection: Connection,
        private readonly chat: Chat,
    ) {
        this.picker = new LevelPicker(byId("next-level-field"), connection);
        byId("restart").onclick = () => {
            connection.ask(PartyAction.start);
            this.dialog.close();
        };
        byId("chat-switch").onclick = () => connection.ask(connection.room.party?.chatOff ? PartyAction.chat_on : PartyAction.chat_off);
    }

    open(): void {
        if (!this.dialog.open) this.dialog.showModal();
    }

    update(listing: Listing | undefined): void {
        if (!this.dialog.open) return;
        const { room } = this.connection;
        setText(byId("menu-title"), room.name || "Menu");
        setHidden("host-tools", !room.self?.host);
        setHidden("menu-seat", !room.spectating);
        setText(byId("restart"), room.gathering ? "Start now" : textOf(room.party?.nextLevel) ? "Start that level now" : "Restart");
        setText(byId("chat-switch"), room.party?.chatOff ? "Turn chat on" : "Turn chat off");
        showReplayLink(byId("menu-replay"), room.replay);
        showMembers(byId("members"), this.connection, this.chat);
        this.picker.update(listing);
        this.showGameButtons();
    }

    // For a gamepad or a screen reader, which cannot get at them in the picture.
    private showGameButtons(): void {
        const usable = this.connection.room.widgets.filter((it) => it.kind === WidgetKind.button && textOf(it.command));
        show(byId("game-buttons"), usable.map((it) => [textOf(it.text), textOf(it.command)] as const), (buttons) =>
            buttons.map(([text, command]) => {
                const made = button(text, text, () => this.connection.command(command));
                made.dataset["key"] = command;
                return made;
            }),
        );
    }
}
