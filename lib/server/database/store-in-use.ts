import { SetupError } from "../setup-error";

export class StoreInUse extends SetupError {
  override readonly name = "StoreInUse";

  constructor(dataDir: string) {
    super(`Another Signalbox process is using ${dataDir}. Stop it, or set SIGNALBOX_DATA_DIR to another folder.`);
  }
}
