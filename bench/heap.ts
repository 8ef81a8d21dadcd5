import type { CDPSession } from "playwright-core";

export interface HeapSize {
  /** Objects, strings and the contents of typed arrays. */
  dataKb: number;
  /** Code compiled by the JIT. It keeps growing for as long as more functions become hot. */
  codeKb: number;
}

/** The parts of V8's heap snapshot format that are read here. */
interface HeapSnapshot {
  snapshot: { meta: { node_fields: string[]; node_types: [string[]] } };
  /** A flat list, with one number for each of `node_fields` for each node. */
  nodes: number[];
  strings: string[];
}

async function takeHeapSnapshot(devTools: CDPSession): Promise<HeapSnapshot> {
  let json = "";
  const appendChunk = ({ chunk }: { chunk: string }): void => {
    json += chunk;
  };
  devTools.on("HeapProfiler.addHeapSnapshotChunk", appendChunk);
  await devTools.send("HeapProfiler.takeHeapSnapshot");
  devTools.off("HeapProfiler.addHeapSnapshotChunk", appendChunk);
  return JSON.parse(json);
}

/** Measures a page's live heap. It leaves out the browser's own records, such as its log of layout shifts. */
export async function measureHeap(devTools: CDPSession): Promise<HeapSize> {
  const { snapshot, nodes, strings } = await takeHeapSnapshot(devTools);
  const fields = snapshot.meta.node_fields;
  const [typeNames] = snapshot.meta.node_types;
  const typeField = fields.indexOf("type");
  const nameField = fields.indexOf("name");
  const sizeField = fields.indexOf("self_size");
  const heap = { dataKb: 0, codeKb: 0 };
  for (let node = 0; node < nodes.length; node += fields.length) {
    const type = typeNames[nodes[node + typeField]];
    const isBrowserRecord =
      type === "native" && !strings[nodes[node + nameField]].endsWith("JSArrayBufferData");
    if (!isBrowserRecord) heap[type === "code" ? "codeKb" : "dataKb"] += nodes[node + sizeField] / 1000;
  }
  return heap;
}
