// All that a player can open or press in a room besides the game's own controls, and the keys for it.

import { fetchListing, type Listing } from "../lobby/listing";
import type { Connection } from "../net/connection";
import { byId, setHidden } from "../view/dom";
import type { StageT } from "../wire";
import { Chat } from "./chat";
import { Gathering } from "./gathering";
import { Menu } from "./menu";
import { type Menus, PadMenus } from "./pad_menus";
import { openSharing } from "./sharing";

export interface PanelActions {
    leave(): void;
    takeSeat(): void;
    watchNext(step: number): void;
    onSpareKey(code: string): void; // One that is pressed in play, and means nothing here.
}

function openDialogs(): HTMLDialogElement[] {
    return [...document.querySelectorAll<HTMLDialogElement>("dialog[open]")];
}

export class Panels implements Menus {
    private readonly chat: Chat;
    private readonly menu: Menu;
    private readonly gathering: Gathering;
    private readonly pad = new PadMenus(this);
    private listing: Listing | undefined; // For the titles of levels.

    constructor(
        private readonly connection: Connection,
        private readonly actions: PanelActions,
        signal: AbortSignal,
    ) {
        this.chat = new Chat(connection, signal);
        this.menu = new Menu(connection, this.chat);
        this.gathering = new Gathering(connection);
        void fetchListing(connection.page).then((listing) => (this.listing = listing));

        byId("play").addEventListener("click", (event) => this.onClick(event), { signal });
        // A button that kept the focus after a click would take the game's next Enter or Space.
        for (const id of ["bar", "watching", "view", "tray"]) {
            byId(id).addEventListener("mousedown", (event) => event.target instanceof HTMLButtonElement && event.preventDefault(), { signal });
        }
        addEventListener("keydown", (event) => this.onKey(event), { signal });
        signal.addEventListener("abort", () => openDialogs().forEach((dialog) => dialog.close()));
    }

    // Later dialogs in the page open over earlier ones.
    topmost(): HTMLElement | undefined {
        if (this.chat.isOpen) return byId("talk");
        return openDialogs().at(-1) ?? (this.connection.room.gathering ? byId("gathering") : undefined);
    }

    closeTopmost(): void {
        if (this.chat.isOpen) return this.chat.close();
        openDialogs().at(-1)?.close();
    }

    openMenu(): void {
        this.menu.open();
        this.menu.update(this.listing);
    }

    openChat(): void {
        this.chat.open(false);
    }

    watchNext(step: number): void {
        this.actions.watchNext(step);
    }

    update(stage: StageT | undefined): void {
        const { room } = this.connection;
        this.pad.update();
        this.chat.update();
        this.menu.update(this.listing);
        this.gathering.update(stage, this.listing);
        setHidden("watching", !room.spectating || room.gathering);
        byId("play").classList.toggle("spectating", room.spectating);
        byId("play").classList.toggle("carded", room.gathering || !byId("results").hidden);
    }

    private onClick({ target, detail }: MouseEvent): void {
        if (target instanceof HTMLDialogElement) return target.close(); // Its backdrop.
        if (target instanceof HTMLElement) this.act(target.dataset["action"], detail === 0);
    }

    private act(action: string | undefined, byKeyboard: boolean): void {
        switch (action) {
            case "menu":
                return this.openMenu();
            case "close":
                return this.closeTopmost();
            case "help":
                return byId<HTMLDialogElement>("help").showModal();
            case "invite":
                return void openSharing(this.connection);
            case "chat":
                return this.chat.isOpen ? this.chat.close() : this.chat.open(byKeyboard || !byId("play").classList.contains("touch"));
            case "seat":
                this.closeTopmost();
                return this.actions.takeSeat();
            case "previous":
                return this.watchNext(-1);
            case "next":
                return this.watchNext(1);
            case "leave":
                return this.actions.leave();
        }
    }

    private onKey(event: KeyboardEvent): void {
        const { code, repeat, target } = event;
        if (repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
        const covered = this.chat.isOpen || openDialogs().length > 0;
        const onControl = target instanceof HTMLElement && target.matches("button, a, select, input");
        if (code === "Escape") {
            if (covered) this.closeTopmost();
            else this.openMenu();
        } else if (covered) {
            return;
        } else if (code === "KeyT" || (event.key === "Enter" && !onControl)) {
            this.chat.open(true);
        } else if (code === "F1") {
            this.act("help", true);
        } else if (code === "F3" || code === "KeyM") {
            byId(code === "F3" ? "net" : "sound").click();
        } else {
            return this.actions.onSpareKey(code);
        }
        event.preventDefault();
    }
}
