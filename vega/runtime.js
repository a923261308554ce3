// All that the report's scripts use of Vega.
export { parse, View } from "vega";
export { compile } from "vega-lite";
