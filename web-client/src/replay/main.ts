// replay.html: opens the replay that its link names.

import { fetchInvitation, sharedPage } from "../lobby/listing";
import { byId, setText } from "../view/dom";
import { readLink } from "./link";
import { chooseProjector } from "./projector";
import { Reel } from "./reel";
import { Screen } from "./screen";
import { Shelf } from "./shelf";
import { Timeline } from "./timeline";
import { Viewer } from "./viewer";

function showFailure(error: unknown): void {
    setText(byId("waiting"), "");
    setText(byId("trouble"), error instanceof Error ? error.message : String(error));
    for (const id of ["transport", "aside"]) byId<HTMLFieldSetElement>(id).disabled = true;
}

async function main(): Promise<void> {
    addEventListener("hashchange", () => location.reload());
    const page = new URL(".", location.href);
    const link = readLink(location.hash);
    if (link.id === "") throw new Error("This link names no replay. A round's results have the link to its own.");

    const shelf = new Shelf(page, link.id);
    const index = await shelf.index();
    const title = index.round > 0 ? `Round ${index.round} in ${index.room}` : index.room;
    setText(byId("title"), title);
    document.title = `${title} · Replay · Tickline`;

    const timeline = new Timeline(index.stretches);
    const projector = await chooseProjector(page, shelf, index, timeline, timeline.tickAt(timeline.placeOf(link.tick ?? 0)));
    const reel = new Reel(projector, timeline, { player: link.player, reveal: link.reveal });
    new Viewer(link, sharedPage(page, await fetchInvitation(page, "")), index, timeline, reel, new Screen(page), showFailure);
}

main().catch(showFailure);
