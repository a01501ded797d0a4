// The WebAssembly modules that a server offers.

const indexTimeoutMs = 5000;

export interface ModuleIndex {
    release: string; // Changes with any file that the server gives to browsers.
    core: string; // The client alone. These two are paths, with a hash in them.
    game?: string; // The client with every version of the rules that the server runs.
}

export async function fetchIndex(page: URL): Promise<ModuleIndex> {
    const signal = AbortSignal.timeout(indexTimeoutMs);
    const response = await fetch(new URL("modules.json", page), { cache: "no-store", signal });
    if (!response.ok) throw new Error(`The server answers with status ${response.status}.`);
    return (await response.json()) as ModuleIndex;
}

const compiled = new Map<string, Promise<WebAssembly.Module>>();

// Rejects with a WebAssembly.CompileError if it has arrived but is of no use.
export function fetchModule(page: URL, path: string): Promise<WebAssembly.Module> {
    let module = compiled.get(path);
    if (!module) {
        module = fetch(new URL(path, page)).then(async (response) => {
            if (!response.ok) throw new Error(`The server has no ${path}.`);
            return WebAssembly.compile(await response.arrayBuffer());
        });
        module.catch(() => compiled.delete(path));
        compiled.set(path, module);
    }
    return module;
}
