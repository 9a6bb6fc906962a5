// What the viewer reads of the API's replies. proto/openapi.json has the whole of them.

type Point = number[];
type Place = Point | string;
type Box = [Point, Point];
/** A point as it is drawn: across, down, and its height. */
type Plan = [number, number, number];

interface Overlay {
  id: string;
  enabled?: boolean;
  polygon?: Point[];
  segment?: Point[];
  box?: Box;
  circle?: { center: Point; radius: number };
  heights?: [number, number];
}

interface Edge {
  from: string;
  to: string;
  cost: number;
  directed?: boolean;
  enabled?: boolean;
}

interface Geometry {
  version: number;
  kind: string;
  bounds: Box | null;
  up?: 'y' | 'z';
  areas?: { name: string; color: string }[];
  size?: number[];
  origin?: Point;
  cell_size?: number;
  walls?: Point[][];
  polygons?: Point[][];
  nodes?: { id: string; pos?: Point; enabled?: boolean }[];
  edges?: Edge[];
  world?: { obstacles?: Overlay[]; regions?: Overlay[] };
  links?: { id: string; from: Point; to: Point; directed?: boolean; enabled?: boolean }[];
}

interface TableSummary {
  name: string;
  type: string;
  state: 'building' | 'ready' | 'failed';
  progress: number;
  version: number;
  bytes: number;
  build_ms: number;
  warning?: string;
  error?: { detail: string };
}

interface MapSummary {
  name: string;
  kind: string;
  version: number;
  node_count: number;
  bounds: Box | null;
  bytes: number;
  up?: 'y' | 'z';
  tables: TableSummary[];
}

interface PathAnswer {
  status: string;
  reason?: string;
  cost?: number;
  length?: number;
  path?: Point[];
  nodes?: string[];
  algorithm: string;
  expanded: number;
}

interface FlowAnswer {
  times: (number | null)[];
  directions: (Point | null)[];
}

interface Vehicle {
  pos: Point;
  heading: number;
  speed: number;
  radius: number;
  max_speed: number;
  accel: number;
  braking: number;
  turn_radius: number;
  grip: number;
}

interface Control {
  throttle: number;
  brake: number;
  steer: number;
}
