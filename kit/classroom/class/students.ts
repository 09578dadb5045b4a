import { matchLab, type Lab } from "../../course/labs";
import { isOpaque } from "../intake/file-names";
import { byText, isZip, type HandedInFile } from "../intake/handed-in-file";
import { PACK_MANIFEST } from "../intake/pack";
import { canvasName, moodleName, type LmsName } from "./lms-names";
import { renamed, type TreeNode } from "./tree";

export interface Identity extends Partial<Pick<LmsName, "lms" | "late" | "feedbackName">> {
  /** The LMS's id, or the name of the folder or zip. */
  student: string;
  name: string;
}

export interface Student extends Identity {
  parts: { node: TreeNode; label: string }[];
}

export interface ClassList {
  students: Student[];
  /** Files that belong to no student. */
  ownerless: string[];
}

const ARCHIVE_ENDING = /(\.tar)?\.\w+$/i;
const MOST_WRAPPERS = 5;
const natural = new Intl.Collator("en", { numeric: true });

export const byStudent = (a: Identity, b: Identity): number =>
  natural.compare(a.student, b.student) || byText(a.student, b.student);

const isWork = ({ name, children }: TreeNode): boolean => Boolean(children) || isZip(name) || isOpaque(name);

/** How to read the names at this level. One zip called a_1_2_b.zip does not make a folder Canvas's. */
function namingOf(nodes: TreeNode[]): ((node: TreeNode) => LmsName | undefined) | undefined {
  if (nodes.some(({ name }) => moodleName(name))) return ({ name }) => moodleName(name);
  const canvas = (node: TreeNode): LmsName | undefined => (node.children ? undefined : canvasName(node.name));
  const others = nodes.filter((node) => !canvas(node) && isWork(node));
  return nodes.filter(canvas).length > others.length ? canvas : undefined;
}

/** A pack, a checkout, or files and folders that are each called after a lab. */
function isOneStudents(nodes: TreeNode[], course: Lab[]): boolean {
  const isLabs = ({ name }: TreeNode): boolean => !/^\d+$/.test(name) && matchLab(name, course) !== undefined;
  const isCourse = (node: TreeNode): boolean =>
    node.name === PACK_MANIFEST || (node.name === "labs" && Boolean(node.children?.().some(isLabs)));
  return nodes.some(isCourse) || (nodes.some(isLabs) && nodes.filter(isWork).every(isLabs));
}

/** Looks through folders that only wrap the class, as zipping a folder leaves one. */
function classLevel(root: TreeNode, course: Lab[], isInZip: boolean): TreeNode[] {
  const top = root.children!();
  let nodes = top;
  for (let depth = 0; depth < MOST_WRAPPERS && !namingOf(nodes); depth++) {
    const work = nodes.filter(isWork);
    if (work.length !== 1 || !work[0].children || isOneStudents(nodes, course)) break;
    nodes = work[0].children();
    const isClass = isInZip && nodes.filter(isWork).length > 1 && !isOneStudents(nodes, course);
    if (namingOf(nodes) || isClass) return nodes;
  }
  return top;
}

export function listStudents(root: TreeNode, course: Lab[], isInZip: boolean): ClassList {
  const nodes = classLevel(root, course, isInZip).sort((a, b) => byText(a.name, b.name));
  const lmsNameOf = namingOf(nodes);
  if (!lmsNameOf && isOneStudents(nodes, course))
    return {
      students: [{ student: root.name, name: root.name, parts: [{ node: root, label: "" }] }],
      ownerless: [],
    };

  const students = new Map<string, Student>();
  const ownerless: string[] = [];
  for (const node of nodes) {
    const fromLms = lmsNameOf?.(node);
    if (!fromLms && !isWork(node)) {
      ownerless.push(node.name);
      continue;
    }
    const ownName = node.children ? node.name : node.name.replace(ARCHIVE_ENDING, "");
    const {
      id = ownName,
      name = ownName,
      rest = node.children ? "" : node.name,
      lms,
      late,
      feedbackName,
    } = fromLms ?? {};
    const student = students.get(id) ?? { student: id, name, lms, late, parts: [] };
    student.feedbackName ??= feedbackName;
    student.parts.push({ node, label: rest });
    students.set(id, student);
  }
  return { students: [...students.values()].sort(byStudent), ownerless };
}

export function* filesOf({ parts }: Student): Generator<HandedInFile> {
  for (const { node, label } of parts) {
    for (const file of node.files()) {
      if (!label) yield file;
      else yield renamed(file, node.children ? `${label}/${file.path}` : label);
    }
  }
}
