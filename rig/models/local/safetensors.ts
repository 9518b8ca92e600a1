import type { FileHandle } from "node:fs/promises";
import { z } from "zod";

const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

/** The format's own cap on a header. A larger length means that this is some other file. */
const MAX_HEADER_BYTES = 100_000_000;

export interface StoredTensor extends Pick<z.infer<typeof entrySchema>, "dtype" | "shape"> {
  name: string;
  read(): Promise<Buffer>;
}

async function readExactly(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  if (bytesRead < length) throw new Error("the weights file is cut short");
  return buffer;
}

/** Lists a safetensors file's tensors without loading them. */
export async function listTensors(file: FileHandle): Promise<StoredTensor[]> {
  const headerBytes = Number((await readExactly(file, 0, 8)).readBigUInt64LE());
  if (headerBytes > MAX_HEADER_BYTES) {
    throw new Error("the weights file is not in safetensors format (is it a Git LFS pointer?)");
  }
  const { __metadata__, ...entries } = JSON.parse(String(await readExactly(file, 8, headerBytes)));
  return Object.entries(z.record(z.string(), entrySchema).parse(entries)).map(
    ([name, { dtype, shape, data_offsets: range }]) => ({
      name,
      dtype,
      shape,
      read: () => readExactly(file, 8 + headerBytes + range[0], range[1] - range[0]),
    }),
  );
}
