import { errands } from "./store.js";
import { render } from "./view.js";

document.querySelector("#app")!.innerHTML = render(errands);
