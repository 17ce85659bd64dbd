/** A masked line of a file that the patch omits: "#", the line number, the sign and the text. */
const maskedChangePattern = /^# +\d+ ([+-]) /;

/**
 * Renders the core's diff: comments, then a unified diff. A comment that masked changes follow starts with their file's name.
 * Any other comment is about applying the patch with a tool, and is not rendered.
 */
export function Diff({ diff, fileNames }: { diff: string; fileNames: string[] }) {
  const lines = diff.trimEnd().split(/\r?\n/);
  const isFileHeader = (index: number) => ['--- ', '+++ ', '@@'].every((prefix, offset) => lines[index + offset]?.startsWith(prefix));
  const renderLine = (source: string, index: number) => {
    const line = source.replace(maskedChangePattern, '$1');
    if (isFileHeader(index) || isFileHeader(index - 2)) return null;
    if (isFileHeader(index - 1)) return <span key={index} class="diff-file">{line.replace(/^\+\+\+ (b\/)?/, '')}</span>;
    if (line.startsWith('#')) {
      if (!maskedChangePattern.test(lines[index + 1] ?? '')) return null;
      return <span key={index} class="diff-file">{fileNames.find((name) => line.startsWith(`# ${name} `)) ?? line}</span>;
    }
    if (line.startsWith('@@')) return <span key={index} class="diff-gap" />;
    if (line.startsWith('+')) return <ins key={index}>{line}</ins>;
    if (line.startsWith('-')) return <del key={index}>{line}</del>;
    return <span key={index}>{line}</span>;
  };
  return <pre class="diff">{lines.map(renderLine)}</pre>;
}
