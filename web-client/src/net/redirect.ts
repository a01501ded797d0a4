const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/;

// The page of the server that a redirect names, if it has one. `current` is the page of its sender.
export function pageAfterMove(webUrl: string, udpAddress: string, current: URL): URL | undefined {
    // To the sender, loopback is its own machine, which this browser knows by another name.
    const udpHost = udpAddress.replace(/:\d+$/, "");
    const host = loopback.test(udpHost) ? current.hostname : udpHost;
    const socket = webUrl.replace("://:", () => `://${host}:`);
    try {
        return /^wss?:\/\//.test(socket) ? new URL(".", socket.replace(/^ws/, "http")) : undefined;
    } catch {
        return undefined;
    }
}
