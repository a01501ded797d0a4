export const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/;

// The page of the server that a redirect names, if it has one. `current` is the page of its sender.
export function pageAfterMove(webUrl: string, udpAddress: string, current: URL): URL | undefined {
    const socket = webUrl.replace("://:", () => `://${udpAddress.replace(/:\d+$/, "")}:`);
    if (!/^wss?:\/\//.test(socket)) return undefined;
    try {
        const page = new URL(".", socket.replace(/^ws/, "http"));
        // To the sender, loopback is its own machine, which this browser knows by another name.
        if (loopback.test(page.hostname)) page.hostname = current.hostname;
        return page;
    } catch {
        return undefined;
    }
}
