import { htmlDocument } from "./html-document";
import { readSource } from "./sources";

const slug = (text: string): string =>
  text
    .replace(/<[^>]*>|&\w+;/g, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, "")
    .replace(/\s/g, "-");

/** Gives headings the ids that GitHub would. */
const withHeadingIds = (html: string): string =>
  html.replace(/<(h[1-6])>(.*?)<\/\1>/g, (_, tag, text) => `<${tag} id="${slug(text)}">${text}</${tag}>`);

/** A page of text, such as a notebook or the guide, with a way back to the index at `home`. */
export function readingPage(title: string, html: string, home?: string): string {
  return htmlDocument({
    title,
    css: readSource("slides/styles/page.css") + readSource("slides/styles/code.css"),
    body: `${home ? `<nav><a href="${home}">← cachelab</a></nav>` : ""}<main>${withHeadingIds(html)}</main>`,
  });
}
