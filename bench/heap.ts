import type { CDPSession } from "playwright-core";

export interface HeapKb {
  /** Objects, strings and the contents of typed arrays. */
  data: number;
  /** What the engine has compiled. It grows for as long as more functions turn hot. */
  code: number;
}

interface Snapshot {
  snapshot: { meta: { node_fields: string[]; node_types: [string[]] } };
  nodes: number[];
  strings: string[];
}

/** A page's live heap, from a snapshot. The browser's own records, as of layout shifts, are left out. */
export async function heapKb(devTools: CDPSession): Promise<HeapKb> {
  let text = "";
  const collect = ({ chunk }: { chunk: string }): void => {
    text += chunk;
  };
  devTools.on("HeapProfiler.addHeapSnapshotChunk", collect);
  await devTools.send("HeapProfiler.takeHeapSnapshot");
  devTools.off("HeapProfiler.addHeapSnapshotChunk", collect);

  const { snapshot, nodes, strings }: Snapshot = JSON.parse(text);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [type, name, size] = ["type", "name", "self_size"].map((field) => fields.indexOf(field));
  const heap = { data: 0, code: 0 };
  for (let node = 0; node < nodes.length; node += fields.length) {
    const kind = types[0][nodes[node + type]];
    if (kind === "native" && !strings[nodes[node + name]].endsWith("JSArrayBufferData")) continue;
    heap[kind === "code" ? "code" : "data"] += nodes[node + size] / 1000;
  }
  return heap;
}
