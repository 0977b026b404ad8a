// The JSON output, with what the page adds to it.
interface Place {
  file?: string;
  line?: number;
  column?: number;
  endColumn?: number;
}

interface Remark extends Place {
  message: string;
}

interface Step extends Place {
  kind: string;
  part: "context" | "counterpart" | "fault";
  lanes: number[];
  text: string;
  state?: string;
}

interface Extent {
  array: string;
  elementBytes: number;
  width: number;
  thread: number;
  stretches: {
    thread: number;
    count: number;
    offset: number;
    stride: number;
  }[];
  bound?: { offset: number; text: string };
  alignment?: { bytes: number; offset: number };
  notLaunched?: boolean;
}

interface Region {
  name: string;
  type: string;
  bytes: number;
  value?: string;
  sizeIsAssumed?: boolean;
}

interface Launch {
  kernel: string;
  grid: number[];
  block: number[];
  dynamicSharedBytes: number;
  arguments: Region[];
  buffers: Region[];
}

interface Witness {
  picture: "extent" | "threads" | "pipeline" | "streams";
  path: Remark[];
  lanes: string[];
  steps: Step[];
  launch?: Launch;
  extent?: Extent;
}

interface Finding extends Remark {
  rule: string;
  level: string;
  possible: boolean;
  kernel: string;
  notes: Remark[];
  witness?: Witness;
}

interface Gap extends Place {
  function: string;
  kind: string;
  reason: string;
  advice: string;
}

interface Tally {
  safe: number;
  reported: number;
  undecided: Record<string, number>;
}

interface KernelRow extends Place {
  name: string;
  grid: string;
  block: string;
  sharedBytes: string;
  sharedAccesses: Tally;
  globalAccesses: Tally;
  launch?: Place;
}

interface Results {
  findings: Finding[];
  gaps: Gap[];
  problems: Remark[];
  kernels: KernelRow[];
  summary: Partial<Record<string, number>>;
  rules: Partial<Record<string, string>>;
  root: string;
  sources: Partial<Record<string, Partial<Record<number, string>>>>;
}
