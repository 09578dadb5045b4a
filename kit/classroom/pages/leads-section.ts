import { listOf } from "../../services/text";
import type { LabLeads, Listing } from "../similarity/lab-leads";
import type { Lead } from "../similarity/leads";
import { template } from "./page";

const MOST_SHOWN = 15;

const section = template<{ count: number; shown: { percent: number; text: string; listings: Listing[] }[] }>(`
<h3>Similar submissions</h3>
<% if (it.count === 0) { %><p class="faint">No leads.</p><% } %>
<% for (const lead of it.shown) { %><details><summary><b><%= lead.percent %>%</b> <%= lead.text %></summary><div class="pair">
<% for (const listing of lead.listings) { %><div><b><%= listing.title %></b><pre><% for (const line of listing.lines) { %><% if (line.isShared) { %><mark><%= line.text %></mark><% } else { %><%= line.text %><% } %>
<% } %></pre></div><% } %></div></details><% } %>
<% if (it.count > it.shown.length) { %><p class="faint">These are the strongest of <%= it.count %>. All are in similarity.csv.</p><% } %>`);

export function leadsSection({ leads, listingsOf }: LabLeads, labelOf: (student: string) => string): string {
  function describe({ kind, left, right }: Lead): string {
    const who = listOf(left.owners.map(labelOf));
    if (kind === "same") return `${who}: the same ${right ? "but for names, comments and layout" : "text"}`;
    return `${who} and ${kind === "reference" ? `the reference ${right!.owners[0]}` : listOf(right!.owners.map(labelOf))}`;
  }
  const shown = leads.slice(0, MOST_SHOWN).map((lead) => ({
    percent: Math.floor(lead.similarity * 100),
    text: describe(lead),
    listings: listingsOf(lead).map((listing) => ({ ...listing, title: labelOf(listing.title) })),
  }));
  return section({ count: leads.length, shown });
}
