export { askModel, type ModelCall } from "./ask-model";
export { connectModel, type Model, type ModelSettings } from "./connect-model";
