// The marker types that the pipelines declare. The lookup and its defaults match the server's.

import { title } from "../format.js";

const UNDECLARED = { color: "#a3adc2", identified_by: ["text", "label", "role", "name"] };

let pipelines = [];
let builtInTypes = [];

/** Takes the `pipelines` of `/v1/pipelines`. Call it before any marker is shown. */
export function setPipelines(served) {
  pipelines = served;
  builtInTypes = served.filter((each) => each.built_in).flatMap((each) => each.marker_types);
}

export function declaredTypes(pipeline) {
  return pipelines.find(({ name }) => name === pipeline)?.marker_types ?? [];
}

/** The type as the marker's own pipeline declares it, or else as a built-in pipeline does. */
export function declarationOf({ pipeline, type }) {
  const matches = ({ name }) => name === type;
  return declaredTypes(pipeline).find(matches) ?? builtInTypes.find(matches);
}

export function typeOf(marker) {
  return declarationOf(marker) ?? { ...UNDECLARED, name: marker.type, title: title(marker.type) };
}

/** Whether markers of a type have the attribute `final`, which lets a skip go to the very end. */
export function canBeFinal({ closing, skip }) {
  return closing && skip === "automatic";
}
