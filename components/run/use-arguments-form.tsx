import { useState, type ReactNode } from "react";
import { isJsonObject, type JsonObject } from "@/lib/core/json";
import { slotsOf } from "../values/typed-value";
import { useValueForm } from "../values/use-value-form";

const MOST_BOXES = 40;

/** A box for each argument, from the tool's schema; or one box of JSON, which can also add and remove arguments. */
export function useArgumentsForm(
  schema: JsonObject | undefined,
  args: JsonObject,
  draftKey: string | null = null,
): ReturnType<typeof useValueForm> {
  const [carried, setCarried] = useState<{ schema: JsonObject | undefined; args: JsonObject; asJson: boolean } | null>(
    null,
  );
  const switched = carried?.schema === schema ? carried : null;
  const initial = switched?.args ?? args;
  const slots = slotsOf(schema, initial);
  const asJson = switched?.asJson ?? (slots.length === 0 || slots.length > MOST_BOXES);
  const form = useValueForm(
    asJson ? [{ name: "Arguments", schema: { type: "object" }, required: true, initial }] : slots,
    // After a switch, the boxes start from values that only this page has.
    switched ? null : draftKey,
  );

  function read(): JsonObject | null {
    const values = form.read();
    if (!asJson) return values;
    return isJsonObject(values?.Arguments) ? values.Arguments : null;
  }

  function switchView(): void {
    const values = form.isUntouched ? initial : read();
    if (values === null) return;
    form.reset();
    setCarried({ schema, args: values, asJson: !asJson });
  }

  const fields: ReactNode = (
    <>
      {form.fields}
      {slots.length > 0 && (
        <button type="button" className="link block min-h-6 text-xs" onClick={switchView}>
          {asJson ? "Edit field by field" : "Edit as JSON"}
        </button>
      )}
    </>
  );
  return { ...form, fields, read };
}
