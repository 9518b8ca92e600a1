// Flags are made from the library's options, so that both have the same rules and defaults.
import { type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";

/** Each flag as --help shows it, such as "--n <n>", and what it is for. Null hides it from --help. */
export type Flags = Record<string, string | null>;

/** Gives a flag's value as the library takes it, or throws the library's objection. */
function parserFor(schema: z.ZodType): (typed: string, earlier?: unknown) => unknown {
  return (typed, earlier) => {
    const value = schema instanceof z.ZodNumber && /^\d+$/.test(typed) ? Number(typed) : typed;
    const [issue] = schema.safeParse(value).error?.issues ?? [];
    if (issue) throw new InvalidArgumentError(issue.message);
    return schema.meta()?.repeatable ? [earlier ?? [], value].flat() : value;
  };
}

/** `shape` has each flag's option, under its name in camelCase. */
export function addFlags(command: Command, shape: z.ZodRawShape, flags: Flags): Command {
  for (const [usage, about] of Object.entries(flags)) {
    const option = new Option(usage, about ?? "").hideHelp(about === null);
    const outer = shape[option.attributeName()] as z.ZodOptional | z.ZodDefault;
    const schema = outer.unwrap() as z.ZodType;
    if (outer instanceof z.ZodDefault) option.default(outer.def.defaultValue);
    if (schema instanceof z.ZodEnum) option.choices(schema.options as string[]);
    else if (option.required) option.argParser(parserFor(schema));
    command.addOption(option);
  }
  return command;
}

/** The flags that were given, without the defaults of the others. */
export function typedFlags(command: Command): Record<string, unknown> {
  const isTyped = (name: string): boolean => command.getOptionValueSource(name) !== "default";
  return Object.fromEntries(Object.entries(command.opts()).filter(([name]) => isTyped(name)));
}
