import type { Tool, ToolFunctions } from "signalbox/sdk";
import { post } from "./http";
import { objectOf } from "./schema";

const order_id = { type: "integer" };
const text = { type: "string" };
const number = { type: "number", exclusiveMinimum: 0 };
const consignment = objectOf({ order_id, kg: number, depot: text });

export const shippingTools: Tool[] = [
  { name: "book_parcel", description: "Book a parcel of up to 30 kg with the post", input_schema: consignment },
  { name: "book_freight", description: "Book a consignment of any weight as freight", input_schema: consignment },
  {
    name: "buy_insurance",
    description: "Insure a consignment for its value",
    effect: "financial",
    input_schema: objectOf({ order_id, value: number, currency: text }),
  },
  {
    name: "send_text",
    description: "Text a customer the tracking reference",
    input_schema: objectOf({ order_id, phone: text, reference: text }),
  },
];

export function shippingFunctions(carriersUrl: string): ToolFunctions {
  return {
    book_parcel: (parcel: object, context) => post(`${carriersUrl}/parcels`, parcel, context),
    book_freight: (parcel: object, context) => post(`${carriersUrl}/freight`, parcel, context),
    buy_insurance: (parcel: object, context) => post(`${carriersUrl}/insurance`, parcel, context),
    send_text: (message: object, context) => post(`${carriersUrl}/texts`, message, context),
  };
}
