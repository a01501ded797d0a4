// From the lobby into a room and back, for as long as the page is open.

import { fetchIndex, fetchModule } from "./core/modules";
import { noteRelease } from "./net/connection";
import { chooseRoom } from "./page/lobby";
import { type Ending, Match } from "./page/match";
import { invitation, joinsAtOnce, readJoin, recall } from "./page/visit";
import { CloseReason } from "./wire";

// While the player chooses a room. If it fails, the match tries again.
async function prefetch(page: URL): Promise<void> {
    const index = await fetchIndex(page);
    noteRelease(index);
    await fetchModule(page, index.game ?? index.core);
}

async function main(): Promise<void> {
    const page = new URL(".", location.href);
    prefetch(page).catch(() => undefined);
    // A reload resumes the match that this tab was in, unless a link asks for something else.
    const interrupted = recall("sessionStorage", "join");
    const reloaded = interrupted !== "" && location.hash === invitation(readJoin(interrupted));
    const link = reloaded ? interrupted : location.hash;
    history.replaceState(null, "", location.pathname);
    addEventListener("hashchange", () => location.reload());

    let join = readJoin(link);
    join.name ||= recall("localStorage", "name");
    if (!joinsAtOnce(link)) join = await chooseRoom(page, join, "");
    for (;;) {
        const ending = await new Promise<Ending>((resolve) => new Match(page, join, resolve));
        history.replaceState(null, "", location.pathname);
        // A server that has handed its rooms over is most likely gone by now.
        if (ending.why === "" && ending.page.href !== page.href) return location.assign(ending.page);
        const expired = ending.reason === CloseReason.cannot_resume;
        join = await chooseRoom(page, join, expired ? `${ending.why} Join again to start afresh.` : ending.why);
    }
}

void main();
