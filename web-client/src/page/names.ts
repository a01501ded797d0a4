// The server's limits on names, so that a field can say so before a join is refused.

export const maxCharacters = { name: 32, room: 64 } as const;

// Empty if the name fits. Characters count as a reader sees them, which a field's maxlength does not.
export function faultInName(kind: keyof typeof maxCharacters, text: string): string {
    if (text.length <= maxCharacters[kind]) return "";
    const count = [...new Intl.Segmenter().segment(text.trim().replace(/\s+/g, " "))].length;
    return count > maxCharacters[kind] ? `That is ${count} characters; the limit is ${maxCharacters[kind]}.` : "";
}
