// Each tool's input twice over, as an author of JSON Schema and an author of zod would write it.
// Neither is derived from the other: what the SDK makes of the second is the thing measured.
import { z } from "zod";
import type { Tool } from "../../rig/index.js";
import { FIELDS, MODELS, SITES } from "./devices.js";

const about = {
  model: "Only devices of this model.",
  site: "Only devices at this site.",
  firmware: "Only devices on this firmware version.",
  min_hours: "Only devices with at least this many operating hours.",
  max_hours: "Only devices with fewer than this many operating hours.",
  field: "The field to rank by.",
  limit: "How many devices to return, from 1 to 10. The default is 5.",
  device_id: "The device's id.",
};

const jsonFilters = {
  model: { type: "string", enum: MODELS, description: about.model },
  site: { type: "string", enum: SITES, description: about.site },
  firmware: { type: "string", description: about.firmware },
  min_hours: { type: "integer", description: about.min_hours },
  max_hours: { type: "integer", description: about.max_hours },
};

const zodFilters = {
  model: z.enum(MODELS).optional().describe(about.model),
  site: z.enum(SITES).optional().describe(about.site),
  firmware: z.string().optional().describe(about.firmware),
  min_hours: z.number().int().optional().describe(about.min_hours),
  max_hours: z.number().int().optional().describe(about.max_hours),
};

type Schemas = Required<Pick<Tool, "inputSchema" | "zodSchema">>;

export const countSchemas: Schemas = {
  inputSchema: { type: "object", properties: jsonFilters },
  zodSchema: z.object(zodFilters),
};

export const topSchemas: Schemas = {
  inputSchema: {
    type: "object",
    properties: {
      field: { type: "string", enum: FIELDS, description: about.field },
      limit: { type: "integer", description: about.limit },
      ...jsonFilters,
    },
    required: ["field"],
  },
  zodSchema: z.object({
    field: z.enum(FIELDS).describe(about.field),
    limit: z.number().int().optional().describe(about.limit),
    ...zodFilters,
  }),
};

export const getSchemas: Schemas = {
  inputSchema: {
    type: "object",
    properties: { device_id: { type: "string", description: about.device_id } },
    required: ["device_id"],
  },
  zodSchema: z.object({ device_id: z.string().describe(about.device_id) }),
};
