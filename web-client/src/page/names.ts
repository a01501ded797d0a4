// The server's limits on names, so that a field can say so before a join is refused.

export const maxCharacters = { name: 32, room: 64 } as const;

// Empty if the name fits. A field's maxlength would count an emoji twice.
export function faultInName(kind: keyof typeof maxCharacters, text: string): string {
    const count = [...text.trim().normalize()].length;
    return count > maxCharacters[kind] ? `That is ${count} characters; the limit is ${maxCharacters[kind]}.` : "";
}
