import { posix } from "node:path";

/** Where a file of the course goes among the built pages. A lab's files share its page. */
export function pageFor(source: string): string {
  return source
    .replace(/^(labs\/[^/]+)(\/.*)?$/, "$1")
    .replace(/^slides\//, "")
    .replace(/(\.md|\.ipynb|\.html)?$/, ".html");
}

/** Points the links of `source` at the built pages. A link to a file that has no page becomes plain text. */
export function relink(html: string, source: string, pages: ReadonlySet<string>): string {
  return html.replace(/<a href="([^"]*)"([^>]*)>([^]*?)<\/a>/g, (link, href: string, rest, text) => {
    if (/^[a-z]+:/i.test(href)) return link;
    const [path, fragment] = href.split("#");
    // Jupyter keeps a heading's capitals in its id.
    const place = fragment ? `#${fragment.toLowerCase()}` : "";
    if (!path) return `<a href="${place}"${rest}>${text}</a>`;
    const page = pageFor(posix.join(posix.dirname(source), path));
    if (![...pages].some((built) => encodeURI(built) === page)) return text;
    return `<a href="${posix.relative(posix.dirname(pageFor(source)), page)}${place}"${rest}>${text}</a>`;
  });
}
