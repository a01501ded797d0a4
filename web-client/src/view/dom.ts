// Text reaches the page only as text nodes, so a name can never become markup.

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
    return document.getElementById(id) as Type;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    className: string,
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
}

export function setText(target: HTMLElement, text: string): void {
    if (target.textContent !== text) target.textContent = text;
}

const shownModels = new WeakMap<HTMLElement, string>();

// Rebuilds `target` only when `model` differs from what it shows.
export function show<Model>(target: HTMLElement, model: Model, build: (model: Model) => Node[]): void {
    const key = JSON.stringify(model);
    if (shownModels.get(target) === key) return;
    shownModels.set(target, key);
    target.replaceChildren(...build(model));
}
