// All that ipywidgets needs of Lumino's widgets. Its own bundle cannot be trimmed, and is 50 kB more.
export { Panel } from "../node_modules/@lumino/widgets/src/panel.ts";
export { Widget } from "../node_modules/@lumino/widgets/src/widget.ts";
