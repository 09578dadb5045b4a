import type { Chart } from "../../charts/chart";
import { percentile } from "../../charts/histogram";
import { printable } from "../../services/text";
import { needsAttention, type Standing } from "../gradebook/report";
import type { Run } from "../marking/run";
import type { Store } from "../marking/store";
import { chartHtml, pageOf, template } from "./page";
import type { LabTally } from "./tally";

export interface ClassRow extends Standing {
  /** The feedback page's file name. */
  page: string;
}

export interface ClassPage {
  run: Run;
  rows: ClassRow[];
  tallies: LabTally[];
  /** By slug. */
  leadSections: Map<string, string>;
}

interface Hard {
  slug: string;
  check: string;
  count: number;
  attempts: number;
}

const MOST_FAILED_SHOWN = 10;
const MOST_BARS = 31;

const hardTable = template<{ hard: Hard[]; withLab?: boolean }>(`<% if (it.hard.length > 0) { %>
<table class="list"><tr><th class="number">Failed by</th><% if (it.withLab) { %><th>Lab</th><% } %><th>Check</th></tr>
<% for (const row of it.hard) { %><tr><td class="number"><%= row.count %> of <%= row.attempts %></td>
<% if (it.withLab) { %><td><a href="#<%= row.slug %>"><%= row.slug %></a></td><% } %><td><%= row.check %></td></tr><% } %></table>
<% } else { %><p class="faint">No attempt failed a check.</p><% } %>`);

const studentTable = template<{ rows: ClassRow[] }>(`<div class="wide"><table class="list">
<tr><th>Student</th><th>Name</th><th class="number">Total</th><th class="number">Grade</th><th>Late</th><th>Status</th></tr>
<% for (const row of it.rows) { %><tr><td><a href="feedback/<%= encodeURIComponent(row.page) %>"><%= row.student %></a></td><td><%= row.name %></td>
<td class="number"><%= row.total ?? "" %></td><td class="number"><%= row.grade ?? "" %></td><td><%= row.late ? "late" : "" %></td><td><%= row.status %></td></tr>
<% } %></table></div>`);

const body = template<Record<string, unknown>>(`
<h1>Class results</h1>
<p class="faint"><%= it.count %> students. cachelab <%= it.run.kit %>, seed <%= it.run.seed %>.
This page names students and shows solutions, so it is for staff only. <a href="#students">All students</a></p>
<% if (it.attention) { %><h2>Needs your eye</h2><p>Settle these in overrides.csv, then grade again.</p><%~ it.attention %><% } %>
<% if (it.run.ownerless.length > 0) { %><p class="notice">These files belong to no student: <%= it.run.ownerless.join(", ") %></p><% } %>
<h2>Scores</h2><%~ it.chart %>
<div class="wide"><table class="list"><tr><th>Lab</th><% for (const title of ["Graded", "Median", "Full marks", "Not handed in", "Could not be graded"]) { %><th class="number"><%= title %></th><% } %></tr>
<% for (const lab of it.labs) { %><tr><td><a href="#<%= lab.slug %>"><%= lab.slug %></a></td><% for (const figure of lab.figures) { %><td class="number"><%= figure %></td><% } %></tr><% } %></table></div>
<h2>Most failed checks</h2><p class="faint">Among answers that compile and are not the starter.</p><%~ it.hardest %>
<p class="notice">The similar submissions below are leads, not findings, and change no score. Short labs have few good answers, so honest work can look alike. Code from the starters, hints and notebooks is not counted.</p>
<% for (const lab of it.labs) { %><h2 id="<%= lab.slug %>"><%= lab.slug %></h2><%~ lab.chart %><%~ lab.hard %><%~ lab.leads %><% } %>
<h2 id="students">All students</h2><%~ it.students %>`);

/** A bar for each whole score, or for each band of scores where there would be too many. */
function scoreChart(title: string, scores: number[], max: number): Chart {
  const width = Math.ceil((max + 1) / MOST_BARS);
  const points = Array.from({ length: Math.floor(max / width) + 1 }, (_, bar): [number, number] => [
    (bar - 0.45) * width + (width - 1) / 2,
    0,
  ]);
  for (const score of scores) points[Math.floor(score / width)][1]++;
  return {
    kind: "bar",
    title,
    x: "points",
    y: "students",
    binWidth: 0.9 * width,
    series: [{ name: "students", points }],
  };
}

const hardChecks = (tallies: LabTally[]): Hard[] =>
  tallies
    .flatMap(({ slug, attempts, failures }) =>
      Array.from(failures, ([check, count]) => ({ slug, check, count, attempts })),
    )
    .sort((a, b) => b.count - a.count);

export async function classPage(
  { run, rows: raw, tallies, leadSections }: ClassPage,
  store: Store,
): Promise<string> {
  const chartOf = async (title: string, scores: number[], max: number): Promise<string> =>
    scores.length > 0 ? chartHtml(scoreChart(title, scores, max), store) : "";
  const labs = [];
  for (const tally of tallies) {
    const { slug, scores, maxScore, notHandedIn, notGraded } = tally;
    const median = scores.length > 0 ? `${percentile(scores, 50)}/${maxScore}` : "";
    labs.push({
      slug,
      figures: [
        scores.length,
        median,
        scores.filter((score) => score === maxScore).length,
        notHandedIn,
        notGraded,
      ],
      chart: tallies.length > 1 ? await chartOf(`Scores in ${slug}`, scores, maxScore) : "",
      hard: hardTable({ hard: hardChecks([tally]) }),
      leads: leadSections.get(slug) ?? "",
    });
  }
  const rows = raw.map((row) => ({ ...row, student: printable(row.student), name: printable(row.name) }));
  const attention = rows.filter(needsAttention);
  const max = tallies.reduce((sum, { maxScore }) => sum + maxScore, 0);
  const markup = body({
    run,
    labs,
    count: rows.length,
    attention: attention.length > 0 && studentTable({ rows: attention }),
    chart: await chartOf(
      "Total scores",
      rows.flatMap(({ total }) => total ?? []),
      max,
    ),
    hardest: hardTable({ hard: hardChecks(tallies).slice(0, MOST_FAILED_SHOWN), withLab: true }),
    students: studentTable({ rows }),
  });
  return pageOf("Class results", markup);
}
