// Release 1.6.0 has its own types, but importing it crashes Node 20.
declare module "fs-native-extensions" {
  export function tryLock(fd: number): boolean;
  export function waitForLock(fd: number): Promise<void>;
  export function waitForLockSync(fd: number): void;
}
