// The dialog that hands out a room's link.

import { generate } from "lean-qr";
import { fetchInvitation, sharedPage } from "../lobby/listing";
import type { Connection } from "../net/connection";
import { loopback } from "../net/redirect";
import { byId, setHidden, setText } from "../view/dom";
import { textOf } from "../wire";
import { invitation } from "./visit";

const black = [0, 0, 0, 255] as const;
const white = [255, 255, 255, 255] as const;

// Plain HTTP has no navigator.clipboard.
async function copy(field: HTMLInputElement): Promise<void> {
    field.select();
    const written = isSecureContext && (await navigator.clipboard.writeText(field.value).then(() => true, () => false));
    setText(byId("copied"), written || document.execCommand("copy") ? "The link is copied." : "Copy the link from the field.");
}

export async function openSharing({ page, join, room }: Connection): Promise<void> {
    const answer = await fetchInvitation(page, room.name);
    if (byId("play").hidden) return;
    const link = new URL(invitation(join), sharedPage(page, answer));
    const field = byId<HTMLInputElement>("link-field");
    field.value = link.href;
    generate(link.href).toCanvas(byId<HTMLCanvasElement>("qr"), { on: black, off: white });

    const notes = [];
    if (answer?.room?.locked ?? textOf(join.password)) notes.push("Tell them the password too: it is not in the link.");
    if (textOf(join.token)) notes.push("Each of them needs a token of their own.");
    if (loopback.test(link.hostname)) notes.push("This link works on this machine only.");
    setText(byId("sharing-note"), notes.join(" "));
    setText(byId("sharing-title"), `Invite friends to ${room.name}`);
    setHidden("share-button", !("share" in navigator));
    // It rejects if the player thinks better of it.
    byId("share-button").onclick = () => void navigator.share({ title: `Join ${room.name}`, url: link.href }).catch(() => undefined);
    byId("copy-button").onclick = () => void copy(field);
    const dialog = byId<HTMLDialogElement>("sharing");
    if (!dialog.open) dialog.showModal();
    await copy(field);
    byId("copy-button").focus();
}
