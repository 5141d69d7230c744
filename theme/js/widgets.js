// Runs ipywidgets with no kernel. The stock embedding manager carries every widget there is,
// and most of JupyterLab's output machinery; this one has only what a live figure uses.
import * as base from "@jupyter-widgets/base";
import { CheckboxModel, CheckboxView } from "@jupyter-widgets/controls/lib/widget_bool";
import { BoxModel, BoxView, VBoxModel, VBoxView } from "@jupyter-widgets/controls/lib/widget_box";
import { DescriptionStyleModel } from "@jupyter-widgets/controls/lib/widget_description";
import { SliderStyleModel } from "@jupyter-widgets/controls/lib/widget_int";
import { DirectionalLinkModel } from "@jupyter-widgets/controls/lib/widget_link";
import { DropdownModel, DropdownView, SelectionSliderModel, SelectionSliderView } from "@jupyter-widgets/controls/lib/widget_selection";
import canvas from "../../course_lib/live/js/render.js";
import { keepForBack } from "./back.js";

class AnyView extends base.DOMWidgetView {
  render() {
    canvas.render({ model: this.model, el: this.el });
  }
}

// Like Colab's manager, this has no CheckboxStyleModel.
const { DOMWidgetModel: AnyModel, LayoutModel, LayoutView, StyleView } = base;
const classes = {
  AnyModel, AnyView, BoxModel, BoxView, CheckboxModel, CheckboxView, DescriptionStyleModel, DirectionalLinkModel, DropdownModel,
  DropdownView, LayoutModel, LayoutView, SelectionSliderModel, SelectionSliderView, SliderStyleModel, StyleView, VBoxModel, VBoxView,
};
const stored = JSON.parse(document.querySelector('script[type="application/vnd.jupyter.widget-state+json"]').textContent);
const models = {};

async function createModel(model_id) {
  const Model = classes[stored[model_id].model_name];
  return new Model(await Model._deserialize_state(stored[model_id].state, manager), { model_id, widget_manager: manager });
}

const manager = {
  callbacks: () => ({}),
  get_model: (id) => (models[id] ??= createModel(id)),
  async create_view(model, options) {
    const view = new classes[model.get("_view_name")]({ model, options });
    await view.render();
    return view;
  },
};

// Wait for every part, so that a figure takes its place in one step.
async function built(view) {
  const children = await Promise.all(view.children_views?.views ?? []);
  await Promise.all(children.map(built));
}

// Each control's model and attribute. The figure draws some controls itself.
function settings(figure) {
  const [drawing, box] = figure.get("children");
  const inputs = [...box.get("children")];
  return drawing.get("figure").controls.map(({ buttons, presets, paper }, i) => {
    if (buttons) return { model: drawing, trait: `choice_${i}`, paper };
    if (presets) return { model: drawing, trait: "places" };
    const model = inputs.shift();
    return { model, trait: model.has("index") ? "index" : "value", paper };
  });
}

// A control that the reader has left alone moves, for printing, to where the figure makes its point.
function showPointOnPaper({ model, trait, paper }) {
  const start = model.get(trait);
  let moved = false;
  addEventListener("beforeprint", () => {
    if (paper === undefined || model.get(trait) !== start) return;
    moved = true;
    model.set(trait, paper);
  });
  addEventListener("afterprint", () => {
    if (moved) model.set(trait, start);
    moved = false;
  });
}

async function show() {
  await Promise.all(Object.keys(stored).map(manager.get_model));
  for (const slot of document.querySelectorAll(".stein-slot")) {
    const view = await manager.create_view(await manager.get_model(slot.dataset.model));
    await built(view);
    slot.replaceChildren();
    base.JupyterLuminoWidget.attach(view.luminoWidget, slot);
    const controls = settings(view.model);
    controls.forEach(showPointOnPaper);
    // A search may have led to the text of one step.
    const steps = controls.find(({ trait }) => trait.startsWith("choice"));
    if (slot.dataset.step) steps.model.set(steps.trait, Number(slot.dataset.step));
    keepForBack(
      slot.dataset.model,
      () => controls.map(({ model, trait }) => model.get(trait)),
      (values) => controls.forEach(({ model, trait }, i) => model.set(trait, values[i])),
    );
  }
}

show();
