/** The pieces of Markdown that the reference is made of. */
export const code = (text) => `\`${text}\``;
export const fenced = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;

export function table(head, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length > 0 && [head, head.map(() => "---"), ...rows].map(line).join("\n");
}
