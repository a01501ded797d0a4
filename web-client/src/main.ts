// From a link or the lobby into a room and back, for as long as the page is open.

import { fetchIndex, fetchModule } from "./core/modules";
import { showInvitation } from "./lobby/invitation";
import { fillLobby, showLobby } from "./lobby/lobby";
import { noteRelease, type Problem } from "./net/connection";
import { type Ending, Match } from "./page/match";
import { intentToEnter } from "./page/names";
import { recentSeat, ticketFor } from "./page/seats";
import { invitation, joinsAtOnce, readJoin, recall } from "./page/visit";
import { CloseReason, Intent, type JoinT, textOf } from "./wire";

const page = new URL(".", location.href);
const overLobby = "over the lobby"; // The state of a history entry from which Back leads there.
let visit = new AbortController();

// While the player chooses a room. If it fails, the match tries again.
async function prefetch(): Promise<void> {
    const index = await fetchIndex(page);
    noteRelease(index);
    await fetchModule(page, index.game ?? index.core);
}

function setAddress(fragment: string): void {
    if (history.state !== overLobby) {
        history.replaceState(null, "", location.pathname);
        history.pushState(overLobby, "");
    }
    history.replaceState(overLobby, "", location.pathname + fragment);
}

function go(fragment: string): void {
    setAddress(fragment);
    follow(fragment);
}

// Ends whatever the page was showing.
function follow(link: string): void {
    visit.abort();
    visit = new AbortController();
    void run(link, visit.signal);
}

// What a link joins without a question, if anything.
function joinFrom(link: string): JoinT | undefined {
    const join = readJoin(link);
    if (joinsAtOnce(link)) return Object.assign(join, { name: textOf(join.name) || recall("localStorage", "name") });
    const seat = textOf(join.name) === "" ? recentSeat(textOf(join.room)) : undefined;
    return seat && Object.assign(join, seat, { intent: intentToEnter(textOf(join.room)) });
}

// A promise of a screen never settles once `signal` has taken that screen away.
async function run(link: string, signal: AbortSignal): Promise<void> {
    let wish = readJoin(link);
    let invited = textOf(wish.room) !== "" && !new URLSearchParams(link.slice(1)).has("new");
    let problem: Problem | undefined;
    fillLobby(wish, invited);
    for (let join = joinFrom(link); ; ) {
        const screen = { page, wish, problem, signal, go };
        wish = join ?? (await (invited ? showInvitation(screen) : showLobby(screen)));
        if (wish.ticket.length === 0 && wish.intent !== Intent.create) wish.ticket = ticketFor(wish);
        setAddress(invitation(wish));
        const ending = await new Promise<Ending>((resolve) => new Match(page, wish, signal, resolve));
        join = ending.next;
        if (join) continue;
        // A server that has handed its rooms over is most likely gone by now.
        if (!ending.problem) return ending.page.href === page.href ? history.back() : location.assign(ending.page);

        problem = ending.problem;
        wish.ticket = [];
        if (problem.reason === CloseReason.cannot_resume) problem.text += " Join again to start afresh.";
        if (ending.wasIn) invited = problem.reason === CloseReason.cannot_resume || problem.reason === CloseReason.replaced;
        if (!invited) setAddress("");
    }
}

prefetch().catch(() => undefined);
addEventListener("hashchange", () => follow(location.hash));
// A reload resumes the match that this tab was in, unless a link asks for something else.
const interrupted = recall("sessionStorage", "join");
follow(interrupted !== "" && location.hash === invitation(readJoin(interrupted)) ? interrupted : location.hash);
