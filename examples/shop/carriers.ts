import { appendRecord } from "./files";
import { type Reply, serve } from "./http";

export interface Parcel {
  order_id: number;
  kg: number;
  depot: string;
  phone: string;
  value: number;
}

const HEAVIEST_KG = 30;
const FAILURES_IN_OUTAGE = 2;

/** The carriers, the insurer and the text gateway. The north depot refuses a parcel twice, and then takes it. */
export function startCarriers(): Promise<string> {
  const failures = new Map<number, number>();
  return serve<Parcel>({
    "/parcels": (parcel) => {
      const { order_id, kg, depot } = parcel;
      if (kg > HEAVIEST_KG) return [422, { error: `A parcel of ${kg} kg is over the limit of ${HEAVIEST_KG} kg` }];
      const failed = failures.get(order_id) ?? 0;
      if (depot !== "north" || failed >= FAILURES_IN_OUTAGE) return book("parcel", parcel);
      failures.set(order_id, failed + 1);
      return [503, { error: `The north depot's label printer is offline (order ${order_id})` }];
    },
    "/freight": (parcel) => book("freight", parcel),
    "/insurance": (parcel) => book("insurance", parcel),
    "/texts": (parcel) =>
      parcel.phone.startsWith("+447") ? book("text", parcel) : [400, { error: `${parcel.phone} is a landline` }],
  });
}

async function book(service: string, { order_id }: Parcel): Promise<Reply> {
  const booking = { order_id, reference: `${service}-${order_id}` };
  await appendRecord("bookings.jsonl", booking);
  return [201, booking];
}
