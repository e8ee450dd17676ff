// Prints a line of JSON for each resource of the Pulumi package in the folder that is the first argument:
// its token, every input that its types declare, and only the required ones. TypeScript's own parser reads them.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const root = process.argv[2];
// Some types nest without end.
const MAX_DEPTH = 4;
/** @type {Record<string, unknown>} */
const SCALARS = { number: 1, boolean: true };

/**
 * @param {string} file
 * @returns {Map<string, ts.InterfaceDeclaration>} its interfaces, by their dotted names
 */
function interfaces(file) {
  const found = new Map();
  /** @type {(node: ts.Node, prefix: string) => void} */
  const visit = (node, prefix) => {
    if (ts.isInterfaceDeclaration(node)) {
      found.set(prefix + node.name.text, node);
    } else {
      node.forEachChild((child) => visit(child, ts.isModuleDeclaration(node) ? `${prefix}${node.name.text}.` : prefix));
    }
  };
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  visit(ts.createSourceFile(file, fs.readFileSync(file, "utf8"), options, true), "");
  return found;
}

const shared = interfaces(path.join(root, "types", "input.d.ts"));

/** @type {(declaration: ts.InterfaceDeclaration, depth: number) => Record<string, unknown>} */
function object(declaration, depth) {
  const wanted = declaration.members.filter(ts.isPropertySignature).filter((member) => depth > 0 || !member.questionToken);
  return Object.fromEntries(wanted.map((member) => [member.name.getText().replaceAll('"', ""), sample(member.type, depth - 1)]));
}

/** @type {(type: ts.TypeNode | undefined, depth: number) => unknown} */
function sample(type, depth) {
  if (type === undefined) {
    return "a";
  }
  if (ts.isUnionTypeNode(type)) {
    return sample(type.types.filter((choice) => choice.kind !== ts.SyntaxKind.UndefinedKeyword).pop(), depth);
  }
  if (ts.isParenthesizedTypeNode(type)) {
    return sample(type.type, depth);
  }
  if (ts.isArrayTypeNode(type)) {
    return [sample(type.elementType, depth)];
  }
  if (ts.isTypeLiteralNode(type)) {
    return { key: sample(type.members.find(ts.isIndexSignatureDeclaration)?.type, depth) };
  }
  if (ts.isTypeReferenceNode(type) && type.typeArguments) {
    return sample(type.typeArguments[0], depth);
  }
  const nested = shared.get(type.getText().replace(/^inputs\./, ""));
  return nested ? object(nested, depth) : SCALARS[type.getText()] ?? "a";
}

for (const name of fs.readdirSync(root, { recursive: true, encoding: "utf8" })) {
  const stem = path.join(root, name.replace(/\.d\.ts$/, ""));
  if (name.endsWith(".d.ts") && !name.includes("node_modules")) {
    const [, token, member] = /__pulumiType = '(\S+:\S+:(\w+))'/.exec(fs.readFileSync(stem + ".js", "utf8")) ?? [];
    const args = token && interfaces(stem + ".d.ts").get(member + "Args");
    if (args) {
      console.log(JSON.stringify({ token, all: object(args, MAX_DEPTH), required: object(args, 0) }));
    }
  }
}
