// Runs the Pulumi SDK's entry point, which is the first argument, after arranging to learn what
// the protocol does not carry: the file that defines each token, the files that the program reads,
// the commands that it starts, the environment variables and outputs that it misses, and the arguments that an SDK ignores.
"use strict";

const childProcess = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const url = require("node:url");
const util = require("node:util");

/** @typedef {{uri: string, line: number, column: number}} Position */
/** @typedef {(this: unknown, ...args: any[]) => any} AnyFunction */

const TOKEN = /(?:__pulumiType = |runtime\.invoke\w*\()["']([^"']+)["']/g;
const SUPER_CALL = /super\((\w+)\.__pulumiType, name, (resourceInputs|inputs), opts\b/g;
const FUNCTION_ARGUMENT = /^ +"(\w+)": .*\bargs\b/gm;
const OPTIONS_INTERFACE = /^export interface \w*ResourceOptions\b[^]*?^\}/gm;
const INTERFACE_MEMBER = /^ {4}(\w+)\?:/gm;
const FRAME = /^\s*at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/;
// What await, JSON.stringify and libraries look for in any object.
const PROBE = /^(?:__|then$|toJSON$)/;
const RESOURCE_MODULE = path.join("@pulumi", "pulumi", "resource.js");
const OUTPUT_MODULE = path.join("@pulumi", "pulumi", "output.js");
const PROMISE_MODULE = path.join("@pulumi", "pulumi", "runtime", "debuggable.js");
const COMPONENT_MODULE = path.join("@pulumi", "pulumi", "provider", "experimental", "provider.js");
const TS_NODE = /[\\/]ts-node(?:@[\d.]+)?[\\/](?:dist[\\/])?index\.js$/;
const PACKAGES = `${path.sep}node_modules${path.sep}`;

const root = String(process.env.IAC_ADVISOR_ROOT);
const modules = usesModules(process.cwd());
/** The classes of generated SDKs, whose instances have every output that they declare. */
const generated = new WeakSet();
/** @type {WeakMap<object, {token: string, path: string[]}>} the part of a resource or a result that an Output stands for */
const origins = new WeakMap();
/** The resource options that the installed SDK declares. */
const optionNames = new Set();
const toldOnce = new Set();
const nodeFormat = Error.prepareStackTrace;
const log = fs.openSync(String(process.env.IAC_ADVISOR_LOG), "a");

/** @param {object} entry */
function note(entry) {
  fs.writeSync(log, JSON.stringify(entry) + "\n");
}

/** @param {object} entry */
function noteOnce(entry) {
  const text = JSON.stringify(entry);
  if (!toldOnce.has(text)) {
    toldOnce.add(text);
    note(entry);
  }
}

/**
 * Replaces a method, and keeps the properties that hang on it.
 * @param {any} owner
 * @param {string} method
 * @param {(original: AnyFunction) => AnyFunction} replace
 */
function wrap(owner, method, replace) {
  const original = owner[method];
  owner[method] = Object.defineProperties(replace(original), Object.getOwnPropertyDescriptors(original));
}

/**
 * Lets a listener see each call of a method once it has returned.
 * @param {any} owner
 * @param {string} method
 * @param {AnyFunction} listener
 */
function after(owner, method, listener) {
  wrap(owner, method, (original) => function (...args) {
    const result = original.apply(this, args);
    listener.apply(this, args);
    return result;
  });
}

/** @param {unknown} file */
function noteRead(file) {
  const name = file instanceof URL ? url.fileURLToPath(file) : file;
  if (typeof name === "string" && !name.includes(PACKAGES)) {
    note({ read: path.resolve(name) });
  }
}

/**
 * @param {string} source
 * @param {string} file
 * @returns {string}
 */
function adapted(source, file) {
  if (file.endsWith(OUTPUT_MODULE)) {
    return source.replace("return new Proxy(this, {", "return globalThis.iacAdvisorFields(this, {");
  }
  if (file.endsWith(PROMISE_MODULE)) {
    // The SDK formats a stack trace for each of its promises, which is much of a large program's time.
    return source.replace("value: new Error().stack", 'value: ""');
  }
  return watchArguments(source);
}

/**
 * Has each resource class of a generated SDK call noteIgnored. A subclass may take further arguments.
 * @param {string} source
 * @returns {string}
 */
function watchArguments(source) {
  return source.replace(SUPER_CALL, "new.target === $1 && globalThis.iacAdvisorIgnored($1, name, arguments[1], arguments[2], $2); $&");
}

/**
 * @param {any} Class
 * @param {string} name
 * @param {object | undefined} args
 * @param {object | undefined} options
 * @param {object} inputs has a key for each property that the SDK knows
 */
function noteIgnored(Class, name, args, options, inputs) {
  generated.add(Class);
  for (const key of Object.keys(args ?? {})) {
    if (!(key in inputs)) {
      note({ ignored: { type: Class.__pulumiType, name, key, known: Object.keys(inputs) } });
    }
  }
  for (const key of Object.keys(options ?? {})) {
    if (optionNames.size > 0 && !optionNames.has(key)) {
      note({ ignored: { type: Class.__pulumiType, name, key, known: [...optionNames], option: true } });
    }
  }
}

/** @param {string} file the SDK's module of resources */
function learnOptionNames(file) {
  const declarations = file.replace(/js$/, "d.ts");
  const text = fs.existsSync(declarations) ? fs.readFileSync(declarations, "utf8") : "";
  for (const [body] of text.matchAll(OPTIONS_INTERFACE)) {
    for (const [, name] of body.matchAll(INTERFACE_MEMBER)) {
      optionNames.add(name);
    }
  }
}

/**
 * Makes the functions of a generated module tell of the arguments that they do not know, and of what they return.
 * @param {any} exported
 * @param {string} source
 * @param {string} token
 */
function watchFunctions(exported, source, token) {
  const known = [...new Set([...source.matchAll(FUNCTION_ARGUMENT)].map(([, key]) => key))];
  for (const [, name, parameter] of source.matchAll(/^function (\w+)\((args|opts)\b/gm)) {
    if (!Object.getOwnPropertyDescriptor(exported, name)?.writable) {
      continue;
    }
    wrap(exported, name, (original) => function (...args) {
      const ignored = parameter === "args" ? Object.keys(args[0] ?? {}).filter((key) => !known.includes(key)) : [];
      if (ignored.length > 0 && isOwn(callerOfCaller())) {
        const at = placeOfCaller();
        ignored.forEach((key) => noteOnce({ ignored: { type: token, key, known, at } }));
      }
      const result = original.apply(this, args);
      if (result?.__pulumiOutput) {
        origins.set(result, { token, path: [] });
      }
      return result;
    });
  }
}

/**
 * Stands in for the proxy of an Output, and notes each field that the repository's own code reads through it,
 * as in service.statuses[0].url.
 * @param {object} target
 * @param {{get: AnyFunction}} handler
 */
function watchFields(target, handler) {
  return new Proxy(target, {
    ...handler,
    get(_, name, output) {
      const field = handler.get(target, name, output);
      const isOwnRead = typeof name === "string" && !(name in target) && field?.__pulumiOutput && isOwn(callerOfCaller());
      const origin = isOwnRead && (origins.get(output) ?? ownerOf(output));
      if (origin) {
        const inner = { token: origin.token, path: [...origin.path, name] };
        origins.set(field, inner);
        noteOnce({ field: { ...inner, at: placeOfCaller() } });
      }
      return field;
    },
  });
}

/** @param {any} output */
function ownerOf(output) {
  for (const resource of output.resources()) {
    const name = generated.has(resource.constructor) && Object.keys(resource).find((key) => resource[key] === output);
    if (name) {
      return { token: resource.constructor.__pulumiType, path: [name] };
    }
  }
  return undefined;
}

/**
 * Returns the environment with the variables that an earlier run has missed, and notes those that
 * the repository's own code still misses.
 * @returns {NodeJS.ProcessEnv}
 */
function watchedEnvironment() {
  Object.assign(process.env, JSON.parse(process.env.IAC_ADVISOR_VARIABLES ?? "{}"), { ...process.env });
  return new Proxy(process.env, {
    set: (variables, name, value) => Reflect.set(variables, name, value),
    get(variables, name) {
      if (typeof name === "string" && !(name in variables) && isOwn(callerOfCaller())) {
        note({ unset: name });
      }
      return Reflect.get(variables, name);
    },
  });
}

/**
 * Notes each read, by the repository's own code, of a name that a resource lacks. Only such a read gets
 * as far as the end of the chain of prototypes, so the others cost nothing.
 * @param {Function} Resource
 */
function watchAbsentOutputs(Resource) {
  Object.setPrototypeOf(Resource.prototype, new Proxy({}, {
    get(empty, name, resource) {
      if (typeof name === "string" && !(name in empty) && !PROBE.test(name) && resource.__pulumiResource && isOwn(callerOfCaller())) {
        const { constructor } = resource;
        const known = Object.keys(resource).filter((key) => !PROBE.test(key));
        const type = generated.has(constructor) ? constructor.__pulumiType : "";
        noteOnce({ absent: { type, class: constructor.name, name, known, at: placeOfCaller() } });
      }
      return Reflect.get(empty, name, resource);
    },
  }));
}

/** @param {string} file */
function isOwn(file) {
  return file.includes(root) && !file.includes(PACKAGES);
}

/** Returns the place in the source from which the calling function was called. */
function placeOfCaller() {
  const [at] = stackLines(4).slice(3).flatMap(position);
  return at && { file: url.fileURLToPath(at.uri), line: at.line, column: at.column };
}

/** @returns {string} a file's path or URL */
function callerOfCaller() {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Error.stackTraceLimit = 3;
  Error.prepareStackTrace = (_, sites) => sites[2]?.getFileName() ?? "";
  const file = String(new Error().stack);
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  return file.startsWith("file:") ? url.fileURLToPath(file) : file;
}

/**
 * Returns the callers of a resource's constructor. The SDK's own version loses the frames of
 * anonymous functions and of ES modules.
 * @returns {Position[]}
 */
function callers() {
  const lines = stackLines(64);
  // Resource, then CustomResource or ComponentResource, then the resource's own class.
  const first = Math.max(lines.findIndex(isConstructor), 0);
  const constructors = lines.slice(first, first + 3).filter(isConstructor).length;
  return lines.slice(first + constructors).flatMap(position);
}

/**
 * Returns the frames of the stack, from its own outwards, with the positions of the source.
 * @param {number} count
 */
function stackLines(count) {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Object.assign(Error, { stackTraceLimit: count, prepareStackTrace: modules ? nodeFormat : prepareStackTrace });
  const lines = String(new Error().stack).split("\n").slice(1);
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  return lines;
}

/**
 * @param {string} frame
 * @returns {Position[]} one, or none for a frame of Node itself
 */
function position(frame) {
  const [, file, row, column] = FRAME.exec(frame) ?? [];
  if (file === undefined || file.startsWith("node:")) {
    return [];
  }
  const uri = file.startsWith("file:") ? file : url.pathToFileURL(file).href;
  return [{ uri, line: Number(row), column: Number(column) }];
}

/** @param {string} frame */
function isConstructor(frame) {
  return frame.trimStart().startsWith("at new ");
}

/**
 * The SDK runs the type checker on a component package, for many seconds, to learn the names of its outputs.
 * An instance shows those too.
 * @param {any} provider
 */
function skipSchema(provider) {
  provider.getSchema = async () => "{}";
  wrap(provider, "construct", (construct) => async function (name, type, inputs, options) {
    const Component = /** @type {any} */ (this).componentConstructors[type.split(":")[2]];
    if (!Component) {
      return construct.call(this, name, type, inputs, options);
    }
    const { urn, ...fields } = new Component(name, inputs, options);
    return { urn, state: Object.fromEntries(Object.entries(fields).filter(([key, value]) => !key.startsWith("__") && isOutput(value))) };
  });
}

/**
 * @param {any} value
 * @returns {boolean}
 */
function isOutput(value) {
  if (Array.isArray(value)) {
    return value.every(isOutput);
  }
  return Boolean(value?.__pulumiOutput || value?.__pulumiResource) || ["string", "number", "boolean"].includes(typeof value);
}

/**
 * @this {any} the module that was compiled
 * @param {string} source
 * @param {string} file
 */
function inspectModule(source, file) {
  if (file.endsWith(RESOURCE_MODULE)) {
    learnOptionNames(file);
    watchAbsentOutputs(this.exports.Resource);
    this.exports.Resource.stackTrace = callers;
    // Older SDKs send one position, which must then be the user's own.
    this.exports.Resource.sourcePosition = () => callers().find(({ uri }) => !uri.includes("/node_modules/"));
  } else if (file.endsWith(COMPONENT_MODULE) && source.includes("this.componentConstructors")) {
    skipSchema(this.exports.ComponentProvider.prototype);
  } else if (TS_NODE.test(file)) {
    // The SDK's entry point for plugins asks for types to be checked, whatever the environment says.
    wrap(this.exports, "register", (register) => (options) => register({ ...options, typeCheck: false, transpileOnly: true }));
  } else if (source.includes("__pulumiType") || source.includes("runtime.invoke")) {
    for (const name of new Set([...source.matchAll(TOKEN)].map(([, token]) => token))) {
      note({ name, module: file });
      if (!source.includes("__pulumiType") && source.includes("*** WARNING: this file was generated")) {
        watchFunctions(this.exports, source, name);
      }
    }
  }
}

/**
 * Node's loader for ES modules reads files unseen, so any file may matter to such a program.
 * @param {string} dir
 * @returns {boolean}
 */
function usesModules(dir) {
  const manifest = path.join(dir, "package.json");
  if (fs.existsSync(manifest)) {
    return /"type"\s*:\s*"module"/.test(fs.readFileSync(manifest, "utf8"));
  }
  return dir !== path.dirname(dir) && usesModules(path.dirname(dir));
}

// The SDK colours an uncaught error, and some versions of Node loop for ever on colouring its frames.
wrap(util, "inspect", (inspect) => function (value, ...options) {
  return value instanceof Error && options[0]?.colors ? inspect(value) : inspect(value, ...options);
});
Object.defineProperty(globalThis, "iacAdvisorIgnored", { value: noteIgnored });
Object.defineProperty(globalThis, "iacAdvisorFields", { value: watchFields });
process.env = watchedEnvironment();
wrap(Module.prototype, "_compile", (compile) => function (source, file, ...rest) {
  return compile.call(this, adapted(source, file), file, ...rest);
});
after(Module.prototype, "_compile", inspectModule);
for (const method of ["readFileSync", "readFile", "readdirSync", "createReadStream"]) {
  after(fs, method, noteRead);
}
for (const method of ["readFile", "readdir"]) {
  after(fs.promises, method, noteRead);
}
for (const method of ["execSync", "execFile", "execFileSync", "spawn", "spawnSync"]) {
  wrap(childProcess, method, (start) => function (...args) {
    note({ command: String(args[0]) });
    return start.apply(this, args);
  });
}
if (modules) {
  noteRead(root);
  // TypeScript modules are compiled in another thread, so only Node itself has their source maps.
  process.setSourceMapsEnabled(true);
}

process.argv.splice(1, 1);
require(process.argv[1]);
