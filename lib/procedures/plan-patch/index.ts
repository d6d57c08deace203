export { draftPatchWithModel } from "./draft-patch";
