// Runs ipywidgets with no kernel. The stock embedding manager carries every widget there is,
// and most of JupyterLab's output machinery; this one has only what a live figure uses.
import * as base from "@jupyter-widgets/base";
import { ManagerBase } from "@jupyter-widgets/base-manager";
import { CheckboxModel, CheckboxView } from "@jupyter-widgets/controls/lib/widget_bool";
import * as box from "@jupyter-widgets/controls/lib/widget_box";
import * as description from "@jupyter-widgets/controls/lib/widget_description";
import * as link from "@jupyter-widgets/controls/lib/widget_link";
import * as selection from "@jupyter-widgets/controls/lib/widget_selection";
import { SliderStyleModel } from "@jupyter-widgets/controls/lib/widget_int";
import canvas from "../../course_lib/live/render.js";

class AnyView extends base.DOMWidgetView {
  render() {
    canvas.render({ model: this.model, el: this.el });
  }
}

// Like Colab's manager, this has no CheckboxStyleModel.
const classes = {
  ...base, ...box, ...description, ...link, ...selection,
  CheckboxModel, CheckboxView, SliderStyleModel, AnyView, AnyModel: base.DOMWidgetModel,
};

class Manager extends ManagerBase {
  async loadClass(name) {
    if (!classes[name]) throw new Error(`theme/js/widgets.js does not bundle ${name}.`);
    return classes[name];
  }
  async _get_comm_info() {
    return {};
  }
}

// Wait for every part, so that a figure takes its place in one step.
async function built(view) {
  const children = await Promise.all(view.children_views?.views ?? []);
  await Promise.all(children.map(built));
}

// Controls that the reader has left alone move, for printing, to where the figure makes its point.
function showPointOnPaper(figure) {
  const [controls, drawing] = figure.get("children");
  controls.get("children").forEach((control, i) => {
    const trait = control.has("index") ? "index" : "value";
    const [start, { paper }] = [control.get(trait), drawing.get("figure").controls[i]];
    let moved = false;
    addEventListener("beforeprint", () => {
      if (control.get(trait) !== start) return;
      moved = true;
      control.set(trait, paper);
    });
    addEventListener("afterprint", () => {
      if (moved) control.set(trait, start);
      moved = false;
    });
  });
}

async function show() {
  const manager = new Manager();
  const state = document.querySelector('script[type="application/vnd.jupyter.widget-state+json"]');
  await manager.set_state(JSON.parse(state.textContent));
  for (const slot of document.querySelectorAll(".stein-slot")) {
    const view = await manager.create_view(await manager.get_model(slot.dataset.model));
    await built(view);
    slot.replaceChildren();
    base.JupyterLuminoWidget.attach(view.luminoWidget, slot);
    showPointOnPaper(view.model);
  }
}

show();
