import type { Lab } from "../../course/labs";
import { UserError } from "../../services/user-error";
import { byStudent, type Identity } from "../class/students";
import { maxScoresOf, type Run } from "../marking/run";
import { canvasAssignment, type CanvasAssignment } from "./canvas";
import { checkOverrides } from "../sheets/overrides";
import { matchRoster, readRoster, type Enrolled, type Roster } from "../sheets/roster";
import { parsePoints, scaleOf, type Scale } from "./scale";

export interface GradebookOptions {
  roster?: string;
  weights?: string;
  points?: string;
  assignment?: string;
  encoding?: string;
}

export interface Member extends Identity {
  enrolled?: Enrolled;
}

export interface Gradebook {
  /** Those who handed in work, and those who are only on the roster. */
  members: Member[];
  roster?: Roster;
  scale: Scale;
  assignment: CanvasAssignment;
}

/** Reads and checks all that the instructor gave us, so that a mistake shows before the grading and not after. */
export function planGradebook(
  run: Run,
  students: Identity[],
  course: Lab[],
  options: GradebookOptions,
): Gradebook {
  const roster = options.roster === undefined ? undefined : readRoster(options.roster, options.encoding);
  const matches = roster ? matchRoster(roster, students) : new Map<string, Enrolled>();
  const matched = new Set(matches.values());
  const ids = new Set(students.map(({ student }) => student));
  const absent = (roster?.enrolled ?? []).filter(
    (enrolled) => !matched.has(enrolled) && !ids.has(enrolled.id),
  );
  const members: Member[] = [
    ...students.map(({ student, name, lms }) => ({ student, name, lms, enrolled: matches.get(student) })),
    ...absent.map((enrolled) => ({ student: enrolled.id, name: enrolled.name, enrolled })),
  ].sort(byStudent);
  checkOverrides(run.overrides, maxScoresOf(run), new Set(members.map(({ student }) => student)));

  const assignment = canvasAssignment(options.assignment, roster);
  const asked = options.points === undefined ? undefined : parsePoints(options.points);
  if (asked && roster?.points && asked !== roster.points)
    throw new UserError(
      `--points is ${asked}, but the maximum grade in ${roster.table.path} is ${roster.points}.`,
    );
  const scale = scaleOf(
    maxScoresOf(run),
    course,
    options.weights,
    asked ?? roster?.points ?? assignment.points,
  );
  return { members, roster, scale, assignment };
}
