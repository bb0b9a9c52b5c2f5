// Files that the page hands back.

export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Text is always quoted, and gets an apostrophe where a spreadsheet would run it as a formula. */
function cell(value) {
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  const text = [value].flat().join("; ").replace(/\p{Cc}/gu, " ");
  return `"${/^\s*[=+\-@]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** Every row of an answer. The model and the cautions are columns too, so that they stay with any row. */
export function asCsv({ rows, entry, meaning, cautions, notice }) {
  const shared = { model: entry, notice: [notice, meaning, ...cautions].join(" ") };
  const lines = [Object.keys({ ...rows[0], ...shared }), ...rows.map((row) => Object.values({ ...row, ...shared }))];
  // Without the byte-order mark, Excel does not read it as UTF-8.
  return new Blob(["\ufeff", ...lines.map((line) => `${line.map(cell).join(",")}\r\n`)], { type: "text/csv" });
}
